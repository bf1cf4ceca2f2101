#pragma once

#include "kernels/transfer_kernels.h"
#include "render/transfer.h"
#include "render/transfer/rows.h"

// Copies that convert texels, done at once: the caller has ordered them against all else that touches the memory.
namespace tessera::render {

void copy_texels(const Rows& to, const Rows& from, const Extent& extent, const kernels::ConversionKey& conversion,
                 const kernels::ColorScaling* scaling = nullptr);

// Like copy_texels, from an image that is not compressed. Samples are resolved as `seen_as`; where there is no mean of
// them, as for integers, depth and stencil, the first stands for all.
void read_texels(const Rows& to, const ImageBox& from, Format seen_as, const kernels::ConversionKey& conversion);

}  // namespace tessera::render
