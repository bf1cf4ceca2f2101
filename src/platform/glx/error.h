#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <utility>

// Last, as they define macros with common names.
#include <GL/glx.h>
#include <X11/Xmd.h>
// This one needs those.
#include <GL/glxproto.h>

namespace tessera::platform::glx {

struct ErrorCode {
  uint8_t value;
  bool is_glx_error = false;
};
constexpr ErrorCode bad_value{BadValue};
constexpr ErrorCode bad_window{BadWindow};
constexpr ErrorCode bad_pixmap{BadPixmap};
constexpr ErrorCode bad_font{BadFont};
constexpr ErrorCode bad_match{BadMatch};
constexpr ErrorCode bad_access{BadAccess};
constexpr ErrorCode bad_alloc{BadAlloc};

constexpr ErrorCode glx_error(uint8_t value) { return {.value = value, .is_glx_error = true}; }
constexpr ErrorCode bad_context = glx_error(GLXBadContext);
constexpr ErrorCode bad_context_state = glx_error(GLXBadContextState);
constexpr ErrorCode bad_drawable = glx_error(GLXBadDrawable);
constexpr ErrorCode bad_glx_pixmap = glx_error(GLXBadPixmap);
constexpr ErrorCode bad_config = glx_error(GLXBadFBConfig);
constexpr ErrorCode bad_pbuffer = glx_error(GLXBadPbuffer);
constexpr ErrorCode bad_glx_window = glx_error(GLXBadWindow);
constexpr ErrorCode bad_profile = glx_error(GLXBadProfileARB);

// Thrown by fail(), and caught by the entry point, which raises it as an X error and returns zero.
struct Error {
  ErrorCode code;
  std::string message;
};

template <class... Arguments>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error{code, fmt::format(format, std::forward<Arguments>(arguments)...)};
}

}  // namespace tessera::platform::glx
