#include "platform/egl/error.h"

#include <atomic>
#include <cstdio>
#include <utility>

#include "base/problems.h"
#include "platform/egl/attributes.h"

namespace tessera::platform::egl {
namespace {

struct ThreadState {
  EGLint error = EGL_SUCCESS;
  EGLLabelKHR label = nullptr;
  EGLLabelKHR object_label = nullptr;
};
thread_local ThreadState thread_state;

constexpr bool is_message_type(EGLAttrib type) {
  return type >= EGL_DEBUG_MSG_CRITICAL_KHR && type <= EGL_DEBUG_MSG_INFO_KHR;
}
constexpr unsigned type_bit(EGLAttrib type) { return 1u << (type - EGL_DEBUG_MSG_CRITICAL_KHR); }

constexpr unsigned default_types = type_bit(EGL_DEBUG_MSG_CRITICAL_KHR) | type_bit(EGL_DEBUG_MSG_ERROR_KHR);
std::atomic<unsigned> enabled_types{default_types};
std::atomic<EGLDEBUGPROCKHR> debug_callback{nullptr};

}  // namespace

void ErrorReport::set(EGLint new_code, const char* text) {
  code = new_code;
  std::snprintf(message, sizeof message, "%s", text);
}

void begin_call() {
  thread_state.error = EGL_SUCCESS;
  thread_state.object_label = nullptr;
}

void note_object(EGLLabelKHR label) { thread_state.object_label = label; }

void report_error(const char* command, EGLint code, const char* message) {
  if (reports_problems()) {
    char line[512];  // Not a string: the error may be that memory has run out.
    std::snprintf(line, sizeof line, "%s: %s (EGL error %#x)", command, message, code);
    report_problem(command, line);
  }
  const EGLint type = code == EGL_BAD_ALLOC ? EGL_DEBUG_MSG_CRITICAL_KHR : EGL_DEBUG_MSG_ERROR_KHR;
  const EGLDEBUGPROCKHR callback = debug_callback;
  if (callback && (enabled_types & type_bit(type))) {
    thread_state.error = code;  // The callback may throw, or make calls that clear this.
    callback(code, command, type, thread_state.label, thread_state.object_label, message);
  }
  thread_state.error = code;
}

EGLint peek_error() { return thread_state.error; }
EGLint get_error() { return std::exchange(thread_state.error, EGL_SUCCESS); }

void set_thread_label(EGLLabelKHR label) { thread_state.label = label; }

EGLint debug_message_control(EGLDEBUGPROCKHR callback, const EGLAttrib* attributes) {
  unsigned types = enabled_types;
  for_each_attribute(attributes, [&](EGLAttrib type, EGLAttrib enabled) {
    if (!is_message_type(type)) fail_attribute(type);
    types = enabled ? types | type_bit(type) : types & ~type_bit(type);
  });
  enabled_types = callback ? types : default_types;
  debug_callback = callback;
  return EGL_SUCCESS;
}

EGLBoolean query_debug(EGLint attribute, EGLAttrib* value) {
  if (attribute == EGL_DEBUG_CALLBACK_KHR) {
    output(value, "value") = reinterpret_cast<EGLAttrib>(debug_callback.load());
  } else if (is_message_type(attribute)) {
    output(value, "value") = (enabled_types & type_bit(attribute)) != 0;
  } else {
    fail_attribute(attribute);
  }
  return EGL_TRUE;
}

}  // namespace tessera::platform::egl
