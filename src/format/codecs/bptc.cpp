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

// Baseline x86-64 has no instruction for std::trunc.
float whole_part(float value) { return static_cast<float>(static_cast<int32_t>(value)); }

// One line through the colours of a block, in the channels from `first` up to `end`.
template <uint32_t index_bits, uint32_t first, uint32_t end>
struct Line {
  Line(const Planes<float>& planes, const EndPoints& ends) : ends(ends), fit(planes, ends) {}

  const Color& end_point(bool is_second) const { return ends[is_second != fit.swaps_ends()]; }

  // Squared, of what a decoder would give. Each weight is the nearest to an even step.
  float error(const Planes<float>& planes) const {
    PerTexel<float> shares, sums{};
    for (uint32_t texel = 0; texel < block_texels; ++texel)
      shares[texel] = whole_part(static_cast<float>(fit.indices[texel]) * (64.0f / fit.last) + 0.5f) / 64;
    for (uint32_t channel = first; channel < end; ++channel) {
      const float start = static_cast<float>(ends[0][channel]) + 0.5f,
                  length = static_cast<float>(ends[1][channel] - ends[0][channel]);
      for (uint32_t texel = 0; texel < block_texels; ++texel) {
        const float difference = whole_part(start + length * shares[texel]) - planes[channel][texel];
        sums[texel] += difference * difference;
      }
    }
    float sum = 0;
    for (uint32_t x = 0; x < 4; ++x) sum += (sums[x] + sums[x + 4]) + (sums[x + 8] + sums[x + 12]);
    return sum;
  }

  void write_ends(BitCursor& cursor, uint32_t bits) const {
    for (uint32_t channel = first; channel < end; ++channel) {
      for (const bool is_second : {false, true}) cursor.write(end_point(is_second)[channel] >> (8 - bits), bits);
    }
  }

  EndPoints ends;
  Fit<index_bits, first, end> fit;
};

// Mode 5: four steps of colour, and apart from them four of alpha.
class SeparateAlpha {
 public:
  explicit SeparateAlpha(const Planes<float>& planes)
      : color_(planes, rounded(find_ends(planes))), alpha_(planes, find_ends<alpha, 4>(planes)) {}

  float error(const Planes<float>& planes) const { return color_.error(planes) + alpha_.error(planes); }

  BlockWords words() const {
    BitCursor cursor;
    cursor.write(1u << number, number + 1 + mode.rotation_bits);
    color_.write_ends(cursor, mode.color_bits);
    alpha_.write_ends(cursor, mode.alpha_bits);
    color_.fit.write(cursor);
    alpha_.fit.write(cursor);
    return cursor.words();
  }

 private:
  static constexpr uint32_t number = 5;
  static constexpr Mode mode = modes[number];

  static EndPoints rounded(EndPoints ends) {
    for (Color& point : ends) {
      for (int32_t& value : point) value = widen(narrow(value, mode.color_bits), mode.color_bits);
    }
    return ends;
  }

  Line<mode.index_bits, 0, alpha> color_;
  Line<mode.second_index_bits, alpha, 4> alpha_;
};

// Mode 6: sixteen steps of all channels together.
class OneLine {
 public:
  explicit OneLine(const Planes<float>& planes) : line_(planes, with_parity(find_ends<0, 4>(planes))) {}

  float error(const Planes<float>& planes) const { return line_.error(planes); }

  BlockWords words() const {
    BitCursor cursor;
    cursor.write(1u << number, number + 1);
    line_.write_ends(cursor, mode.color_bits);
    for (const bool is_second : {false, true}) cursor.write(line_.end_point(is_second)[alpha] & 1, 1);
    line_.fit.write(cursor);
    return cursor.words();
  }

 private:
  static constexpr uint32_t number = 6;
  static constexpr Mode mode = modes[number];

  // Alpha decides, so that what is opaque stays so.
  static EndPoints with_parity(EndPoints ends) {
    for (Color& point : ends) {
      const int32_t parity = point[alpha] & 1;
      for (int32_t& value : point) value = (value & ~1) | parity;
    }
    return ends;
  }

  Line<mode.index_bits, 0, 4> line_;
};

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

BlockWords encode_bptc(const FormatInfo&, const Block& block) {
  const Planes<float> planes = planes_of(block);
  const SeparateAlpha separate(planes);
  const OneLine joint(planes);
  return joint.error(planes) < separate.error(planes) ? joint.words() : separate.words();
}

}  // namespace tessera::codecs
