#pragma once

// Parameters that take one of a few constants, and are stored in a type of our own.
#include "base/check.h"
#include "gl/context.h"

namespace tessera::gl {

template <class T>
struct Choice {
  GLenum name;
  T value;
  ApiSet apis = every_api;
};

// Raises GL_INVALID_ENUM if `name` is not one of the choices for parameter `pname`.
template <class T, size_t count>
bool choose(Context& context, GLenum pname, const Choice<T> (&choices)[count], GLenum name, T& result) {
  for (const Choice<T>& choice : choices) {
    if (choice.name != name || !context.is_in(choice.apis) || !context.admits(name)) continue;
    result = choice.value;
    return true;
  }
  return context.reject(GL_INVALID_ENUM, "param is {}, which is not a value of {}", EnumName{name}, EnumName{pname});
}

template <class T, size_t count>
GLenum name_of_choice(const Choice<T> (&choices)[count], const T& value) {
  for (const Choice<T>& choice : choices) {
    if (choice.value == value) return choice.name;
  }
  unreachable();
}

}  // namespace tessera::gl
