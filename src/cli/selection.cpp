#include "cli/selection.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <stdexcept>

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& reason) { throw std::runtime_error("cannot load the driver: " + reason); }

void require_loadable(const fs::path& root) {
  if (const size_t at = root.native().find_first_of(":;"); at != std::string::npos) {
    refuse(fmt::format("the loader would split {} at its '{}'", root.native(), root.native()[at]));
  }
  const fs::path manifest = root / TESSERA_MANIFEST;
  if (access(manifest.c_str(), R_OK) != 0) refuse(fmt::format("{}: {}", manifest.native(), std::strerror(errno)));
  for (const char* front : {"lib/libEGL_tessera.so.0", "lib/libGLX_tessera.so.0"}) {
    if (!dlopen((root / front).c_str(), RTLD_NOW)) refuse(dlerror());
  }
}

// A list of the loader's, with our entries first. Selecting again does not repeat them.
Variable with_first(const char* name, const std::vector<std::string>& ours) {
  std::string list;
  for (const std::string& entry : ours) list += entry + ":";
  const char* inherited = std::getenv(name);
  std::istringstream entries(inherited ? inherited : "");
  for (std::string entry; std::getline(entries, entry, ':');) {
    if (std::ranges::count(ours, entry) == 0) list += entry + ":";
  }
  list.pop_back();
  return {name, list};
}

// The programs of a conda environment look in its own lib/ before LD_LIBRARY_PATH.
bool conda_has_osmesa() {
  const char* prefix = std::getenv("CONDA_PREFIX");
  return prefix && access((fs::path(prefix) / "lib/libOSMesa.so.8").c_str(), F_OK) == 0;
}

}  // namespace

fs::path installation_root() { return fs::canonical("/proc/self/exe").parent_path().parent_path(); }

std::vector<Variable> selecting_variables() {
  const fs::path root = installation_root();
  require_loadable(root);
  std::vector<std::string> folders = {root / "lib"};                          // GLX and OSMesa have no manifest.
  if (fs::exists(root / "lib/glvnd")) folders.push_back(root / "lib/glvnd");  // Only the packages have it.
  std::vector<Variable> variables = {{"__EGL_VENDOR_LIBRARY_FILENAMES", root / TESSERA_MANIFEST},
                                     {"__GLX_VENDOR_LIBRARY_NAME", "tessera"},
                                     with_first("LD_LIBRARY_PATH", folders)};
  if (conda_has_osmesa()) variables.push_back(with_first("LD_PRELOAD", {"libOSMesa_tessera.so"}));
  return variables;
}

void select_driver() {
  for (const auto& [name, value] : selecting_variables()) setenv(name, value.c_str(), /*overwrite=*/1);
}

}  // namespace tessera::cli
