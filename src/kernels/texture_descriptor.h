#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "format/format.h"
#include "format/level_layout.h"
#include "ir/shader.h"
#include "kernels/sampler_state.h"

namespace tessera::kernels {

// The part of a texture and its sampler, or of an image unit, that changes the code of an access. Has no padding.
struct SamplerKey {
  Format format = Format::none;  // Never compressed. None for an incomplete texture.
  Filter min_filter = Filter::nearest;
  Filter mag_filter = Filter::nearest;
  MipFilter mip_filter = MipFilter::none;
  std::array<Wrap, 3> wraps{};
  bool compares = false;
  Comparison comparison = Comparison::never;
  bool seamless = false;
  Reduction reduction = Reduction::weighted_average;
  bool anisotropic = false;
  bool has_one_row = false;          // Every t finds the same row, as in a 2D texture that serves as a table.
  bool has_border_texels = false;    // They stand in for the border colour.
  bool skips_srgb_decoding = false;  // A fetch decodes all the same (EXT_texture_sRGB_decode).
  bool skips_layers = false;         // The first layer is not the image's first.
  ir::TextureTarget target = ir::TextureTarget::texture_2d;  // Only of an image unit, which any shader may name.
  Swizzles swizzles = identity_swizzles;

  bool minds_level_of_detail() const { return mip_filter != MipFilter::none || min_filter != mag_filter; }
  bool operator==(const SamplerKey&) const = default;
};

// Levels of detail are fixed-point numbers.
constexpr int32_t lod_fraction_bits = 8;
constexpr int32_t lod_one = 1 << lod_fraction_bits;
constexpr float lod_limit = 64;  // No level of detail beyond this, either way, acts differently.

// The part that a kernel reads as it runs.
struct TextureDescriptor {
  const std::byte* texels = nullptr;
  const LevelLayout* levels = nullptr;  // From the base level on.
  int32_t last_level = 0;
  int32_t first_layer = 0;
  int32_t length = 0;  // The layers of an array, or the texels of a buffer.
  int32_t last_sample = 0;
  int32_t lod_bias = 0;
  int32_t min_lod = 0;
  int32_t max_lod = 0;
  float anisotropy = 1;
  std::array<uint32_t, 4> border{};
  SplitMapLayout split_map;
  int32_t level_count = 0;  // What textureQueryLevels gives.
};

}  // namespace tessera::kernels
