#include "shader/type_parts.h"

namespace tessera::shader {

uint32_t part_count(const Type& type) {
  if (type.is_array()) return type.length();
  if (type.is_record()) return static_cast<uint32_t>(type.members().size());
  return type.is_matrix() ? type.columns : type.rows;
}

Type part_type(const Type& type, uint32_t index) {
  if (type.is_array()) return type.element();
  if (type.is_record()) return type.members()[index].type;
  return vector_type(type.scalar, type.is_matrix() ? type.rows : 1);
}

uint32_t first_component_of_part(const Type& type, uint32_t index) {
  if (type.is_array()) return index * type.element().component_count();
  if (type.is_record()) return type.first_component_of(index);
  return type.is_matrix() ? index * type.rows : index;
}

uint32_t word_count(const Type& type) {
  if (type.is_basic()) return type.component_count() * words_per_component(type);
  if (type.is_array()) return saturate(uint64_t{type.length()} * word_count(type.element()));
  uint64_t count = 0;
  for (const Member& member : type.members()) count += word_count(member.type);
  return saturate(count);
}

uint32_t uniform_location_count(const Type& type) {
  if (type.is_basic()) return 1;
  if (type.is_array()) return saturate(uint64_t{std::max(type.length(), 1U)} * uniform_location_count(type.element()));
  uint64_t count = 0;
  for (const Member& member : type.members()) count += uniform_location_count(member.type);
  return saturate(count);
}

}  // namespace tessera::shader
