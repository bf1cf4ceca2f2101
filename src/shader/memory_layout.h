#pragma once

#include <cstdint>
#include <vector>

#include "shader/type.h"

namespace tessera::shader {

enum class Packing : uint8_t {
  tight,     // The default uniform block and shared memory: bytes, with no padding. Opaque types take no room.
  std140,    // Also for the shared and packed layouts (GL 4.6 core, 7.6.2.2).
  std430,    // The same without the rounding of arrays and structures to 16 bytes.
  samplers,  // Counts samplers, and nothing else.
  images,    // Likewise.
};

constexpr Packing packing_of(BlockPacking declared) {
  return declared == BlockPacking::std430 ? Packing::std430 : Packing::std140;
}

// Where the parts of a value lie in memory. Sizes and offsets stick at UINT32_MAX, so that limits can be checked on
// them.
struct MemoryLayout {
  Packing packing = Packing::tight;
  bool row_major = false;
  uint32_t explicit_matrix_stride = 0;

  // The layout of one member's value, which has its own arrangement of matrices.
  MemoryLayout of_member(const Member& member) const;

  // An unsized array counts as one element.
  uint32_t size(const Type& type) const;
  // Up to the end of the last component, without the padding after it.
  uint32_t unpadded_size(const Type& type) const;
  uint32_t alignment(const Type& type) const;
  uint32_t array_stride(const Type& array) const;
  // Between columns or, if row_major, between rows.
  uint32_t matrix_stride(BasicType matrix) const;
  uint32_t component_size(BasicType type) const;
  // Where a member starts, given the end of the one before it. Both count from the start of the record.
  uint32_t place(const Member& member, uint32_t previous_end) const;
  std::vector<uint32_t> member_offsets(const Type& record) const;

 private:
  bool is_standard() const { return packing == Packing::std140 || packing == Packing::std430; }
  uint32_t end_of(const Member& member, uint32_t previous_end) const;
};

}  // namespace tessera::shader
