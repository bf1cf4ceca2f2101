#include "format/block_codec.h"

#include <algorithm>
#include <cstring>

#include "base/check.h"
#include "format/codecs/astc.h"
#include "format/codecs/block.h"

namespace tessera {
namespace {

using namespace codecs;

// With the size of a texel known, each copy is one move.
template <size_t texel_bytes, class Texels>
void store_block(const BlockRow& row, uint32_t left, const Texels& block) {
  const uint32_t width = std::min(block_side, row.width - left);
  for (uint32_t y = 0; y < row.height; ++y) {
    std::byte* const texels = row.texels + y * row.texel_row_pitch + left * texel_bytes;
    for (uint32_t x = 0; x < width; ++x) std::memcpy(texels + x * texel_bytes, &block[y * block_side + x], texel_bytes);
  }
}

// Past the edge, the last texels repeat, so that they bring no colour of their own into the palette.
template <class Texels>
Texels load_block(const BlockRow& row, uint32_t left, size_t texel_bytes) {
  Texels block{};
  for (uint32_t texel = 0; texel < block_texels; ++texel) {
    const uint32_t x = std::min(left + texel % block_side, row.width - 1);
    const uint32_t y = std::min(texel / block_side, row.height - 1);
    std::memcpy(&block[texel], row.texels + y * row.texel_row_pitch + x * texel_bytes, texel_bytes);
  }
  return block;
}

template <class Texels, Texels (*decode)(const FormatInfo&, const BlockWords&)>
void decode_row(const BlockRow& row) {
  constexpr size_t four_channels = sizeof(Texels) / block_texels;
  const FormatInfo& format = format_info(row.format);
  const auto store = format.layout.bytes == four_channels       ? store_block<four_channels, Texels>
                     : format.layout.bytes == four_channels / 2 ? store_block<four_channels / 2, Texels>
                                                                : store_block<four_channels / 4, Texels>;
  for (uint32_t left = 0; left < row.width; left += block_side) {
    BlockWords words{};
    std::memcpy(&words, row.blocks + left / block_side * format.bytes, format.bytes);
    store(row, left, decode(format, words));
  }
}

template <class Texels, BlockWords (*encode)(const FormatInfo&, const Texels&)>
void encode_row(const BlockRow& row) {
  const FormatInfo& format = format_info(row.format);
  for (uint32_t left = 0; left < row.width; left += block_side) {
    const BlockWords words = encode(format, load_block<Texels>(row, left, format.layout.bytes));
    std::memcpy(row.blocks + left / block_side * format.bytes, &words, format.bytes);
  }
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
