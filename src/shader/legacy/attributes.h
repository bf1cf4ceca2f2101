#pragma once

#include <cstdint>

#include "shader/limits.h"

// The locations of the compatibility profile's vertex attributes. Each is four floats. The position is also generic
// attribute 0, and the others follow the generic ones, so that a shader may use any mixture of the two kinds.
namespace tessera::shader::legacy_attribute {

inline constexpr uint32_t position = 0;
// Never read by a shader: the array of glVertexPointer, which feeds location 0 while generic array 0 is disabled.
inline constexpr uint32_t position_array = limits::max_vertex_attributes;
inline constexpr uint32_t normal = position_array + 1;
inline constexpr uint32_t color = normal + 1;
inline constexpr uint32_t secondary_color = color + 1;
inline constexpr uint32_t fog_coordinate = secondary_color + 1;
inline constexpr uint32_t color_index = fog_coordinate + 1;
inline constexpr uint32_t edge_flag = color_index + 1;          // Zero or not.
inline constexpr uint32_t point_size = edge_flag + 1;           // Of OpenGL ES 1.1.
inline constexpr uint32_t texture_coordinate = point_size + 1;  // One for each set.
inline constexpr uint32_t end = texture_coordinate + limits::max_texture_coordinates;
// Fixed function reads no generic attribute, so it borrows these for a material that changes within a primitive: one
// for each material_bit.
inline constexpr uint32_t material = 1;
static_assert(end <= ir::max_vertex_attributes);

}  // namespace tessera::shader::legacy_attribute
