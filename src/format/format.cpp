#include "format/format.h"

#include <array>
#include <cstddef>
#include <cstdint>

namespace tessera {
namespace {

using enum Encoding;
using Table = std::array<FormatInfo, static_cast<uint8_t>(Format::count)>;

constexpr FormatInfo packed(Format format, Encoding encoding, const char* order, std::array<uint8_t, 4> bits,
                            Aspect aspect = Aspect::color) {
  const TexelLayout layout = TexelLayout::packed(encoding, order, bits);
  return {.format = format, .aspect = aspect, .layout = layout, .bytes = layout.bytes, .decoded = format};
}

constexpr FormatInfo color(Format format, Encoding encoding, const char* order, uint8_t bits) {
  return packed(format, encoding, order, {bits, bits, bits, bits});
}

constexpr FormatInfo compressed(Format format, Compression compression, uint8_t bytes, Format decoded) {
  return {.format = format,
          .bytes = bytes,
          .block_width = 4,
          .block_height = 4,
          .compression = compression,
          .decoded = decoded};
}

constexpr FormatInfo astc(Format format, uint8_t block_width, uint8_t block_height, Format decoded) {
  FormatInfo info = compressed(format, Compression::astc, 16, decoded);
  info.block_width = block_width;
  info.block_height = block_height;
  return info;
}

// Uploads, sampling, blending and queries all read this table: a new format is a new row.
constexpr FormatInfo rows[] = {
    color(Format::r8, unorm, "r", 8),
    color(Format::rg8, unorm, "rg", 8),
    color(Format::rgb8, unorm, "rgbx", 8),
    color(Format::rgba8, unorm, "rgba", 8),
    color(Format::r8_snorm, snorm, "r", 8),
    color(Format::rg8_snorm, snorm, "rg", 8),
    color(Format::rgb8_snorm, snorm, "rgbx", 8),
    color(Format::rgba8_snorm, snorm, "rgba", 8),
    color(Format::r16, unorm, "r", 16),
    color(Format::rg16, unorm, "rg", 16),
    color(Format::rgb16, unorm, "rgbx", 16),
    color(Format::rgba16, unorm, "rgba", 16),
    color(Format::r16_snorm, snorm, "r", 16),
    color(Format::rg16_snorm, snorm, "rg", 16),
    color(Format::rgb16_snorm, snorm, "rgbx", 16),
    color(Format::rgba16_snorm, snorm, "rgba", 16),
    color(Format::r16f, floating, "r", 16),
    color(Format::rg16f, floating, "rg", 16),
    color(Format::rgb16f, floating, "rgbx", 16),
    color(Format::rgba16f, floating, "rgba", 16),
    color(Format::r32f, floating, "r", 32),
    color(Format::rg32f, floating, "rg", 32),
    color(Format::rgb32f, floating, "rgbx", 32),
    color(Format::rgba32f, floating, "rgba", 32),
    color(Format::r8ui, Encoding::uint, "r", 8),
    color(Format::rg8ui, Encoding::uint, "rg", 8),
    color(Format::rgb8ui, Encoding::uint, "rgbx", 8),
    color(Format::rgba8ui, Encoding::uint, "rgba", 8),
    color(Format::r8i, sint, "r", 8),
    color(Format::rg8i, sint, "rg", 8),
    color(Format::rgb8i, sint, "rgbx", 8),
    color(Format::rgba8i, sint, "rgba", 8),
    color(Format::r16ui, Encoding::uint, "r", 16),
    color(Format::rg16ui, Encoding::uint, "rg", 16),
    color(Format::rgb16ui, Encoding::uint, "rgbx", 16),
    color(Format::rgba16ui, Encoding::uint, "rgba", 16),
    color(Format::r16i, sint, "r", 16),
    color(Format::rg16i, sint, "rg", 16),
    color(Format::rgb16i, sint, "rgbx", 16),
    color(Format::rgba16i, sint, "rgba", 16),
    color(Format::r32ui, Encoding::uint, "r", 32),
    color(Format::rg32ui, Encoding::uint, "rg", 32),
    color(Format::rgb32ui, Encoding::uint, "rgbx", 32),
    color(Format::rgba32ui, Encoding::uint, "rgba", 32),
    color(Format::r32i, sint, "r", 32),
    color(Format::rg32i, sint, "rg", 32),
    color(Format::rgb32i, sint, "rgbx", 32),
    color(Format::rgba32i, sint, "rgba", 32),
    color(Format::srgb8, srgb, "rgbx", 8),
    color(Format::srgb8_alpha8, srgb, "rgba", 8),
    packed(Format::rgb565, unorm, "bgr", {5, 6, 5}),
    packed(Format::rgba4, unorm, "abgr", {4, 4, 4, 4}),
    packed(Format::rgb5_a1, unorm, "abgr", {1, 5, 5, 5}),
    packed(Format::rgb10, unorm, "rgbx", {10, 10, 10, 2}),
    packed(Format::rgb10_a2, unorm, "rgba", {10, 10, 10, 2}),
    packed(Format::rgb10_a2ui, Encoding::uint, "rgba", {10, 10, 10, 2}),
    packed(Format::r11f_g11f_b10f, floating, "rgb", {11, 11, 10}),
    packed(Format::rgb9_e5, shared_exponent, "rgbx", {9, 9, 9, 5}),
    color(Format::a8, unorm, "a", 8),
    color(Format::a16, unorm, "a", 16),
    color(Format::a8_snorm, snorm, "a", 8),
    color(Format::a16_snorm, snorm, "a", 16),
    color(Format::a16f, floating, "a", 16),
    color(Format::a32f, floating, "a", 32),
    color(Format::a8ui, Encoding::uint, "a", 8),
    color(Format::a8i, sint, "a", 8),
    color(Format::a16ui, Encoding::uint, "a", 16),
    color(Format::a16i, sint, "a", 16),
    color(Format::a32ui, Encoding::uint, "a", 32),
    color(Format::a32i, sint, "a", 32),
    color(Format::ra8, unorm, "ra", 8),
    color(Format::ra16, unorm, "ra", 16),
    color(Format::ra8_snorm, snorm, "ra", 8),
    color(Format::ra16_snorm, snorm, "ra", 16),
    color(Format::ra16f, floating, "ra", 16),
    color(Format::ra32f, floating, "ra", 32),
    color(Format::ra8ui, Encoding::uint, "ra", 8),
    color(Format::ra8i, sint, "ra", 8),
    color(Format::ra16ui, Encoding::uint, "ra", 16),
    color(Format::ra16i, sint, "ra", 16),
    color(Format::ra32ui, Encoding::uint, "ra", 32),
    color(Format::ra32i, sint, "ra", 32),
    color(Format::sr8, srgb, "r", 8),
    color(Format::srg8, srgb, "rg", 8),
    color(Format::sr8_alpha8, srgb, "ra", 8),
    color(Format::rgb32f_tight, floating, "rgb", 32),
    color(Format::rgb32ui_tight, Encoding::uint, "rgb", 32),
    color(Format::rgb32i_tight, sint, "rgb", 32),
    packed(Format::depth16, unorm, "r", {16}, Aspect::depth),
    packed(Format::depth24, unorm, "rx", {24, 8}, Aspect::depth),
    packed(Format::depth32f, floating, "r", {32}, Aspect::depth),
    packed(Format::stencil8, Encoding::uint, "r", {8}, Aspect::stencil),
    compressed(Format::rgtc1, Compression::rgtc, 8, Format::r8),
    compressed(Format::rgtc1_snorm, Compression::rgtc, 8, Format::r8_snorm),
    compressed(Format::rgtc2, Compression::rgtc, 16, Format::rg8),
    compressed(Format::rgtc2_snorm, Compression::rgtc, 16, Format::rg8_snorm),
    compressed(Format::dxt1_rgb, Compression::dxt1, 8, Format::rgb8),
    compressed(Format::dxt1_rgba, Compression::dxt1, 8, Format::rgba8),
    compressed(Format::dxt3, Compression::dxt3, 16, Format::rgba8),
    compressed(Format::dxt5, Compression::dxt5, 16, Format::rgba8),
    compressed(Format::dxt1_srgb, Compression::dxt1, 8, Format::srgb8),
    compressed(Format::dxt1_srgb_alpha, Compression::dxt1, 8, Format::srgb8_alpha8),
    compressed(Format::dxt3_srgb, Compression::dxt3, 16, Format::srgb8_alpha8),
    compressed(Format::dxt5_srgb, Compression::dxt5, 16, Format::srgb8_alpha8),
    compressed(Format::latc2, Compression::rgtc, 16, Format::ra8),
    compressed(Format::latc2_snorm, Compression::rgtc, 16, Format::ra8_snorm),
    compressed(Format::bptc, Compression::bptc, 16, Format::rgba8),
    compressed(Format::bptc_srgb, Compression::bptc, 16, Format::srgb8_alpha8),
    compressed(Format::bptc_float, Compression::bptc_float, 16, Format::rgb16f),
    compressed(Format::bptc_ufloat, Compression::bptc_float, 16, Format::rgb16f),
    compressed(Format::etc2_rgb, Compression::etc2, 8, Format::rgb8),
    compressed(Format::etc2_rgb_a1, Compression::etc2_a1, 8, Format::rgba8),
    compressed(Format::etc2_rgba, Compression::etc2_eac, 16, Format::rgba8),
    compressed(Format::etc2_srgb, Compression::etc2, 8, Format::srgb8),
    compressed(Format::etc2_srgb_a1, Compression::etc2_a1, 8, Format::srgb8_alpha8),
    compressed(Format::etc2_srgb_alpha, Compression::etc2_eac, 16, Format::srgb8_alpha8),
    compressed(Format::eac_r11, Compression::eac, 8, Format::r16),
    compressed(Format::eac_r11_snorm, Compression::eac, 8, Format::r16_snorm),
    compressed(Format::eac_rg11, Compression::eac, 16, Format::rg16),
    compressed(Format::eac_rg11_snorm, Compression::eac, 16, Format::rg16_snorm),
    astc(Format::astc_4x4, 4, 4, Format::rgba8),
    astc(Format::astc_5x4, 5, 4, Format::rgba8),
    astc(Format::astc_5x5, 5, 5, Format::rgba8),
    astc(Format::astc_6x5, 6, 5, Format::rgba8),
    astc(Format::astc_6x6, 6, 6, Format::rgba8),
    astc(Format::astc_8x5, 8, 5, Format::rgba8),
    astc(Format::astc_8x6, 8, 6, Format::rgba8),
    astc(Format::astc_8x8, 8, 8, Format::rgba8),
    astc(Format::astc_10x5, 10, 5, Format::rgba8),
    astc(Format::astc_10x6, 10, 6, Format::rgba8),
    astc(Format::astc_10x8, 10, 8, Format::rgba8),
    astc(Format::astc_10x10, 10, 10, Format::rgba8),
    astc(Format::astc_12x10, 12, 10, Format::rgba8),
    astc(Format::astc_12x12, 12, 12, Format::rgba8),
    astc(Format::astc_4x4_srgb, 4, 4, Format::srgb8_alpha8),
    astc(Format::astc_5x4_srgb, 5, 4, Format::srgb8_alpha8),
    astc(Format::astc_5x5_srgb, 5, 5, Format::srgb8_alpha8),
    astc(Format::astc_6x5_srgb, 6, 5, Format::srgb8_alpha8),
    astc(Format::astc_6x6_srgb, 6, 6, Format::srgb8_alpha8),
    astc(Format::astc_8x5_srgb, 8, 5, Format::srgb8_alpha8),
    astc(Format::astc_8x6_srgb, 8, 6, Format::srgb8_alpha8),
    astc(Format::astc_8x8_srgb, 8, 8, Format::srgb8_alpha8),
    astc(Format::astc_10x5_srgb, 10, 5, Format::srgb8_alpha8),
    astc(Format::astc_10x6_srgb, 10, 6, Format::srgb8_alpha8),
    astc(Format::astc_10x8_srgb, 10, 8, Format::srgb8_alpha8),
    astc(Format::astc_10x10_srgb, 10, 10, Format::srgb8_alpha8),
    astc(Format::astc_12x10_srgb, 12, 10, Format::srgb8_alpha8),
    astc(Format::astc_12x12_srgb, 12, 12, Format::srgb8_alpha8),
};
static_assert(std::size(rows) + 1 == Table().size(), "every format but `none` has a row");

constexpr Table index_rows() {
  Table table{};
  for (const FormatInfo& row : rows) table[static_cast<uint8_t>(row.format)] = row;
  for (FormatInfo& info : table) info.layout = table[static_cast<uint8_t>(info.decoded)].layout;
  return table;
}

constexpr Format find_linear_twin(const Table& table, const FormatInfo& info) {
  if (!info.is_srgb()) return info.format;
  TexelLayout linear = info.layout;
  linear.encoding = unorm;
  for (const FormatInfo& twin : table) {
    const bool has_same_blocks = twin.compression == info.compression && twin.block_width == info.block_width &&
                                 twin.block_height == info.block_height;
    if (has_same_blocks && twin.layout == linear) return twin.format;
  }
  return info.format;
}

// The search takes as long as a small transfer does.
constexpr auto linear_twins = [] {
  const Table table = index_rows();
  std::array<Format, Table().size()> twins{};
  for (size_t index = 0; index < table.size(); ++index) twins[index] = find_linear_twin(table, table[index]);
  return twins;
}();

}  // namespace

constinit const Table format_table = index_rows();

Format linear_twin(Format format) { return linear_twins[static_cast<uint8_t>(format)]; }

}  // namespace tessera
