#pragma once

#include <limits>

#include "gl/context.h"
#include "gl/legacy/fixed_function/arity.h"
#include "gl/legacy/fixed_function/matrix.h"
#include "shader/limits.h"

// What the commands and queries of fixed function have in common.
namespace tessera::gl {

// Raises GL_INVALID_ENUM if the parameter has more values than the command passes.
inline bool check_array_form(Context& context, Arity arity, GLenum parameter) {
  return arity == Arity::array ||
         context.reject(GL_INVALID_ENUM, "{} has several values, and this command takes one", EnumName{parameter});
}

inline constexpr float unbounded = std::numeric_limits<float>::infinity();

inline bool check_range(Context& context, GLenum parameter, float value, float low, float high) {
  return (value >= low && value <= high) ||
         context.reject(GL_INVALID_VALUE, "{} is {}, but must be from {} to {}", EnumName{parameter}, value, low, high);
}

inline bool is_coordinate_set(GLenum unit) { return unit - GL_TEXTURE0 < shader::limits::max_texture_coordinates; }

inline void raise_bad_coordinate_set(Context& context, GLenum unit) {
  context.raise(GL_INVALID_ENUM, "{} is not a set of texture coordinates", EnumName{unit});
}

inline void reject_parameter(Context& context, GLenum parameter, const char* owner) {
  context.raise(GL_INVALID_ENUM, "pname {} is not a parameter of {}", EnumName{parameter}, owner);
}

inline Vec4 read_vector(InputValues values) {
  if (const GLfloat* floats = values.floats()) return {floats[0], floats[1], floats[2], floats[3]};
  return {values.as_float(0), values.as_float(1), values.as_float(2), values.as_float(3)};
}

inline Vec4 read_color(InputValues values) {
  if (values.floats()) return read_vector(values);
  return {values.as_normalized(0), values.as_normalized(1), values.as_normalized(2), values.as_normalized(3)};
}

inline void put_vector(OutputValues& out, const Vec4& vector) { out.put_floats(vector); }

inline void put_color(OutputValues& out, const Vec4& color) { out.put_normalized(color); }

}  // namespace tessera::gl
