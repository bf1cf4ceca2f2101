#pragma once

#include <EGL/egl.h>

#include "platform/attribute_list.h"
#include "platform/egl/error.h"

namespace tessera::platform::egl {

template <class Value, class Visit>
void for_each_attribute(const Value* list, Visit visit) {
  for_each_pair<EGL_NONE>(list, visit);
}

[[noreturn]] inline void fail_attribute(EGLAttrib name) {
  fail(EGL_BAD_ATTRIBUTE, "{:#x} is not an attribute that this call takes", name);
}

[[noreturn]] inline void fail_value(EGLAttrib name, EGLAttrib value, EGLint code = EGL_BAD_ATTRIBUTE) {
  fail(code, "{:#x} is not a value that attribute {:#x} may have", value, name);
}

// For an attribute with two legal values: whether it has the second.
inline bool parse_choice(EGLAttrib name, EGLAttrib value, EGLAttrib off = EGL_FALSE, EGLAttrib on = EGL_TRUE) {
  if (value != off && value != on) fail_value(name, value);
  return value == on;
}

template <class Value>
void require_no_attributes(const Value* list) {
  for_each_attribute(list, [](Value name, Value) { fail_attribute(name); });
}

}  // namespace tessera::platform::egl
