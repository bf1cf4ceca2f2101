#pragma once

#include <algorithm>
#include <cstdint>

#include "shader/type.h"

// Takes types apart, and measures them.
namespace tessera::shader {

// The members, elements, columns or components that an index chooses from. An unsized array has none.
uint32_t part_count(const Type& type);
Type part_type(const Type& type, uint32_t index = 0);
// Where a part starts in the flat list of the type's components.
uint32_t first_component_of_part(const Type& type, uint32_t index);

// Whether the type, or a part of it at any depth, passes a test such as &Type::is_array.
template <auto test>
bool has_part(const Type& type) {
  return type.contains([](const Type& part) { return (part.*test)(); });
}

// What indices, lengths and switches take.
inline bool is_int_or_uint(const Type& type) { return type == int_type || type == uint_type; }

// Counts and sizes stick at UINT32_MAX, so that limits can be checked on them.
constexpr uint32_t saturate(uint64_t count) { return static_cast<uint32_t>(std::min<uint64_t>(count, UINT32_MAX)); }

inline constexpr uint32_t word_size = sizeof(uint32_t);
constexpr uint32_t words_per_component(Scalar scalar) { return is_wide(scalar) ? 2 : 1; }
constexpr uint32_t words_per_component(BasicType type) { return type.is_wide() ? 2 : 1; }
uint32_t word_count(const Type& type);

// One for each basic value. An unsized array counts as one element.
uint32_t uniform_location_count(const Type& type);
// Transform feedback aligns a value to its widest component (GLSL 4.60, 4.4.2.1).
inline uint32_t capture_alignment(const Type& type) {
  return has_part<&Type::is_wide>(type) ? 2 * word_size : word_size;
}

}  // namespace tessera::shader
