#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "format/format.h"

// What the codecs of 4x4 blocks share.
namespace tessera::codecs {

constexpr uint32_t block_side = 4;
constexpr uint32_t block_texels = block_side * block_side;
constexpr uint32_t alpha = 3;

using BlockWords = std::array<uint64_t, 2>;  // A block as it is stored. One of 8 bytes has only the first.

// Decoded texels, row by row, with their channels as the `decoded` format stores them.
using Texel = std::array<uint8_t, 4>;
using Block = std::array<Texel, block_texels>;
using WideTexel = std::array<uint16_t, 4>;
using WideBlock = std::array<WideTexel, block_texels>;

Block decode_s3tc(const FormatInfo& format, const BlockWords& words);  // RGTC too.
BlockWords encode_s3tc(const FormatInfo& format, const Block& block);
Block decode_bptc(const FormatInfo& format, const BlockWords& words);
BlockWords encode_bptc(const FormatInfo& format, const Block& block);
WideBlock decode_bptc_float(const FormatInfo& format, const BlockWords& words);
BlockWords encode_bptc_float(const FormatInfo& format, const WideBlock& block);
Block decode_etc2(const FormatInfo& format, const BlockWords& words);
BlockWords encode_etc2(const FormatInfo& format, const Block& block);
WideBlock decode_eac(const FormatInfo& format, const BlockWords& words);
BlockWords encode_eac(const FormatInfo& format, const WideBlock& block);

// The first index below `count` at which `distance` is least.
template <class Distance>
uint32_t closest(uint32_t count, const Distance& distance) {
  uint32_t best = 0;
  auto least = distance(0u);
  for (uint32_t index = 1; index < count; ++index) {
    const auto candidate = distance(index);
    if (candidate >= least) continue;
    best = index;
    least = candidate;
  }
  return best;
}

// Squared, over the channels from `first` up to `end`. Without those, it is over the colour alone.
template <class Channel>
int64_t color_distance(const std::array<Channel, 4>& a, const std::array<Channel, 4>& b, uint32_t first = 0,
                       uint32_t end = alpha) {
  int64_t sum = 0;
  for (uint32_t channel = first; channel < end; ++channel) {
    const int64_t difference = a[channel] - b[channel];
    sum += difference * difference;
  }
  return sum;
}

// ---- For the encoders: a value for each texel, in loops that compile to vectors ----

template <class Number>
using PerTexel = std::array<Number, block_texels>;

// By channel. They are whole numbers, and `Real` is wide enough for sums of their squares to be exact.
template <class Real>
using Planes = std::array<PerTexel<Real>, 4>;

inline Planes<float> planes_of(const Block& block) {
  const auto words = std::bit_cast<PerTexel<int32_t>>(block);
  Planes<float> planes;
  for (uint32_t channel = 0; channel < 4; ++channel) {
    for (uint32_t texel = 0; texel < block_texels; ++texel)
      planes[channel][texel] = static_cast<float>(words[texel] >> 8 * channel & 0xff);
  }
  return planes;
}

using Color = std::array<int32_t, 4>;

// Each texel's color_distance() from `color`.
template <class Real>
PerTexel<Real> distances_from(const Planes<Real>& planes, const Color& color, uint32_t first = 0,
                              uint32_t end = alpha) {
  PerTexel<Real> sums{};
  for (uint32_t channel = first; channel < end; ++channel) {
    for (uint32_t texel = 0; texel < block_texels; ++texel) {
      const Real difference = planes[channel][texel] - static_cast<Real>(color[channel]);
      sums[texel] += difference * difference;
    }
  }
  return sums;
}

// The first of the texels whose value is greatest. Its place rides in the low bits of the value.
template <class Real>
uint32_t greatest(PerTexel<Real> values) {
  constexpr uint32_t last = block_texels - 1;
  for (uint32_t texel = 0; texel < block_texels; ++texel)
    values[texel] = values[texel] * block_texels + static_cast<Real>(last - texel);
  std::array<Real, 4> most;
  for (uint32_t x = 0; x < 4; ++x)
    most[x] = std::max(std::max(values[x], values[x + 4]), std::max(values[x + 8], values[x + 12]));
  return last - static_cast<int64_t>(std::max(std::max(most[0], most[1]), std::max(most[2], most[3]))) % block_texels;
}

// For each texel, closest() among up to eight choices. `distances(choice)` gives those of all texels.
template <class Number, class Distances>
PerTexel<int32_t> closest_for_each(uint32_t count, const Distances& distances) {
  PerTexel<Number> least;
  least.fill(std::numeric_limits<Number>::max());
  for (uint32_t choice = 0; choice < count; ++choice) {
    const PerTexel<Number> values = distances(choice);
    for (uint32_t texel = 0; texel < block_texels; ++texel)
      least[texel] = std::min<Number>(values[texel] * 8 + static_cast<Number>(choice), least[texel]);
  }
  PerTexel<int32_t> choices;
  for (uint32_t texel = 0; texel < block_texels; ++texel) choices[texel] = static_cast<int32_t>(least[texel]) & 7;
  return choices;
}

// `bits` of each value, the first texel's lowest. Together they fit 64 bits.
inline uint64_t pack_indices(const PerTexel<int32_t>& indices, uint32_t bits) {
  uint64_t packed = 0;
  for (uint32_t texel = 0; texel < block_texels; ++texel)
    packed |= static_cast<uint64_t>(indices[texel]) << bits * texel;
  return packed;
}

// Two hops find a pair of texels that are about as far apart as any, in the channels from `first` up to `end`.
template <uint32_t first = 0, uint32_t end = alpha, class Real>
std::array<Color, 2> find_ends(const Planes<Real>& planes) {
  const auto color_at = [&](uint32_t texel) {
    Color color{};
    for (uint32_t channel = first; channel < end; ++channel)
      color[channel] = static_cast<int32_t>(planes[channel][texel]);
    return color;
  };
  const Color one_end = color_at(greatest(distances_from(planes, color_at(0), first, end)));
  return {one_end, color_at(greatest(distances_from(planes, one_end, first, end)))};
}

// For formats with one bit of alpha.
inline bool is_cut_out(const Texel& texel) { return texel[alpha] < 128; }

// Gives the texels that are cut out the colour of one that is not, so that they bring none into a palette.
inline Block without_cutouts(Block block) {
  const Texel opaque = block[closest(block_texels, [&](uint32_t index) { return int{is_cut_out(block[index])}; })];
  for (Texel& texel : block) texel = is_cut_out(texel) ? opaque : texel;
  return block;
}

// Between a byte and a code of four to eight bits, whose top bits are repeated below it.
inline uint8_t widen(uint32_t code, uint32_t bits) {
  return static_cast<uint8_t>(code << (8 - bits) | code >> (2 * bits - 8));
}
inline uint32_t narrow(uint32_t byte, uint32_t bits) { return (byte * ((1u << bits) - 1) + 127) / 255; }

inline int32_t sign_extend(uint32_t code, uint32_t bits) {
  return static_cast<int32_t>(code << (32 - bits)) >> (32 - bits);
}

}  // namespace tessera::codecs
