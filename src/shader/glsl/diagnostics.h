#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "shader/source_limits.h"

namespace tessera::shader::glsl {

// A place in the source, as #line numbered it.
struct Location {
  uint32_t source = 0;
  uint32_t line = 0;
  uint32_t column = 0;  // From 1; 0 for what has no place, such as a conflict between shaders.
};

// The first error ends a compile or link: later ones are mostly its echoes.
struct Error {
  Location location;
  std::string cause;
};

[[noreturn]] void throw_error(const Location& location, fmt::string_view format, fmt::format_args arguments);

template <class... Arguments>
[[noreturn]] void fail(const Location& location, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw_error(location, format, fmt::make_format_args(arguments...));
}

// Adds the line "0:LINE(COLUMN): SEVERITY: MESSAGE" to an information log.
void report(std::string& log, const Location& location, std::string_view severity, std::string_view message);

// What this front end refuses, beyond source_limits.h.
constexpr uint32_t max_tokens = 1 << 21;             // Written, and separately, made by macros.
constexpr uint32_t max_token_length = 1 << 15;       // Of a name or a number.
constexpr uint32_t max_es_name_length = 1024;        // GLSL ES sets this one.
constexpr uint32_t max_buffer_components = 1 << 26;  // The scalars in any type. The linker limits a storage block.
constexpr uint32_t max_overloads = 1024;             // Of one name.

// Counts one level of a recursion for as long as it lives.
class NestingGuard {
 public:
  NestingGuard(uint32_t& depth, const Location& location, uint32_t limit = max_nesting) : depth_(depth) {
    if (depth_ >= limit) refuse(location, limit);
    ++depth_;
  }
  ~NestingGuard() { --depth_; }
  NestingGuard(const NestingGuard&) = delete;
  NestingGuard& operator=(const NestingGuard&) = delete;

  [[noreturn]] static void refuse(const Location& location, uint32_t limit);

 private:
  uint32_t& depth_;
};

}  // namespace tessera::shader::glsl
