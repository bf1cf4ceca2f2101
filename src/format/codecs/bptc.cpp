#include <algorithm>
#include <bit>
#include <utility>

#include "format/codecs/bptc_common.h"

// BPTC blocks of 8-bit channels, also known as BC7.
namespace tessera::codecs {
namespace {

// A parity bit is a lowest bit that all channels of an end point, or of both in a subset, share.
enum class Parity : uint8_t { none, per_end, per_subset };

struct Mode {
  uint8_t subsets;
  uint8_t partition_bits;
  uint8_t rotation_bits;
  uint8_t selection_bits;
  uint8_t color_bits;
  uint8_t alpha_bits;
  Parity parity;
  uint8_t index_bits;
  uint8_t second_index_bits;

  uint32_t bits_of(uint32_t channel) const { return channel == alpha ? alpha_bits : color_bits; }
};
constexpr Mode modes[] = {
    {3, 4, 0, 0, 4, 0, Parity::per_end, 3, 0},     //
    {2, 6, 0, 0, 6, 0, Parity::per_subset, 3, 0},  //
    {3, 6, 0, 0, 5, 0, Parity::none, 2, 0},        //
    {2, 6, 0, 0, 7, 0, Parity::per_end, 2, 0},     //
    {1, 0, 2, 1, 5, 6, Parity::none, 2, 3},        //
    {1, 0, 2, 0, 7, 8, Parity::none, 2, 2},        //
    {1, 0, 0, 0, 7, 7, Parity::per_end, 4, 0},     //
    {2, 6, 0, 0, 5, 5, Parity::per_end, 2, 0},
};

// Two for each subset.
std::array<Texel, 6> read_end_points(BitCursor& cursor, const Mode& mode) {
  std::array<Texel, 6> ends{};
  const uint32_t count = 2 * mode.subsets;
  for (uint32_t channel = 0; channel < 4; ++channel) {
    for (uint32_t end = 0; end < count; ++end)
      ends[end][channel] = static_cast<uint8_t>(cursor.read(mode.bits_of(channel)));
  }
  const uint32_t parity_bits = mode.parity != Parity::none;
  uint32_t parity = 0;
  for (uint32_t end = 0; end < count; ++end) {
    if (mode.parity == Parity::per_end || end % 2 == 0) parity = cursor.read(parity_bits);
    for (uint32_t channel = 0; channel < 4; ++channel) {
      const uint32_t bits = mode.bits_of(channel);
      ends[end][channel] = bits == 0 ? 255 : widen(ends[end][channel] << parity_bits | parity, bits + parity_bits);
    }
  }
  return ends;
}

using Texels = std::array<EndPoint, block_texels>;

// Mode 5: four steps of colour, and apart from them four of alpha.
BlockWords encode_with_separate_alpha(const Texels& texels) {
  constexpr uint32_t number = 5;
  const Mode& mode = modes[number];
  BitCursor cursor;
  cursor.write(1u << number, number + 1 + mode.rotation_bits);
  const auto write_end_points = [&](uint32_t first, uint32_t end) {
    const uint32_t bits = mode.bits_of(first);
    EndPoints ends = find_ends(texels, first, end);
    for (EndPoint& point : ends) {
      for (int32_t& value : point) value = widen(narrow(value, bits), bits);
    }
    const Fit fit = fit_indices(texels, ends, mode.index_bits, first, end);
    if (fit.swaps_ends) std::swap(ends[0], ends[1]);
    for (uint32_t channel = first; channel < end; ++channel) {
      for (const EndPoint& point : ends) cursor.write(point[channel] >> (8 - bits), bits);
    }
    return fit.indices;
  };
  const Indices of_color = write_end_points(0, alpha);
  const Indices of_alpha = write_end_points(alpha, 4);
  write_indices(cursor, of_color);
  write_indices(cursor, of_alpha);
  return cursor.words();
}

// Mode 6: sixteen steps of all channels together.
BlockWords encode_as_one_line(const Texels& texels) {
  constexpr uint32_t number = 6;
  const Mode& mode = modes[number];
  EndPoints ends = find_ends(texels, 0, 4);
  for (EndPoint& point : ends) {
    // Alpha decides, so that what is opaque stays so.
    const int32_t parity = point[alpha] & 1;
    for (int32_t& value : point) value = (value & ~1) | parity;
  }
  const Fit fit = fit_indices(texels, ends, mode.index_bits, 0, 4);
  if (fit.swaps_ends) std::swap(ends[0], ends[1]);

  BitCursor cursor;
  cursor.write(1u << number, number + 1);
  for (uint32_t channel = 0; channel < 4; ++channel) {
    for (const EndPoint& point : ends) cursor.write(point[channel] >> 1, mode.bits_of(channel));
  }
  for (const EndPoint& point : ends) cursor.write(point[alpha] & 1, 1);
  write_indices(cursor, fit.indices);
  return cursor.words();
}

}  // namespace

Block decode_bptc(const FormatInfo&, const BlockWords& words) {
  const auto number = static_cast<uint32_t>(std::countr_zero(words[0]));
  if (number >= std::size(modes)) return {};
  const Mode& mode = modes[number];
  BitCursor cursor(words);
  cursor.read(number + 1);
  const Partition partition(mode.subsets, cursor.read(mode.partition_bits));
  const uint32_t rotation = cursor.read(mode.rotation_bits);
  const bool swaps_indices = cursor.read(mode.selection_bits) != 0;
  const std::array<Texel, 6> ends = read_end_points(cursor, mode);
  Indices of_color = read_indices(cursor, mode.index_bits, partition);
  Indices of_alpha = mode.second_index_bits != 0 ? read_indices(cursor, mode.second_index_bits, partition) : of_color;
  if (swaps_indices) std::swap(of_color, of_alpha);

  Block block;
  for (uint32_t texel = 0; texel < block_texels; ++texel) {
    const Texel& from = ends[2 * partition.subset(texel)];
    const Texel& to = ends[2 * partition.subset(texel) + 1];
    for (uint32_t channel = 0; channel < 4; ++channel) {
      const Indices& indices = channel == alpha ? of_alpha : of_color;
      block[texel][channel] = static_cast<uint8_t>(indices.interpolate(from[channel], to[channel], texel));
    }
    if (rotation != 0) std::swap(block[texel][alpha], block[texel][rotation - 1]);
  }
  return block;
}

BlockWords encode_bptc(const FormatInfo& format, const Block& block) {
  Texels texels;
  for (uint32_t texel = 0; texel < block_texels; ++texel) std::ranges::copy(block[texel], texels[texel].begin());
  const BlockWords candidates[] = {encode_with_separate_alpha(texels), encode_as_one_line(texels)};
  return candidates[closest(
      2, [&](uint32_t index) { return block_distance(decode_bptc(format, candidates[index]), block); })];
}

}  // namespace tessera::codecs
