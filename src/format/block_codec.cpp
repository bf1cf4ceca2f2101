#include "format/block_codec.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "base/check.h"
#include "format/codecs/astc.h"
#include "format/codecs/block.h"

namespace tessera {
namespace {

using namespace codecs;

// Has `move` copy each texel of the block that starts at `left`. With its size known, and the shape of a whole block,
// a row of them is one instruction. Past the edge the last texels repeat, so that they bring no colour of their own
// into an encoder's palette.
template <size_t texel_bytes, class Move>
void for_each_texel(const BlockRow& row, uint32_t left, const Move& move) {
  std::byte* const corner = row.texels + left * texel_bytes;
  const size_t pitch = row.texel_row_pitch;
  const uint32_t width = row.width - left, height = row.height;
  if (width >= block_side && height == block_side) {
#pragma GCC unroll 16
    for (uint32_t texel = 0; texel < block_texels; ++texel)
      move(texel, corner + texel / block_side * pitch + texel % block_side * texel_bytes);
    return;
  }
  // Backwards, so that a store from inside the edge comes last.
  for (uint32_t texel = block_texels; texel-- != 0;) {
    move(texel, corner + std::min(texel / block_side, height - 1) * pitch +
                    std::min(texel % block_side, width - 1) * texel_bytes);
  }
}

// Calls `visit` with the size of the format's decoded texels, as a constant.
template <class Texels, class Visit>
void with_texel_bytes(const FormatInfo& format, const Visit& visit) {
  constexpr size_t four_channels = sizeof(Texels) / block_texels;
  if (format.layout.bytes == four_channels) return visit(std::integral_constant<size_t, four_channels>());
  if (format.layout.bytes == four_channels / 2) return visit(std::integral_constant<size_t, four_channels / 2>());
  visit(std::integral_constant<size_t, four_channels / 4>());
}

// Blocks have one word or two.
void copy_block(void* to, const void* from, const FormatInfo& format) {
  format.bytes == sizeof(BlockWords) ? std::memcpy(to, from, sizeof(BlockWords))
                                     : std::memcpy(to, from, sizeof(uint64_t));
}

template <class Texels, Texels (*decode)(const FormatInfo&, const BlockWords&)>
void decode_row(const BlockRow& row) {
  const FormatInfo& format = format_info(row.format);
  with_texel_bytes<Texels>(format, [&](auto bytes) {
    for (uint32_t left = 0; left < row.width; left += block_side) {
      BlockWords words{};
      copy_block(&words, row.blocks + left / block_side * format.bytes, format);
      const Texels block = decode(format, words);
      for_each_texel<bytes()>(row, left,
                              [&](uint32_t texel, std::byte* place) { std::memcpy(place, &block[texel], bytes); });
    }
  });
}

template <class Texels, BlockWords (*encode)(const FormatInfo&, const Texels&)>
void encode_row(const BlockRow& row) {
  const FormatInfo& format = format_info(row.format);
  with_texel_bytes<Texels>(format, [&](auto bytes) {
    for (uint32_t left = 0; left < row.width; left += block_side) {
      Texels block{};
      for_each_texel<bytes()>(
          row, left, [&](uint32_t texel, const std::byte* place) { std::memcpy(&block[texel], place, bytes); });
      const BlockWords words = encode(format, block);
      copy_block(row.blocks + left / block_side * format.bytes, &words, format);
    }
  });
}

struct Codec {
  void (*decode)(const BlockRow&);
  void (*encode)(const BlockRow&);
};

Codec codec_of(Format format) {
  using enum Compression;
  switch (format_info(format).compression) {
    case rgtc:
    case dxt1:
    case dxt3:
    case dxt5: return {decode_row<Block, decode_s3tc>, encode_row<Block, encode_s3tc>};
    case bptc: return {decode_row<Block, decode_bptc>, encode_row<Block, encode_bptc>};
    case bptc_float: return {decode_row<WideBlock, decode_bptc_float>, encode_row<WideBlock, encode_bptc_float>};
    case etc2:
    case etc2_a1:
    case etc2_eac: return {decode_row<Block, decode_etc2>, encode_row<Block, encode_etc2>};
    case eac: return {decode_row<WideBlock, decode_eac>, encode_row<WideBlock, encode_eac>};
    case astc: return {decode_astc, encode_astc};
    case none: break;
  }
  unreachable();
}

}  // namespace

void decode_blocks(const BlockRow& row) { codec_of(row.format).decode(row); }
void encode_blocks(const BlockRow& row) { codec_of(row.format).encode(row); }

}  // namespace tessera
