#include <bit>
#include <utility>

#include "format/codecs/bptc_common.h"

// Decodes BPTC blocks of 8-bit channels, also known as BC7.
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

}  // namespace tessera::codecs
