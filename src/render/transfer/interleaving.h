#pragma once

#include "render/transfer.h"
#include "render/transfer/rows.h"

namespace tessera::render {

// Puts depth and stencil side by side as OpenGL packs them: stencil lies below the bits of depth24, or in the word
// after those of depth32f.
void interleave(const Rows& to, const ImageBox& depth, const ImageBox& stencil);

}  // namespace tessera::render
