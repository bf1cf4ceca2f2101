#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <stdexcept>

#include "cli/commands.h"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

// libglvnd would skip a library that does not load, and say nothing.
void require_loadable(const fs::path& library) {
  if (!dlopen(library.c_str(), RTLD_NOW))
    throw std::runtime_error(fmt::format("cannot load the driver: {}", dlerror()));
}

void set_variable(const char* name, const std::string& value) { setenv(name, value.c_str(), /*overwrite=*/1); }

void select_egl_vendor(const fs::path& root) {
  const fs::path manifest = root / TESSERA_MANIFEST;
  if (access(manifest.c_str(), R_OK) != 0) {
    throw std::runtime_error(fmt::format("cannot load the driver: {}: {}", manifest.string(), std::strerror(errno)));
  }
  require_loadable(root / "lib/libEGL_tessera.so.0");
  set_variable("__EGL_VENDOR_LIBRARY_FILENAMES", manifest);
}

// GLX has no manifest: a vendor is a name, and a library on the loader's path.
void select_glx_vendor(const fs::path& root) {
  const std::string libraries = root / "lib";
  require_loadable(root / "lib/libGLX_tessera.so.0");
  const char* others = std::getenv("LD_LIBRARY_PATH");
  set_variable("LD_LIBRARY_PATH", others && *others ? fmt::format("{}:{}", others, libraries) : libraries);
  set_variable("__GLX_VENDOR_LIBRARY_NAME", "tessera");
}

}  // namespace

void select_driver() {
  const fs::path root = fs::canonical("/proc/self/exe").parent_path().parent_path();
  if (root.string().find(':') != std::string::npos) {
    throw std::runtime_error(
        fmt::format("cannot load the driver: the loader would split {} at its ':'", root.string()));
  }
  select_egl_vendor(root);
  select_glx_vendor(root);
}

int run_program(char** arguments) {
  execvp(arguments[0], arguments);
  const int error = errno;
  fmt::print(stderr, "tessera: cannot run {}: {}\n", arguments[0], std::strerror(error));
  return error == ENOENT ? 127 : 126;
}

}  // namespace tessera::cli
