#include <algorithm>
#include <cstdlib>

#include "base/arithmetic.h"
#include "format/codecs/block.h"

// The ETC2 and EAC formats (OpenGL ES 3.0, appendix C.1). Their words are big-endian, and their texels go column by
// column.
namespace tessera::codecs {
namespace {

uint64_t reverse_bytes(uint64_t word) { return __builtin_bswap64(word); }
uint32_t place_of(uint32_t texel) { return texel % block_side * block_side + texel / block_side; }

// ---- EAC: one channel, as a base plus multiples of a row of modifiers ----

// Those of indices 4 to 7 are the complements of these.
constexpr int8_t channel_modifiers[16][4] = {
    {-3, -6, -9, -15}, {-3, -7, -10, -13}, {-2, -5, -8, -13}, {-2, -4, -6, -13}, {-3, -6, -8, -12}, {-3, -7, -9, -11},
    {-4, -7, -8, -11}, {-3, -5, -8, -11},  {-2, -6, -8, -10}, {-2, -5, -8, -10}, {-2, -4, -8, -10}, {-2, -5, -7, -10},
    {-3, -4, -7, -10}, {-1, -2, -3, -10},  {-4, -6, -8, -9},  {-3, -5, -7, -9}};

// The values that a kind of channel takes.
struct Range {
  int32_t lowest;
  int32_t highest;
  int32_t unit;   // Of the base and the multiplier.
  int32_t start;  // What a base of zero stands for.
};
constexpr Range alpha_range{0, 255, 1, 0};
constexpr Range unsigned_range{0, 2047, 8, 4};
constexpr Range signed_range{-1023, 1023, 8, 0};

using Channel = std::array<int32_t, block_texels>;

std::array<int32_t, 8> channel_palette(uint64_t word, const Range& range) {
  const auto byte = static_cast<uint8_t>(word >> 56);
  const int32_t base = (range.lowest < 0 ? std::max(sign_extend(byte, 8), -127) : byte) * range.unit + range.start;
  const auto multiplier = static_cast<int32_t>(word >> 52 & 15);
  const int32_t step = multiplier != 0 ? multiplier * range.unit : range.unit / 8;
  std::array<int32_t, 8> palette;
  for (uint32_t index = 0; index < 8; ++index) {
    const int32_t modifier = channel_modifiers[word >> 48 & 15][index % 4];
    palette[index] = std::clamp(base + (index < 4 ? modifier : ~modifier) * step, range.lowest, range.highest);
  }
  return palette;
}

uint32_t channel_index_shift(uint32_t texel) { return 45 - 3 * place_of(texel); }

Channel decode_channel(uint64_t stored, const Range& range) {
  const uint64_t word = reverse_bytes(stored);
  const std::array<int32_t, 8> palette = channel_palette(word, range);
  Channel values;
  for (uint32_t texel = 0; texel < block_texels; ++texel)
    values[texel] = palette[word >> channel_index_shift(texel) & 7];
  return values;
}

// Stretches each row of modifiers over the values, and takes the one that fits best.
uint64_t encode_channel(const Channel& values, const Range& range) {
  const auto [lowest, highest] = std::ranges::minmax(values);
  std::array<uint64_t, 16> words;
  const uint32_t best_row = closest(16, [&, lowest = lowest, highest = highest](uint32_t row) {
    const int32_t reach = ~channel_modifiers[row][3] - channel_modifiers[row][3];
    const bool needs_no_multiplier = range.unit > 1 && highest - lowest <= reach;
    const int32_t multiplier =
        needs_no_multiplier ? 0 : std::clamp(divide_rounding_up(highest - lowest, reach * range.unit), 1, 15);
    const int32_t middle = std::clamp((lowest + highest + multiplier * range.unit) / 2, range.lowest, range.highest);
    uint64_t word = uint64_t{static_cast<uint8_t>(middle / range.unit)} << 56 |
                    static_cast<uint64_t>(multiplier) << 52 | uint64_t{row} << 48;
    const std::array<int32_t, 8> palette = channel_palette(word, range);
    int32_t error = 0;
    for (uint32_t texel = 0; texel < block_texels; ++texel) {
      const auto distance = [&](uint32_t index) { return std::abs(palette[index] - values[texel]); };
      const uint32_t index = closest(8, distance);
      word |= uint64_t{index} << channel_index_shift(texel);
      error += distance(index) * distance(index);
    }
    words[row] = word;
    return error;
  });
  return reverse_bytes(words[best_row]);
}

// ---- Colour ----

using Color = std::array<uint32_t, 3>;
using Palette = std::array<Texel, 4>;

constexpr int32_t intensity_modifiers[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                               {18, 60}, {24, 80}, {33, 106}, {47, 183}};
constexpr int32_t paint_distances[8] = {3, 6, 11, 16, 23, 32, 41, 64};
constexpr uint32_t transparent_index = 2;
constexpr uint32_t flip_bit = 32;
constexpr uint32_t differential_bit = 33;  // In a format with cutouts, it says instead that the block has none.

uint32_t channel_shift(uint32_t channel) { return 56 - 8 * channel; }
uint32_t table_shift(uint32_t half) { return 37 - 3 * half; }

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
      block[texel] = palettes[half_of(texel)][bit(16 + place_of(texel)) << 1 | bit(place_of(texel))];
    }
    return block;
  }

  uint32_t half_of(uint32_t texel) const { return (bit(flip_bit) != 0 ? texel / block_side : texel % block_side) / 2; }

  // For any mode but the planar one.
  Palette palette(uint32_t half) const {
    const Mode kind = mode();
    Palette colors = kind == Mode::t_shape ? t_palette() : kind == Mode::h_shape ? h_palette() : half_palette(half);
    if (cuts_out_) colors[transparent_index] = {};
    return colors;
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

// Tries two halves side by side, two above each other, and the T mode, which can hold two unrelated colours.
class ColorEncoder {
 public:
  ColorEncoder(const Block& block, bool may_cut_out)
      : block_(block),
        may_cut_out_(may_cut_out),
        cuts_out_(may_cut_out && std::ranges::any_of(block, is_cut_out)),
        colors_(cuts_out_ ? without_cutouts(block) : block) {}

  uint64_t encode() const {
    const Attempt attempts[] = {in_halves(false), in_halves(true), in_t_shape()};
    return std::ranges::min(attempts, {}, &Attempt::error).word;
  }

 private:
  struct Attempt {
    uint64_t word;
    int64_t error = 0;
  };

  uint64_t opacity_bit() const { return uint64_t{!cuts_out_} << differential_bit; }

  // Adds the best indices for one half of the block.
  Attempt with_indices(Attempt attempt, uint32_t half) const {
    const ColorBlock header(attempt.word, may_cut_out_);
    const Palette palette = header.palette(half);
    for (uint32_t texel = 0; texel < block_texels; ++texel) {
      if (header.half_of(texel) != half) continue;
      const auto distance = [&](uint32_t index) {
        if (cuts_out_ && is_cut_out(palette[index]) != is_cut_out(block_[texel])) return int64_t{INT32_MAX};
        return is_cut_out(palette[index]) ? 0 : color_distance(palette[index], block_[texel]);
      };
      const uint32_t index = closest(4, distance);
      attempt.word |= uint64_t{(index & 2) << 15 | (index & 1)} << place_of(texel);
      attempt.error += distance(index);
    }
    return attempt;
  }

  Attempt in_halves(bool flips) const {
    Attempt attempt{opacity_bit() | uint64_t{flips} << flip_bit};
    const ColorBlock shape(attempt.word, may_cut_out_);
    for (uint32_t channel = 0; channel < 3; ++channel) {
      std::array<uint32_t, 2> sums{};
      for (uint32_t texel = 0; texel < block_texels; ++texel) sums[shape.half_of(texel)] += colors_[texel][channel];
      const uint32_t first = narrow((sums[0] + 4) / 8, 5);
      const int32_t difference = std::clamp(static_cast<int32_t>(narrow((sums[1] + 4) / 8, 5) - first), -4, 3);
      attempt.word |= uint64_t{first << 3 | (difference & 7)} << channel_shift(channel);
    }
    for (uint32_t half = 0; half < 2; ++half) {
      const auto with_table = [&](uint64_t table) {
        return with_indices({attempt.word | table << table_shift(half), attempt.error}, half);
      };
      attempt = with_table(closest(8, [&](uint32_t table) { return with_table(table).error; }));
    }
    return attempt;
  }

  Attempt in_t_shape() const {
    const auto [first, second] = find_ends(planes_of(colors_));
    const uint64_t red = narrow(first[0], 4);
    // The bits around red are set so that, read as a base and a difference, they overflow.
    const uint64_t overflow = red / 4 + red % 4 >= 4 ? 0xe0 : 0x04;
    uint64_t word = overflow | red / 4 << 3 | red % 4;
    for (const int32_t byte : {first[1], first[2], second[0], second[1], second[2]}) word = word << 4 | narrow(byte, 4);
    return with_indices(with_indices({word << 36 | opacity_bit()}, 0), 1);
  }

  const Block& block_;
  bool may_cut_out_;
  bool cuts_out_;
  Block colors_;
};

}  // namespace

Block decode_etc2(const FormatInfo& format, const BlockWords& words) {
  const bool has_alpha_word = format.compression == Compression::etc2_eac;
  Block block = ColorBlock(reverse_bytes(words[has_alpha_word]), format.compression == Compression::etc2_a1).decode();
  if (!has_alpha_word) return block;
  const Channel alphas = decode_channel(words[0], alpha_range);
  for (uint32_t texel = 0; texel < block_texels; ++texel) block[texel][alpha] = static_cast<uint8_t>(alphas[texel]);
  return block;
}

BlockWords encode_etc2(const FormatInfo& format, const Block& block) {
  const uint64_t color = reverse_bytes(ColorEncoder(block, format.compression == Compression::etc2_a1).encode());
  if (format.compression != Compression::etc2_eac) return {color};
  Channel alphas;
  for (uint32_t texel = 0; texel < block_texels; ++texel) alphas[texel] = block[texel][alpha];
  return {encode_channel(alphas, alpha_range), color};
}

WideBlock decode_eac(const FormatInfo& format, const BlockWords& words) {
  const bool is_signed = format.layout.encoding == Encoding::snorm;
  WideBlock block{};
  for (uint32_t channel = 0; format.layout.has(channel); ++channel) {
    const Channel values = decode_channel(words[channel], is_signed ? signed_range : unsigned_range);
    for (uint32_t texel = 0; texel < block_texels; ++texel) {
      // The top bits of the magnitude are repeated below it.
      block[texel][channel] = static_cast<uint16_t>(values[texel] * 32 + values[texel] / (is_signed ? 32 : 64));
    }
  }
  return block;
}

BlockWords encode_eac(const FormatInfo& format, const WideBlock& block) {
  const bool is_signed = format.layout.encoding == Encoding::snorm;
  BlockWords words{};
  for (uint32_t channel = 0; format.layout.has(channel); ++channel) {
    Channel values;
    for (uint32_t texel = 0; texel < block_texels; ++texel) {
      values[texel] = (is_signed ? sign_extend(block[texel][channel], 16) : block[texel][channel]) / 32;
    }
    words[channel] = encode_channel(values, is_signed ? signed_range : unsigned_range);
  }
  return words;
}

}  // namespace tessera::codecs
