#pragma once

#include <cstdint>

#include "shader/type.h"

namespace tessera::shader {

enum class Packing : uint8_t {
  tight,     // The default uniform block: bytes, with no padding. Samplers take no room.
  std140,    // Uniform blocks, whichever layout they ask for (GL 3.3 core, 2.11.4).
  std430,    // Storage blocks that ask for it.
  samplers,  // Counts samplers, and nothing else.
};

// Where the parts of a value lie in memory. Callers bound Type::component_count first, so nothing here overflows.
struct MemoryLayout {
  Packing packing = Packing::tight;
  bool row_major = false;

  // The layout of one member's value, which has its own order for matrices.
  MemoryLayout of_member(const Member& member) const { return {packing, row_major || member.qualifiers.row_major}; }

  uint32_t size(const Type& type) const;
  uint32_t alignment(const Type& type) const;
  uint32_t array_stride(const Type& array) const;
  // Between columns or, if row_major, between rows.
  uint32_t matrix_stride(BasicType matrix) const;
  uint32_t component_size(BasicType type) const;
  // Where a member starts, given the end of the one before it.
  uint32_t place(const Member& member, uint32_t previous_end) const;
  uint32_t member_offset(const Type& record, uint32_t index) const;
};

}  // namespace tessera::shader
