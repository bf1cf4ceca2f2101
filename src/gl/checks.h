#pragma once

// Checks that many commands make. Each raises its error and returns false if the argument is bad.
#include <initializer_list>

#include "gl/context.h"

namespace tessera::gl {

constexpr bool is_one_of(GLenum value, std::initializer_list<GLenum> choices) {
  for (const GLenum choice : choices) {
    if (value == choice) return true;
  }
  return false;
}

// Apart from the checks, whose callers then need no room on the stack for a message.
[[gnu::cold]] void raise_not_one_of(Context& context, const char* argument, GLenum value,
                                    std::initializer_list<GLenum> choices);
[[gnu::cold]] void raise_negative(Context& context, const char* argument, int64_t value);
[[gnu::cold]] void raise_bad_index(Context& context, const char* argument, GLuint index, size_t count);

// GL_INVALID_ENUM, with a message that lists the choices. OpenGL ES has only those that it admits.
inline bool check_enum(Context& context, const char* argument, GLenum value, std::initializer_list<GLenum> choices) {
  if (is_one_of(value, choices) && context.admits(value)) return true;
  raise_not_one_of(context, argument, value, choices);
  return false;
}

// GL_INVALID_VALUE.
inline bool check_not_negative(Context& context, const char* argument, int64_t value) {
  if (value < 0) raise_negative(context, argument, value);
  return value >= 0;
}

// GL_INVALID_VALUE.
inline bool check_index(Context& context, const char* argument, GLuint index, size_t count) {
  if (index >= count) raise_bad_index(context, argument, index, count);
  return index < count;
}

// For the commands that bind to several of `available` points at once.
inline bool check_binding_span(Context& context, GLuint first, GLsizei count, size_t available) {
  return check_not_negative(context, "count", count) &&
         (uint64_t{first} + count <= available ||
          context.reject(GL_INVALID_OPERATION, "{} bindings from {} on reach past the {} that exist", count, first,
                         available));
}

// GL_INVALID_ENUM.
inline bool check_comparison(Context& context, GLenum function) {
  return (function >= GL_NEVER && function <= GL_ALWAYS) ||
         context.reject(GL_INVALID_ENUM, "func {} is not a comparison", EnumName{function});
}

}  // namespace tessera::gl
