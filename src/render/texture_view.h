#pragma once

#include <cstdint>

#include "ir/shader.h"
#include "kernels/sampler_state.h"
#include "render/buffer.h"
#include "render/image.h"

namespace tessera::render {

constexpr uint32_t max_buffer_texels = 1 << 27;

// What a shader sees of a texture. With neither an image nor a buffer it is incomplete, and samples as (0, 0, 0, 1).
struct TextureView {
  Ref<Image> image;
  BufferRange buffer;            // For the buffer target.
  Format format = Format::none;  // The image's format, or another of the same size.
  ir::TextureTarget target = ir::TextureTarget::texture_2d;
  uint32_t first_level = 0;  // Of the image: the base level.
  uint32_t levels = 1;       // From the base level to the last that may be used.
  uint32_t level_count = 0;  // What textureQueryLevels gives, if that is more than `levels`.
  uint32_t first_layer = 0;  // Cube faces count as layers, and a 1D array is layers of height 1.
  uint32_t layers = 1;       // Ignored for a volume.
  bool skips_srgb_decoding = false;
  // Applied to the texel, whose absent channels are 0, 0, 0 and 1. Depth, compared or not, and stencil are red.
  kernels::Swizzles swizzles = kernels::identity_swizzles;

  bool operator==(const TextureView&) const = default;
};

}  // namespace tessera::render
