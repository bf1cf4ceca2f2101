#pragma once

#include <cstdint>

#include "format/texel_layout.h"
#include "render/transfer.h"

// Most mipmaps are of bytes, with sizes that halve exactly, and are made as a program starts, before any kernel has
// been compiled. This gives the texels of the stretch kernel without it.
namespace tessera::render {

// For boxes of equally many layers. A side of one texel stays so.
bool can_halve(const TexelLayout& layout, const ImageBox& to, const ImageBox& from);

// Gives each texel the mean of the four that it covers.
void halve(const ImageBox& to, const ImageBox& from);

}  // namespace tessera::render
