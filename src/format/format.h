#pragma once

#include <cstdint>

#include "format/texel_layout.h"

namespace tessera {

// How an image stores its texels. Formats of three channels are padded to the size of four.
// clang-format off
enum class Format : uint8_t {
  none,
  r8, rg8, rgb8, rgba8,
  r8_snorm, rg8_snorm, rgb8_snorm, rgba8_snorm,
  r16, rg16, rgb16, rgba16,
  r16_snorm, rg16_snorm, rgb16_snorm, rgba16_snorm,
  r16f, rg16f, rgb16f, rgba16f,
  r32f, rg32f, rgb32f, rgba32f,
  r8ui, rg8ui, rgb8ui, rgba8ui,
  r8i, rg8i, rgb8i, rgba8i,
  r16ui, rg16ui, rgb16ui, rgba16ui,
  r16i, rg16i, rgb16i, rgba16i,
  r32ui, rg32ui, rgb32ui, rgba32ui,
  r32i, rg32i, rgb32i, rgba32i,
  srgb8, srgb8_alpha8,
  rgb565, rgba4, rgb5_a1, rgb10, rgb10_a2, rgb10_a2ui, r11f_g11f_b10f, rgb9_e5,
  // With the one-channel formats, these hold alpha, luminance and intensity. A swizzle spreads red when sampling.
  a8, a16, a8_snorm, a16_snorm, a16f, a32f, a8ui, a8i, a16ui, a16i, a32ui, a32i,
  ra8, ra16, ra8_snorm, ra16_snorm, ra16f, ra32f, ra8ui, ra8i, ra16ui, ra16i, ra32ui, ra32i,
  sr8, srg8, sr8_alpha8,
  rgb32f_tight, rgb32ui_tight, rgb32i_tight,  // Twelve bytes: for buffer textures only.
  depth16, depth24, depth32f, stencil8,
  rgtc1, rgtc1_snorm, rgtc2, rgtc2_snorm,
  dxt1_rgb, dxt1_rgba, dxt3, dxt5,
  dxt1_srgb, dxt1_srgb_alpha, dxt3_srgb, dxt5_srgb,
  latc2, latc2_snorm,  // RGTC2's blocks, holding red and alpha.
  bptc, bptc_srgb, bptc_float, bptc_ufloat,
  etc2_rgb, etc2_rgb_a1, etc2_rgba, etc2_srgb, etc2_srgb_a1, etc2_srgb_alpha,  // ETC1 is a part of etc2_rgb.
  eac_r11, eac_r11_snorm, eac_rg11, eac_rg11_snorm,
  // Both runs are in the order of their GL enums.
  astc_4x4, astc_5x4, astc_5x5, astc_6x5, astc_6x6, astc_8x5, astc_8x6, astc_8x8,
  astc_10x5, astc_10x6, astc_10x8, astc_10x10, astc_12x10, astc_12x12,
  astc_4x4_srgb, astc_5x4_srgb, astc_5x5_srgb, astc_6x5_srgb, astc_6x6_srgb, astc_8x5_srgb, astc_8x6_srgb,
  astc_8x8_srgb, astc_10x5_srgb, astc_10x6_srgb, astc_10x8_srgb, astc_10x10_srgb, astc_12x10_srgb, astc_12x12_srgb,
  count
};
// clang-format on

// An image has one aspect. A depth-stencil texture is two images.
enum class Aspect : uint8_t { color, depth, stencil };

enum class Compression : uint8_t { none, rgtc, dxt1, dxt3, dxt5, bptc, bptc_float, etc2, etc2_a1, etc2_eac, eac, astc };

struct FormatInfo {
  Format format = Format::none;
  Aspect aspect = Aspect::color;
  TexelLayout layout;  // For a compressed format, that of a decoded texel.
  uint8_t bytes = 0;   // Of a texel, or of a compressed block.
  uint8_t block_width = 1;
  uint8_t block_height = 1;
  Compression compression = Compression::none;
  Format decoded = Format::none;  // What a compressed format is sampled as; otherwise the format itself.

  constexpr bool is_compressed() const { return compression != Compression::none; }
  constexpr bool is_integer() const { return layout.is_integer(); }
  constexpr bool is_srgb() const { return layout.encoding == Encoding::srgb; }
  constexpr bool is_renderable() const { return !is_compressed() && layout.encoding != Encoding::shared_exponent; }
};

extern const std::array<FormatInfo, static_cast<uint8_t>(Format::count)> format_table;

inline const FormatInfo& format_info(Format format) { return format_table[static_cast<uint8_t>(format)]; }

// The format that sees the same bits with no sRGB curve. Any other format is its own twin.
Format linear_twin(Format format);

}  // namespace tessera
