#include <algorithm>

#include "format/codecs/etc_common.h"

// Decodes ETC2 and EAC blocks.
namespace tessera::codecs {
namespace {

uint64_t reverse_bytes(uint64_t word) { return __builtin_bswap64(word); }

// ---- EAC ----

using ChannelPalette = std::array<int32_t, 8>;

ChannelPalette channel_palette(uint64_t word, const Range& range) {
  const auto byte = static_cast<uint8_t>(word >> 56);
  const int32_t base = (range.lowest < 0 ? std::max(sign_extend(byte, 8), -127) : byte) * range.unit + range.start;
  const auto multiplier = static_cast<int32_t>(word >> 52 & 15);
  const int32_t step = multiplier != 0 ? multiplier * range.unit : range.unit / 8;
  ChannelPalette palette;
  for (uint32_t index = 0; index < 8; ++index) {
    palette[index] = std::clamp(base + channel_modifier(word >> 48 & 15, index) * step, range.lowest, range.highest);
  }
  return palette;
}

template <class Texels>
void fill_channel(Texels& block, uint32_t channel, uint64_t word, const ChannelPalette& palette) {
#pragma GCC unroll 16
  for (uint32_t texel = 0; texel < block_texels; ++texel)
    block[texel][channel] = palette[word >> channel_index_shift(texel) & 7];
}

// ---- Colour ----

using Color = std::array<uint32_t, 3>;
using Palette = std::array<Texel, 4>;

Texel paint(const Color& codes, uint32_t bits, int32_t change) {
  Texel texel{0, 0, 0, 255};
  for (uint32_t channel = 0; channel < 3; ++channel) {
    texel[channel] = static_cast<uint8_t>(std::clamp(widen(codes[channel], bits) + change, 0, 255));
  }
  return texel;
}

class ColorBlock {
 public:
  ColorBlock(uint64_t word, bool may_cut_out)
      : word_(word),
        is_differential_(may_cut_out || bit(differential_bit) != 0),
        cuts_out_(may_cut_out && bit(differential_bit) == 0) {}

  Block decode() const {
    if (mode() == Mode::planar) return decode_plane();
    const std::array<Palette, 2> palettes{palette(0), palette(1)};
    Block block;
    for (uint32_t texel = 0; texel < block_texels; ++texel) {
      block[texel] =
          palettes[half_of(texel, bit(flip_bit) != 0)][bit(16 + place_of(texel)) << 1 | bit(place_of(texel))];
    }
    return block;
  }

 private:
  // The last three are chosen by a difference that overflows red, green or blue.
  enum class Mode : uint8_t { halves, t_shape, h_shape, planar };

  uint32_t bits(uint32_t high, uint32_t low) const { return word_ >> low & ((2u << (high - low)) - 1); }
  uint32_t bit(uint32_t index) const { return bits(index, index); }

  uint32_t differential_code(uint32_t channel, uint32_t half) const {
    const uint32_t low = channel_shift(channel);
    return bits(low + 7, low + 3) + half * sign_extend(bits(low + 2, low), 3);
  }

  Mode mode() const {
    for (uint32_t channel = 0; is_differential_ && channel < 3; ++channel) {
      if (differential_code(channel, 1) > 31) return static_cast<Mode>(channel + 1);
    }
    return Mode::halves;
  }

  // For any mode but the planar one.
  Palette palette(uint32_t half) const {
    const Mode kind = mode();
    Palette colors = kind == Mode::t_shape ? t_palette() : kind == Mode::h_shape ? h_palette() : half_palette(half);
    if (cuts_out_) colors[transparent_index] = {};
    return colors;
  }

  Palette half_palette(uint32_t half) const {
    Color codes;
    for (uint32_t channel = 0; channel < 3; ++channel) {
      const uint32_t low = channel_shift(channel) + 4 - 4 * half;
      codes[channel] = is_differential_ ? differential_code(channel, half) : bits(low + 3, low);
    }
    const uint32_t size = is_differential_ ? 5 : 4;
    const auto [small, large] = intensity_modifiers[bits(table_shift(half) + 2, table_shift(half))];
    return {paint(codes, size, cuts_out_ ? 0 : small), paint(codes, size, large), paint(codes, size, -small),
            paint(codes, size, -large)};
  }

  Palette t_palette() const {
    const Color first{bits(60, 59) << 2 | bits(57, 56), bits(55, 52), bits(51, 48)};
    const Color second{bits(47, 44), bits(43, 40), bits(39, 36)};
    const int32_t distance = paint_distances[bits(35, 34) << 1 | bit(32)];
    return {paint(first, 4, 0), paint(second, 4, distance), paint(second, 4, 0), paint(second, 4, -distance)};
  }

  Palette h_palette() const {
    const Color first{bits(62, 59), bits(58, 56) << 1 | bit(52), bit(51) << 3 | bits(49, 47)};
    const Color second{bits(46, 43), bits(42, 39), bits(38, 35)};
    const int32_t distance = paint_distances[bit(34) << 2 | bit(32) << 1 | (first >= second ? 1 : 0)];
    return {paint(first, 4, distance), paint(first, 4, -distance), paint(second, 4, distance),
            paint(second, 4, -distance)};
  }

  Block decode_plane() const {
    const Color origin{bits(62, 57), bit(56) << 6 | bits(54, 49), bit(48) << 5 | bits(44, 43) << 3 | bits(41, 39)};
    const Color across{bits(38, 34) << 1 | bit(32), bits(31, 25), bits(24, 19)};
    const Color along{bits(18, 13), bits(12, 6), bits(5, 0)};
    Block block;
    block.fill({0, 0, 0, 255});
    for (uint32_t channel = 0; channel < 3; ++channel) {
      const auto at = [&](const Color& codes) { return int32_t{widen(codes[channel], channel == 1 ? 7 : 6)}; };
      for (int32_t texel = 0; texel < int32_t{block_texels}; ++texel) {
        const int32_t sum =
            4 * at(origin) + texel % 4 * (at(across) - at(origin)) + texel / 4 * (at(along) - at(origin));
        block[texel][channel] = static_cast<uint8_t>(std::clamp((sum + 2) >> 2, 0, 255));
      }
    }
    return block;
  }

  uint64_t word_;
  bool is_differential_;
  bool cuts_out_;
};

}  // namespace

Block decode_etc2(const FormatInfo& format, const BlockWords& words) {
  const bool has_alpha_word = format.compression == Compression::etc2_eac;
  Block block = ColorBlock(reverse_bytes(words[has_alpha_word]), format.compression == Compression::etc2_a1).decode();
  if (!has_alpha_word) return block;
  const uint64_t word = reverse_bytes(words[0]);
  fill_channel(block, alpha, word, channel_palette(word, alpha_range));
  return block;
}

WideBlock decode_eac(const FormatInfo& format, const BlockWords& words) {
  const bool is_signed = format.layout.encoding == Encoding::snorm;
  WideBlock block{};
  for (uint32_t channel = 0; format.layout.has(channel); ++channel) {
    const uint64_t word = reverse_bytes(words[channel]);
    ChannelPalette palette = channel_palette(word, is_signed ? signed_range : unsigned_range);
    // The top bits of the magnitude are repeated below it.
    for (int32_t& value : palette) value = value * 32 + (is_signed ? value / 32 : value / 64);
    fill_channel(block, channel, word, palette);
  }
  return block;
}

}  // namespace tessera::codecs
