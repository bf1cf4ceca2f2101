#pragma once

#include <algorithm>
#include <cstdint>

#include "format/codecs/block.h"

// What the two kinds of BPTC block share (ARB_texture_compression_bptc).
namespace tessera::codecs {

// Goes through the fields of a block from its lowest bit up.
class BitCursor {
 public:
  explicit BitCursor(const BlockWords& words = {}) : bits_(Bits{words[1]} << 64 | words[0]) {}

  uint32_t read(uint32_t count) {
    const uint32_t value = static_cast<uint32_t>(bits_) & ((1u << count) - 1);
    bits_ >>= count;
    return value;
  }

  // Once all 128 bits are written, words() has them.
  void write(uint64_t value, uint32_t count) {
    if (count != 0) bits_ = bits_ >> count | Bits{value} << (128 - count);
  }
  BlockWords words() const { return {static_cast<uint64_t>(bits_), static_cast<uint64_t>(bits_ >> 64)}; }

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

// ---- For the encoders, which make blocks of one subset ----

using EndPoints = std::array<Color, 2>;

// The best indices of `bits` bits, for the channels from `first` up to `end`.
template <uint32_t bits, uint32_t first, uint32_t end>
struct Fit {
  static constexpr int32_t last = (1 << bits) - 1;

  // The weights are spaced almost evenly, so projecting onto the line does as well as a search.
  template <class Real>
  Fit(const Planes<Real>& planes, const EndPoints& ends) {
    const int64_t squared_length = std::max<int64_t>(color_distance(ends[0], ends[1], first, end), 1);
    const int64_t half = squared_length / 2;
    PerTexel<Real> along;
    along.fill(static_cast<Real>(half));
    for (uint32_t channel = first; channel < end; ++channel) {
      const auto start = static_cast<Real>(ends[0][channel]),
                 step = static_cast<Real>((ends[1][channel] - ends[0][channel]) * last);
      for (uint32_t texel = 0; texel < block_texels; ++texel) along[texel] += (planes[channel][texel] - start) * step;
    }
    for (uint32_t texel = 0; texel < block_texels; ++texel) {
      indices[texel] = static_cast<int32_t>(
          std::min<Real>(std::max<Real>(along[texel] / static_cast<Real>(squared_length), 0), last));
    }
  }

  // The anchor's index has no top bit, so the end points may have to be written in the other order.
  bool swaps_ends() const { return indices[0] > last / 2; }

  void write(BitCursor& cursor) const {
    const uint64_t packed = pack_indices(indices, bits) ^ (swaps_ends() ? ~uint64_t{0} : 0);
    cursor.write(packed, bits - 1);
    cursor.write(packed >> bits, (block_texels - 1) * bits);
  }

  PerTexel<int32_t> indices;
};

}  // namespace tessera::codecs
