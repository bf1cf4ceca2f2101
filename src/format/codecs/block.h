#pragma once

#include <array>
#include <cstdint>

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

inline int64_t block_distance(const Block& a, const Block& b) {
  int64_t sum = 0;
  for (uint32_t texel = 0; texel < block_texels; ++texel) sum += color_distance(a[texel], b[texel], 0, 4);
  return sum;
}

// Two hops find a pair of texels that are about as far apart as any, in the channels from `first` up to `end`.
template <class Color>
std::array<Color, 2> find_ends(const std::array<Color, block_texels>& block, uint32_t first = 0, uint32_t end = alpha) {
  const auto farthest_from = [&](const Color& origin) {
    return block[closest(block_texels,
                         [&](uint32_t index) { return -color_distance(origin, block[index], first, end); })];
  };
  const Color one_end = farthest_from(block[0]);
  return {one_end, farthest_from(one_end)};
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
