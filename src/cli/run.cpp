#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <stdexcept>

#include "base/log.h"
#include "base/text.h"
#include "base/trace_file.h"
#include "base/variables.h"
#include "cli/commands.h"
#include "cli/selection.h"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

void set(Setting setting, const std::string& value) { setenv(variables[setting].name, value.c_str(), /*overwrite=*/1); }

// Paths are made absolute, since the program's children may have other working directories.
void prepare_capture(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error) throw std::system_error(error, "cannot save frames in " + in_quotes(folder.native()));
  set(Setting::capture, fs::absolute(folder));
}

void prepare_trace(const fs::path& file) {
  if (const std::optional<std::string> failure = trace::start_afresh(file.c_str())) throw std::runtime_error(*failure);
  set(Setting::trace, fs::absolute(file));
}

// Returns the shell's exit status for a program that cannot be started.
int become(const char* const* arguments) {
  warn_of_bad_variables();
  hand_down_warnings();
  execvp(arguments[0], const_cast<char* const*>(arguments));
  const int error = errno;
  log_message(fmt::format("cannot run {}: {}", printable(arguments[0]), std::strerror(error)));
  return error == ENOENT ? 127 : 126;
}

}  // namespace

int run_program(const RunOptions& options, char** arguments) {
  if (!arguments[0]) throw std::runtime_error("run needs a program: tessera run [OPTIONS] PROGRAM [ARGS...]");
  select_driver();
  if (options.debug) set(Setting::debug, "1");
  if (options.stats) set(Setting::stats, "1");
  if (!options.capture.empty()) prepare_capture(options.capture);
  if (!options.trace.empty()) prepare_trace(options.trace);
  return become(arguments);
}

int run_demo(const DemoOptions& options) {
  select_driver();
  const fs::path program = installation_root() / "libexec/tessera/tessera-demo";
  const std::string frames = std::to_string(options.frames);
  const char* const arguments[] = {program.c_str(), options.output.c_str(), options.size.c_str(), frames.c_str(),
                                   nullptr};
  return become(arguments);
}

}  // namespace tessera::cli
