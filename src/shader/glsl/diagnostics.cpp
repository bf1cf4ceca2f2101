#include "shader/glsl/diagnostics.h"

namespace tessera::shader::glsl {

void throw_error(const Location& location, fmt::string_view format, fmt::format_args arguments) {
  throw Error{location, fmt::vformat(format, arguments)};
}

void report(std::string& log, const Location& location, std::string_view severity, std::string_view message) {
  log += fmt::format("{}:{}({}): {}: {}\n", location.source, location.line, location.column, severity, message);
}

void NestingGuard::refuse(const Location& location, uint32_t limit) {
  fail(location, "this is nested more deeply than the limit of {} levels", limit);
}

}  // namespace tessera::shader::glsl
