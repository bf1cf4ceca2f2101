#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "format/codecs/bptc_common.h"

// Decodes BPTC blocks of half floats, also known as BC6H. They interpolate the floats' bits, as integers.
namespace tessera::codecs {
namespace {

// A run of the block's bits, which go to `first_bit` and upwards in one channel of one end point.
struct Run {
  uint8_t end_point = 0;
  uint8_t channel = 0;
  uint8_t first_bit = 0;
  uint8_t count = 0;
};
using Runs = std::array<Run, 25>;

// In "g2[3:0]" the next bits go to green of end point 2: the first to bit 0, and the last to bit 3.
constexpr Runs parse_fields(std::string_view text) {
  Runs runs{};
  size_t used = 0;
  size_t at = 0;
  const auto number = [&] {
    uint8_t value = 0;
    while (text[++at] != ':' && text[at] != ']') value = static_cast<uint8_t>(value * 10 + text[at] - '0');
    return value;
  };
  for (; at < text.size(); at += 2) {
    const uint8_t channel = text[at] == 'r' ? 0 : text[at] == 'g' ? 1 : 2;
    const auto end_point = static_cast<uint8_t>(text[at + 1] - '0');
    at += 2;
    const uint8_t last = number();
    uint8_t first = text[at] == ':' ? number() : last;
    for (; first > last; --first) runs[used++] = {end_point, channel, first, 1};
    runs[used++] = {end_point, channel, first, static_cast<uint8_t>(last - first + 1)};
  }
  return runs;
}

struct Mode {
  uint8_t number;
  uint8_t subsets;
  bool has_differences;               // End points after the first are stored as differences from it.
  uint8_t bits;                       // Of an end point.
  std::array<uint8_t, 3> later_bits;  // That are stored for each channel of the end points after the first.
  Runs runs;
};
// clang-format off
constexpr Mode modes[] = {
    {0, 2, true, 10, {5, 5, 5}, parse_fields(
        "g2[4] b2[4] b3[4] r0[9:0] g0[9:0] b0[9:0] r1[4:0] g3[4] g2[3:0] g1[4:0] b3[0] g3[3:0] b1[4:0] b3[1] "
        "b2[3:0] r2[4:0] b3[2] r3[4:0] b3[3]")},
    {1, 2, true, 7, {6, 6, 6}, parse_fields(
        "g2[5] g3[4] g3[5] r0[6:0] b3[0] b3[1] b2[4] g0[6:0] b2[5] b3[2] g2[4] b0[6:0] b3[3] b3[5] b3[4] r1[5:0] "
        "g2[3:0] g1[5:0] g3[3:0] b1[5:0] b2[3:0] r2[5:0] r3[5:0]")},
    {2, 2, true, 11, {5, 4, 4}, parse_fields(
        "r0[9:0] g0[9:0] b0[9:0] r1[4:0] r0[10] g2[3:0] g1[3:0] g0[10] b3[0] g3[3:0] b1[3:0] b0[10] b3[1] b2[3:0] "
        "r2[4:0] b3[2] r3[4:0] b3[3]")},
    {6, 2, true, 11, {4, 5, 4}, parse_fields(
        "r0[9:0] g0[9:0] b0[9:0] r1[3:0] r0[10] g3[4] g2[3:0] g1[4:0] g0[10] g3[3:0] b1[3:0] b0[10] b3[1] b2[3:0] "
        "r2[3:0] b3[0] b3[2] r3[3:0] g2[4] b3[3]")},
    {10, 2, true, 11, {4, 4, 5}, parse_fields(
        "r0[9:0] g0[9:0] b0[9:0] r1[3:0] r0[10] b2[4] g2[3:0] g1[3:0] g0[10] b3[0] g3[3:0] b1[4:0] b0[10] b2[3:0] "
        "r2[3:0] b3[1] b3[2] r3[3:0] b3[4] b3[3]")},
    {14, 2, true, 9, {5, 5, 5}, parse_fields(
        "r0[8:0] b2[4] g0[8:0] g2[4] b0[8:0] b3[4] r1[4:0] g3[4] g2[3:0] g1[4:0] b3[0] g3[3:0] b1[4:0] b3[1] "
        "b2[3:0] r2[4:0] b3[2] r3[4:0] b3[3]")},
    {18, 2, true, 8, {6, 5, 5}, parse_fields(
        "r0[7:0] g3[4] b2[4] g0[7:0] b3[2] g2[4] b0[7:0] b3[3] b3[4] r1[5:0] g2[3:0] g1[4:0] b3[0] g3[3:0] b1[4:0] "
        "b3[1] b2[3:0] r2[5:0] r3[5:0]")},
    {22, 2, true, 8, {5, 6, 5}, parse_fields(
        "r0[7:0] b3[0] b2[4] g0[7:0] g2[5] g2[4] b0[7:0] g3[5] b3[4] r1[4:0] g3[4] g2[3:0] g1[5:0] g3[3:0] b1[4:0] "
        "b3[1] b2[3:0] r2[4:0] b3[2] r3[4:0] b3[3]")},
    {26, 2, true, 8, {5, 5, 6}, parse_fields(
        "r0[7:0] b3[1] b2[4] g0[7:0] b2[5] g2[4] b0[7:0] b3[5] b3[4] r1[4:0] g3[4] g2[3:0] g1[4:0] b3[0] g3[3:0] "
        "b1[5:0] b2[3:0] r2[4:0] b3[2] r3[4:0] b3[3]")},
    {30, 2, false, 6, {6, 6, 6}, parse_fields(
        "r0[5:0] g3[4] b3[0] b3[1] b2[4] g0[5:0] g2[5] b2[5] b3[2] g2[4] b0[5:0] g3[5] b3[3] b3[5] b3[4] r1[5:0] "
        "g2[3:0] g1[5:0] g3[3:0] b1[5:0] b2[3:0] r2[5:0] r3[5:0]")},
    {3, 1, false, 10, {10, 10, 10}, parse_fields(
        "r0[9:0] g0[9:0] b0[9:0] r1[9:0] g1[9:0] b1[9:0]")},
    {7, 1, true, 11, {9, 9, 9}, parse_fields(
        "r0[9:0] g0[9:0] b0[9:0] r1[8:0] r0[10] g1[8:0] g0[10] b1[8:0] b0[10]")},
    {11, 1, true, 12, {8, 8, 8}, parse_fields(
        "r0[9:0] g0[9:0] b0[9:0] r1[7:0] r0[10:11] g1[7:0] g0[10:11] b1[7:0] b0[10:11]")},
    {15, 1, true, 16, {4, 4, 4}, parse_fields(
        "r0[9:0] g0[9:0] b0[9:0] r1[3:0] r0[10:15] g1[3:0] g0[10:15] b1[3:0] b0[10:15]")},
};
// clang-format on

const Mode* find_mode(uint32_t number) {
  const Mode* const mode = std::ranges::find(modes, number, &Mode::number);
  return mode == std::end(modes) ? nullptr : mode;
}

constexpr uint16_t half_sign = 0x8000;

// Spreads a code over 16 bits, the sign among them if there is one.
int32_t unquantize(int32_t code, uint32_t bits, bool is_signed) {
  if (bits == 16 || code == 0) return code;
  const int32_t magnitude = std::abs(code);
  const uint32_t magnitude_bits = bits - is_signed;
  const int32_t range = is_signed ? 0x8000 : 0x10000;
  const int32_t spread =
      magnitude >= (1 << magnitude_bits) - 1 ? range - 1 : (magnitude * range + range / 2) >> magnitude_bits;
  return code < 0 ? -spread : spread;
}

// Scaling by 31/32 keeps the largest value short of infinity.
uint16_t to_half(int32_t value, bool is_signed) {
  return static_cast<uint16_t>(std::abs(value) * 31 >> (is_signed ? 5 : 6) | (value < 0 ? half_sign : 0));
}

using Color = std::array<int32_t, 3>;

std::array<Color, 4> read_end_points(BitCursor& cursor, const Mode& mode, bool is_signed) {
  std::array<std::array<uint32_t, 3>, 4> codes{};
  for (const Run& run : mode.runs) codes[run.end_point][run.channel] |= cursor.read(run.count) << run.first_bit;

  std::array<Color, 4> ends{};
  for (uint32_t end = 0; end < 2u * mode.subsets; ++end) {
    for (uint32_t channel = 0; channel < 3; ++channel) {
      uint32_t code = codes[end][channel];
      if (end > 0 && mode.has_differences) {
        code = (codes[0][channel] + sign_extend(code, mode.later_bits[channel])) & ((1u << mode.bits) - 1);
      }
      ends[end][channel] =
          unquantize(is_signed ? sign_extend(code, mode.bits) : static_cast<int32_t>(code), mode.bits, is_signed);
    }
  }
  return ends;
}

}  // namespace

WideBlock decode_bptc_float(const FormatInfo& format, const BlockWords& words) {
  const bool is_signed = format.format == Format::bptc_float;
  BitCursor cursor(words);
  const Mode* const mode = find_mode(cursor.read((words[0] & 2) == 0 ? 2 : 5));
  if (!mode) return {};
  const std::array<Color, 4> ends = read_end_points(cursor, *mode, is_signed);
  const Partition partition(mode->subsets, cursor.read(mode->subsets == 2 ? 5 : 0));
  const Indices indices = read_indices(cursor, mode->subsets == 2 ? 3 : 4, partition);

  WideBlock block{};
  for (uint32_t texel = 0; texel < block_texels; ++texel) {
    const uint32_t first = 2 * partition.subset(texel);
    for (uint32_t channel = 0; channel < 3; ++channel) {
      block[texel][channel] =
          to_half(indices.interpolate(ends[first][channel], ends[first + 1][channel], texel), is_signed);
    }
  }
  return block;
}

}  // namespace tessera::codecs
