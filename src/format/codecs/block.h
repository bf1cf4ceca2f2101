#pragma once

#include <array>
#include <cstdint>

#include "base/arithmetic.h"
#include "format/block_codec.h"

// What the codecs of 4x4 blocks share.
namespace tessera::codecs {

constexpr uint32_t block_side = 4;
constexpr uint32_t block_texels = block_side * block_side;
constexpr uint32_t alpha = 3;

constexpr uint32_t blocks_in(uint32_t texels) { return divide_rounding_up(texels, block_side); }

// These work on several blocks at once; see batch-inl.h.
void decode_s3tc(const BlockRow& row);  // RGTC too.
void encode_s3tc(const BlockRow& row);
void encode_bptc(const BlockRow& row);
void encode_bptc_float(const BlockRow& row);
void encode_etc2(const BlockRow& row);
void encode_eac(const BlockRow& row);

// ---- Blocks that each have a mode of their own are decoded one by one ----

using BlockWords = std::array<uint64_t, 2>;  // A block as it is stored. One of 8 bytes has only the first.

// Decoded texels, row by row, with their channels as the `decoded` format stores them.
using Texel = std::array<uint8_t, 4>;
using Block = std::array<Texel, block_texels>;
using WideTexel = std::array<uint16_t, 4>;
using WideBlock = std::array<WideTexel, block_texels>;

Block decode_bptc(const FormatInfo& format, const BlockWords& words);
WideBlock decode_bptc_float(const FormatInfo& format, const BlockWords& words);
Block decode_etc2(const FormatInfo& format, const BlockWords& words);
WideBlock decode_eac(const FormatInfo& format, const BlockWords& words);

// From a code of four to eight bits to a byte, by repeating its top bits below it.
inline uint8_t widen(uint32_t code, uint32_t bits) {
  return static_cast<uint8_t>(code << (8 - bits) | code >> (2 * bits - 8));
}

inline int32_t sign_extend(uint32_t code, uint32_t bits) {
  return static_cast<int32_t>(code << (32 - bits)) >> (32 - bits);
}

}  // namespace tessera::codecs
