#pragma once

#include <cstddef>
#include <cstdint>

#include "format/format.h"

namespace tessera {

// One row of compressed blocks, and the texels that it stands for, in the format's `decoded` format.
struct BlockRow {
  Format format = Format::none;
  std::byte* blocks = nullptr;
  std::byte* texels = nullptr;
  size_t texel_row_pitch = 0;
  uint32_t width = 0;   // In texels. The last block may be partly used.
  uint32_t height = 0;  // At most that of a block.
};

// Both compute with floats, so call them inside a FloatEnvironment.
void decode_blocks(const BlockRow& row);

// Quick rather than best. Each block gets one line of colours, between two that it has. Not for ASTC.
void encode_blocks(const BlockRow& row);

}  // namespace tessera
