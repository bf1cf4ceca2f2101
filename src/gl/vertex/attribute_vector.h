#pragma once

// From the arguments of glVertex, glVertexAttrib and their like to a value.
#include <cstdint>
#include <type_traits>

#include "gl/exact_conversion.h"
#include "gl/vertex/attribute_value.h"

namespace tessera::gl {

// An AttributeValue that travels in one register. A frame may make millions of these calls, and a load that spans
// several recent stores stalls for longer than all the rest of a call takes.
using AttributeVector [[gnu::vector_size(sizeof(AttributeValue))]] = float;

// For the same reason, `volatile` keeps the loads apart: the application has just stored these one by one.
template <int count, bool normalizes = false, class T>
AttributeVector to_attribute(const T* values) {
  AttributeVector result = {0, 0, 0, 1};
  for (int i = 0; values && i < count; ++i) {
    const T value = static_cast<const volatile T*>(values)[i];
    if constexpr (!normalizes || std::is_floating_point_v<T>) {
      result[i] = nearest_float(value);
    } else if constexpr (sizeof(T) == 1) {
      result[i] = normalized_bytes<T>[static_cast<uint8_t>(value)];
    } else {
      result[i] = divide_by_maximum(value);
    }
  }
  return result;
}

}  // namespace tessera::gl
