#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "cli/commands.h"

namespace tessera::cli {

int run_program(char** arguments) {
  execvp(arguments[0], arguments);
  const int error = errno;
  fmt::print(stderr, "tessera: cannot run {}: {}\n", arguments[0], std::strerror(error));
  return error == ENOENT ? 127 : 126;
}

}  // namespace tessera::cli
