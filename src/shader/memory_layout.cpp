#include "shader/memory_layout.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "shader/type_parts.h"

namespace tessera::shader {
namespace {

uint32_t align_up(uint64_t bytes, uint32_t alignment) { return saturate(round_up(bytes, alignment)); }

uint32_t vector_alignment(uint32_t component_size, uint32_t components) {
  return component_size * (components == 3 ? 4 : components);
}

// Of arrays, matrices and structures.
uint32_t least_alignment(Packing packing) { return packing == Packing::std140 ? 16 : 4; }

}  // namespace

MemoryLayout MemoryLayout::of_member(const Member& member) const {
  return {packing, row_major || member.qualifiers.row_major, member.qualifiers.matrix_stride.value_or(0)};
}

uint32_t MemoryLayout::component_size(BasicType type) const {
  if (packing == Packing::samplers) return type.is_sampler() ? 1 : 0;
  if (packing == Packing::images) return type.is_image() ? 1 : 0;
  if (type.is_opaque()) return 0;
  return words_per_component(type) * word_size;
}

uint32_t MemoryLayout::matrix_stride(BasicType matrix) const {
  const uint32_t components = row_major ? matrix.columns : matrix.rows;
  if (!is_standard()) return components * component_size(matrix);
  if (explicit_matrix_stride != 0) return explicit_matrix_stride;
  return std::max(vector_alignment(component_size(matrix), components), least_alignment(packing));
}

uint32_t MemoryLayout::alignment(const Type& type) const {
  if (!is_standard()) return 1;
  if (type.is_scalar() || type.is_vector()) return vector_alignment(component_size(type), type.rows);
  uint32_t largest = least_alignment(packing);
  if (type.is_array()) return std::max(alignment(type.element()), largest);
  if (type.is_matrix()) return MemoryLayout{packing, row_major}.matrix_stride(type);
  if (!type.is_record()) return largest;
  for (const Member& member : type.members()) largest = std::max(largest, of_member(member).alignment(member.type));
  return largest;
}

uint32_t MemoryLayout::array_stride(const Type& array) const {
  if (is_standard() && array.explicit_stride() != 0) return array.explicit_stride();
  return align_up(size(array.element()), alignment(array));
}

uint32_t MemoryLayout::size(const Type& type) const {
  if (type.is_array()) return saturate(uint64_t{array_stride(type)} * std::max(type.length(), 1U));
  if (type.is_matrix()) return saturate(uint64_t{matrix_stride(type)} * (row_major ? type.rows : type.columns));
  if (type.is_basic()) return component_size(type) * type.rows;
  uint32_t end = 0;
  uint32_t furthest = 0;  // SPIR-V may give offsets in any order.
  for (const Member& member : type.members()) {
    end = end_of(member, end);
    furthest = std::max(furthest, end);
  }
  return align_up(furthest, alignment(type));
}

uint32_t MemoryLayout::unpadded_size(const Type& type) const {
  if (type.is_array()) return saturate(uint64_t{size(type)} - array_stride(type) + unpadded_size(type.element()));
  if (type.is_matrix()) {
    return size(type) - matrix_stride(type) + component_size(type) * (row_major ? type.columns : type.rows);
  }
  if (type.is_basic()) return size(type);
  uint32_t furthest = 0;
  const std::vector<uint32_t> offsets = member_offsets(type);
  for (auto offset = offsets.begin(); const Member& member : type.members()) {
    furthest = std::max(furthest, saturate(uint64_t{*offset++} + of_member(member).unpadded_size(member.type)));
  }
  return furthest;
}

uint32_t MemoryLayout::place(const Member& member, uint32_t previous_end) const {
  if (!is_standard()) return previous_end;
  const Qualifiers& qualifiers = member.qualifiers;
  const uint32_t asked = std::max(qualifiers.align.value_or(1), 1U);
  if (qualifiers.offset) return align_up(*qualifiers.offset, asked);
  return align_up(previous_end, std::max(of_member(member).alignment(member.type), asked));
}

uint32_t MemoryLayout::end_of(const Member& member, uint32_t previous_end) const {
  return saturate(uint64_t{place(member, previous_end)} + of_member(member).size(member.type));
}

std::vector<uint32_t> MemoryLayout::member_offsets(const Type& record) const {
  std::vector<uint32_t> offsets;
  uint32_t end = 0;
  for (const Member& member : record.members()) {
    offsets.push_back(place(member, end));
    end = end_of(member, end);
  }
  return offsets;
}

}  // namespace tessera::shader
