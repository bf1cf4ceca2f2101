#pragma once

#include <array>
#include <cstdint>

namespace tessera::kernels {

// A conversion that needs no arithmetic: each byte of the new texel is one of the old texel's, or a constant.
struct ByteMap {
  // In `sources`. Adding the offset of a byte to it keeps the top bit, for which vector shuffles give zero.
  static constexpr uint8_t constant = 0x80;

  uint8_t from_bytes = 0;
  uint8_t to_bytes = 0;
  std::array<uint8_t, 16> sources{};
  std::array<uint8_t, 16> constants{};  // Zero where there is a source.

  // Pads with zeros, or drops the last bytes.
  static ByteMap resizing(uint8_t from_bytes, uint8_t to_bytes) {
    ByteMap map{from_bytes, to_bytes};
    for (size_t byte = 0; byte < map.sources.size(); ++byte) {
      map.sources[byte] = byte < from_bytes ? static_cast<uint8_t>(byte) : constant;
    }
    return map;
  }

  // The same between texels whose elements, of these sizes, have their bytes reversed.
  ByteMap swapped(uint32_t from_swap_size, uint32_t to_swap_size) const {
    if (from_swap_size == 1 && to_swap_size == 1) return *this;
    ByteMap map = *this;
    for (uint32_t byte = 0; byte < to_bytes; ++byte) {
      map.sources[byte ^ (to_swap_size - 1)] = sources[byte] ^ (from_swap_size - 1);
      map.constants[byte ^ (to_swap_size - 1)] = constants[byte];
    }
    return map;
  }
};

}  // namespace tessera::kernels
