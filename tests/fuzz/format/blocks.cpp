// Decodes a row of compressed blocks and encodes it again. The first three bytes choose the format, how much of the
// last block lies outside the image, and the height. Each buffer has its exact size, so that any overrun shows.
#include <cstring>
#include <vector>

#include "format/block_codec.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
  using namespace tessera;
  constexpr size_t header_bytes = 3;
  if (size < header_bytes || data[0] >= format_table.size()) return 0;
  const FormatInfo& format = format_table[data[0]];
  // ASTC's codec is a library's, and each change of format costs it milliseconds: one format tests our part.
  if (!format.is_compressed() || (format.compression == Compression::astc && format.format != Format::astc_6x5))
    return 0;
  const auto count = static_cast<uint32_t>((size - header_bytes) / format.bytes);
  if (count == 0) return 0;

  std::vector<std::byte> blocks(size_t{count} * format.bytes);
  std::memcpy(blocks.data(), data + header_bytes, blocks.size());
  const uint32_t width = count * format.block_width - data[1] % format.block_width;
  const uint32_t height = 1 + data[2] % format.block_height;
  std::vector<std::byte> texels(size_t{width} * height * format.layout.bytes);
  const BlockRow row{format.format, blocks.data(), texels.data(), texels.size() / height, width, height};
  decode_blocks(row);
  if (format.compression == Compression::astc) return 0;
  encode_blocks(row);

  // The encoders also meet texels that no block decodes to.
  for (size_t at = 0; at < texels.size(); ++at) texels[at] = std::byte{data[at % size]};
  encode_blocks(row);
  return 0;
}
