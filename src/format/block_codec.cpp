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

// Stores the part of the block that lies inside the row. With the sizes known, a row of a whole block is one
// instruction.
template <size_t texel_bytes, class Texels>
void store_block(const BlockRow& row, uint32_t left, const Texels& block) {
  std::byte* const corner = row.texels + left * texel_bytes;
  const size_t pitch = row.texel_row_pitch;
  const auto store = [&](uint32_t x, uint32_t y) {
    std::memcpy(corner + y * pitch + x * texel_bytes, &block[y * block_side + x], texel_bytes);
  };
  const uint32_t width = std::min(row.width - left, block_side), height = row.height;
  if (width == block_side && height == block_side) {
#pragma GCC unroll 16
    for (uint32_t texel = 0; texel < block_texels; ++texel) store(texel % block_side, texel / block_side);
    return;
  }
  for (uint32_t y = 0; y < height; ++y) {
    for (uint32_t x = 0; x < width; ++x) store(x, y);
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

template <class Texels, Texels (*decode)(const FormatInfo&, const BlockWords&)>
void decode_row(const BlockRow& row) {
  const FormatInfo& format = format_info(row.format);
  with_texel_bytes<Texels>(format, [&](auto bytes) {
    for (uint32_t left = 0; left < row.width; left += block_side) {
      BlockWords words{};
      const std::byte* const stored = row.blocks + left / block_side * format.bytes;
      // Blocks have one word or two.
      format.bytes == sizeof words ? std::memcpy(&words, stored, sizeof words)
                                   : std::memcpy(&words, stored, sizeof words[0]);
      store_block<bytes()>(row, left, decode(format, words));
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
    case dxt5: return {decode_s3tc, encode_s3tc};
    case bptc: return {decode_row<Block, decode_bptc>, encode_bptc};
    case bptc_float: return {decode_row<WideBlock, decode_bptc_float>, encode_bptc_float};
    case etc2:
    case etc2_a1:
    case etc2_eac: return {decode_row<Block, decode_etc2>, encode_etc2};
    case eac: return {decode_row<WideBlock, decode_eac>, encode_eac};
    case astc: return {decode_astc, nullptr};
    case none: break;
  }
  unreachable();
}

}  // namespace

void decode_blocks(const BlockRow& row) { codec_of(row.format).decode(row); }
void encode_blocks(const BlockRow& row) { codec_of(row.format).encode(row); }

}  // namespace tessera
