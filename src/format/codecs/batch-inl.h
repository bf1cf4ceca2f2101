// A batch is a few blocks of one row, each in a lane of the vectors. Code for a batch reads like code for one block,
// and no value ever crosses lanes. Compiled once for each instruction set.
#if defined(TESSERA_FORMAT_CODECS_BATCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_FORMAT_CODECS_BATCH_INL_H
#undef TESSERA_FORMAT_CODECS_BATCH_INL_H
#else
#define TESSERA_FORMAT_CODECS_BATCH_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "format/block_codec.h"
#include "format/codecs/block.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::codecs::HWY_NAMESPACE {

// More would mostly be empty in small images and mipmaps.
constexpr uint32_t lane_count = HWY_MAX_BYTES >= 32 ? 8 : 4;

// The compiler's own vectors mix with plain numbers, and choose with `?:`, which Highway's do not.
using Ints = int32_t __attribute__((vector_size(lane_count * sizeof(int32_t))));
using Floats = float __attribute__((vector_size(lane_count * sizeof(float))));
using Mask = Ints;

HWY_INLINE Ints ints(int32_t value) { return Ints{} + value; }
HWY_INLINE Floats floats(float value) { return Floats{} + value; }
HWY_INLINE Floats to_floats(Ints value) { return __builtin_convertvector(value, Floats); }
HWY_INLINE Ints truncated(Floats value) { return __builtin_convertvector(value, Ints); }

template <class V>
HWY_INLINE V min(V a, V b) {
  return a < b ? a : b;
}
template <class V>
HWY_INLINE V max(V a, V b) {
  return a > b ? a : b;
}
HWY_INLINE Ints abs(Ints value) { return value < 0 ? -value : value; }
HWY_INLINE Ints clamp(Ints value, int32_t lowest, int32_t highest) {
  return min(max(value, ints(lowest)), ints(highest));
}
HWY_INLINE Ints sign_extend(Ints code, uint32_t bits) { return code << (32 - bits) >> (32 - bits); }

// Rounded down, and exact for dividends from 0 to 2^20.
HWY_INLINE Ints quotient(Ints dividend, int32_t divisor) {
  return truncated((to_floats(dividend) + 0.5f) * (1 / static_cast<float>(divisor)));
}

// Between a byte and a code of four to eight bits, whose top bits are repeated below it.
HWY_INLINE Ints widen(Ints code, uint32_t bits) { return code << (8 - bits) | code >> (2 * bits - 8); }
HWY_INLINE Ints narrow(Ints byte, uint32_t bits) { return quotient(byte * ((1 << bits) - 1) + 127, 255); }

// ---- Between memory and lanes ----

template <size_t count>
using Words = std::array<Ints, count>;

HWY_INLINE Words<4> joined(const Words<2>& first, const Words<2>& second) {
  return {first[0], first[1], second[0], second[1]};
}

template <size_t count>
HWY_INLINE Words<count> choose(Mask mask, const Words<count>& yes, Words<count> no) {
  for (size_t word = 0; word < count; ++word) no[word] = mask ? yes[word] : no[word];
  return no;
}

template <size_t first, size_t... lane>
HWY_INLINE Ints every_second(Ints low, Ints high, std::index_sequence<lane...>) {
  return __builtin_shufflevector(low, high, (first + 2 * lane)...);
}
template <size_t first, size_t... lane>
HWY_INLINE Ints in_turns(Ints even, Ints odd, std::index_sequence<lane...>) {
  return __builtin_shufflevector(even, odd, (first + lane / 2 + lane % 2 * lane_count)...);
}
using EachLane = std::make_index_sequence<lane_count>;

// Gives each lane a record of `count` words, which is a power of two.
template <size_t count>
HWY_INLINE Words<count> load_records(const std::byte* from) {
  Words<count> words;
  std::memcpy(&words, from, sizeof words);
  for (size_t sorted = 1; sorted < count; sorted *= 2) {
    const Words<count> mixed = words;
    for (size_t pair = 0; pair < count / 2; ++pair) {
      words[pair] = every_second<0>(mixed[2 * pair], mixed[2 * pair + 1], EachLane());
      words[count / 2 + pair] = every_second<1>(mixed[2 * pair], mixed[2 * pair + 1], EachLane());
    }
  }
  return words;
}

// Stores no more than the first `bytes`.
template <size_t count>
HWY_INLINE void store_records(std::byte* to, Words<count> words, size_t bytes) {
  for (size_t mixed = 1; mixed < count; mixed *= 2) {
    const Words<count> sorted = words;
    for (size_t pair = 0; pair < count / 2; ++pair) {
      words[2 * pair] = in_turns<0>(sorted[pair], sorted[count / 2 + pair], EachLane());
      words[2 * pair + 1] = in_turns<lane_count / 2>(sorted[pair], sorted[count / 2 + pair], EachLane());
    }
  }
  bytes >= sizeof words ? std::memcpy(to, &words, sizeof words) : std::memcpy(to, &words, bytes);
}

template <class V>
using PerTexel = std::array<V, block_texels>;

// The texels of a batch, as the `decoded` format stores them. A row of a block has as many words as a texel has bytes.
template <size_t texel_bytes>
struct Texels {
  HWY_INLINE PerTexel<Ints> channel(uint32_t index, uint32_t bits = 8) const {
    PerTexel<Ints> values;
#pragma GCC unroll 16
    for (uint32_t texel = 0; texel < block_texels; ++texel) {
      const uint32_t bit = first_bit(texel) + index * bits;
      values[texel] = rows[texel / block_side][bit / 32] >> bit % 32 & ((1 << bits) - 1);
    }
    return values;
  }

  // Sets bits that were zero, from the byte `index` of a texel on.
  HWY_INLINE void add(uint32_t texel, uint32_t index, Ints bits) {
    const uint32_t bit = first_bit(texel) + index * 8;
    rows[texel / block_side][bit / 32] |= bits << bit % 32;
  }

  static constexpr uint32_t first_bit(uint32_t texel) { return texel % block_side * texel_bytes * 8; }

  std::array<Words<texel_bytes>, block_side> rows;
};

constexpr uint32_t batch_width = lane_count * block_side;

// Past the edge the last texels repeat, so that they bring no colour of their own into an encoder's palette.
template <size_t texel_bytes>
Texels<texel_bytes> load_texels(const BlockRow& row, uint32_t left) {
  const uint32_t width = row.width - left;
  std::array<const std::byte*, block_side> starts;
  std::byte padded[block_side][batch_width * texel_bytes];
  for (uint32_t y = 0; y < block_side; ++y) {
    starts[y] = row.texels + std::min(y, row.height - 1) * row.texel_row_pitch + left * texel_bytes;
    if (width >= batch_width) continue;
    for (uint32_t x = 0; x < batch_width; ++x)
      std::memcpy(padded[y] + x * texel_bytes, starts[y] + (width - 1) * texel_bytes, texel_bytes);
    std::memcpy(padded[y], starts[y], width * texel_bytes);
    starts[y] = padded[y];
  }
  Texels<texel_bytes> texels;
  for (uint32_t y = 0; y < block_side; ++y) texels.rows[y] = load_records<texel_bytes>(starts[y]);
  return texels;
}

// `encode` turns Texels into the Words of their blocks.
template <size_t texel_bytes, class Encode>
void encode_batches(const BlockRow& row, const Encode& encode) {
  for (uint32_t left = 0; left < row.width; left += batch_width) {
    const auto words = encode(load_texels<texel_bytes>(row, left));
    const size_t block_bytes = words.size() * sizeof(int32_t);
    store_records(row.blocks + left / block_side * block_bytes, words, blocks_in(row.width - left) * block_bytes);
  }
}

// `decode` adds what the Words of blocks hold to Texels that are zero.
template <size_t texel_bytes, size_t block_words, class Decode>
void decode_batches(const BlockRow& row, const Decode& decode) {
  constexpr size_t block_bytes = block_words * sizeof(int32_t);
  std::byte padded[lane_count * block_bytes]{};
  for (uint32_t left = 0; left < row.width; left += batch_width) {
    const uint32_t width = row.width - left;
    const std::byte* blocks = row.blocks + left / block_side * block_bytes;
    if (width < batch_width)
      blocks = static_cast<std::byte*>(std::memcpy(padded, blocks, blocks_in(width) * block_bytes));
    Texels<texel_bytes> texels{};
    decode(load_records<block_words>(blocks), texels);
    for (uint32_t y = 0; y < row.height; ++y)
      store_records(row.texels + y * row.texel_row_pitch + left * texel_bytes, texels.rows[y], width * texel_bytes);
  }
}

}  // namespace tessera::codecs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
