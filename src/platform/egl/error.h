#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/core.h>

#include <string>
#include <utility>

namespace tessera::platform::egl {

// Thrown by fail(), and caught by the entry point, which records it and returns its type's failure value.
struct Error {
  EGLint code;
  std::string message;
};

template <class... Arguments>
[[noreturn]] void fail(EGLint code, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error{code, fmt::format(format, std::forward<Arguments>(arguments)...)};
}

// The place for a call's result, which must not be null.
template <class T>
T& output(T* pointer, const char* parameter) {
  if (!pointer) fail(EGL_BAD_PARAMETER, "{} is null", parameter);
  return *pointer;
}

// An Error in a form that needs no destructor.
struct ErrorReport {
  void set(EGLint new_code, const char* text);

  EGLint code;
  char message[512];
};

// Clears the calling thread's error.
void begin_call();
// Names the object that the call works on, for the debug callback.
void note_object(EGLLabelKHR label);
// Sets the thread's error, and sends the message to the debug callback and, under TESSERA_DEBUG, to standard error.
void report_error(const char* command, EGLint code, const char* message);

EGLint peek_error();
EGLint get_error();  // Also clears it.
void set_thread_label(EGLLabelKHR label);

// EGL_KHR_debug.
EGLint debug_message_control(EGLDEBUGPROCKHR callback, const EGLAttrib* attributes);
EGLBoolean query_debug(EGLint attribute, EGLAttrib* value);

}  // namespace tessera::platform::egl
