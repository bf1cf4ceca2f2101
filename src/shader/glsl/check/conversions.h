#pragma once

#include "shader/glsl/language.h"
#include "shader/type.h"

// Implicit conversions (GLSL 4.60, 4.1.10), and how overloads are ranked by them (6.1).
namespace tessera::shader::glsl {

// Whether the types are the same, or the first converts to the second.
bool can_convert(const Language& language, const Type& from, const Type& to);

struct Conversion {
  Scalar from = Scalar::float32;
  Scalar to = Scalar::float32;
};

// Some pairs are neither better nor worse than each other.
bool is_better(Conversion first, Conversion second);

}  // namespace tessera::shader::glsl
