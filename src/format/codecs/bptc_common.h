#pragma once

#include <array>
#include <cstdint>

#include "format/codecs/block.h"

// What the decoders of the two kinds of BPTC block share (ARB_texture_compression_bptc).
namespace tessera::codecs {

// Goes through the fields of a block from its lowest bit up.
class BitCursor {
 public:
  explicit BitCursor(const BlockWords& words) : bits_(Bits{words[1]} << 64 | words[0]) {}

  uint32_t read(uint32_t count) {
    const uint32_t value = static_cast<uint32_t>(bits_) & ((1u << count) - 1);
    bits_ >>= count;
    return value;
  }

 private:
  using Bits = __uint128_t;
  Bits bits_;
};

// Divides a block's texels into subsets, each with end points of its own.
class Partition {
 public:
  explicit Partition(uint32_t subset_count = 1, uint32_t number = 0);

  uint32_t subset(uint32_t texel) const { return subsets_ >> 2 * texel & 3; }
  // The index of one texel of each subset lacks its top bit, which is zero.
  bool is_anchor(uint32_t texel) const { return (anchors_ >> texel & 1) != 0; }

 private:
  uint32_t subsets_ = 0;
  uint32_t anchors_ = 1;
};

// For each texel, how far it lies from one end point to the other.
struct Indices {
  uint32_t bits = 0;
  std::array<uint8_t, block_texels> values{};

  int32_t interpolate(int32_t from, int32_t to, uint32_t texel) const {
    static constexpr uint8_t weights[3][16] = {
        {0, 21, 43, 64}, {0, 9, 18, 27, 37, 46, 55, 64}, {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64}};
    const int32_t weight = weights[bits - 2][values[texel]];
    return (from * (64 - weight) + to * weight + 32) >> 6;
  }
};
Indices read_indices(BitCursor& cursor, uint32_t bits, const Partition& partition);

}  // namespace tessera::codecs
