#include "shader/memory_layout.h"

#include <algorithm>
#include <span>

#include "base/arithmetic.h"

namespace tessera::shader {
namespace {

constexpr uint32_t vec4_size = 16;

uint32_t vector_alignment(uint32_t component_size, uint32_t components) {
  return component_size * (components == 3 ? 4 : components);
}

}  // namespace

uint32_t MemoryLayout::component_size(BasicType type) const {
  if (packing == Packing::samplers) return type.is_sampler() ? 1 : 0;
  if (type.is_opaque()) return 0;
  return type.scalar == Scalar::float64 ? 8 : 4;
}

uint32_t MemoryLayout::matrix_stride(BasicType matrix) const {
  const uint32_t components = row_major ? matrix.columns : matrix.rows;
  if (packing != Packing::std140) return components * component_size(matrix);
  return std::max(vector_alignment(component_size(matrix), components), vec4_size);
}

uint32_t MemoryLayout::alignment(const Type& type) const {
  if (packing != Packing::std140) return 1;
  if (type.is_array()) return std::max(alignment(type.element()), vec4_size);
  if (type.is_matrix()) return matrix_stride(type);
  if (type.is_basic()) return vector_alignment(component_size(type), type.rows);
  uint32_t largest = vec4_size;
  for (const Member& member : type.members()) largest = std::max(largest, of_member(member).alignment(member.type));
  return largest;
}

uint32_t MemoryLayout::array_stride(const Type& array) const {
  return round_up(size(array.element()), alignment(array));
}

uint32_t MemoryLayout::size(const Type& type) const {
  if (type.is_array()) return array_stride(type) * type.length();
  if (type.is_matrix()) return matrix_stride(type) * (row_major ? type.rows : type.columns);
  if (type.is_basic()) return component_size(type) * type.rows;
  uint32_t end = 0;
  for (const Member& member : type.members()) end = place(member, end) + of_member(member).size(member.type);
  return round_up(end, alignment(type));
}

uint32_t MemoryLayout::place(const Member& member, uint32_t previous_end) const {
  return round_up(previous_end, of_member(member).alignment(member.type));
}

uint32_t MemoryLayout::member_offset(const Type& record, uint32_t index) const {
  uint32_t end = 0;
  for (const Member& member : std::span(record.members()).first(index)) {
    end = place(member, end) + of_member(member).size(member.type);
  }
  return place(record.members()[index], end);
}

}  // namespace tessera::shader
