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

// GLX and OSMesa have no manifest, only this path. Our folders go first, or another libOSMesa would win, and selecting
// again does not repeat them. Only the packages have lib/glvnd.
std::string library_path(const fs::path& root) {
  const std::string ours[] = {root / "lib", root / "lib/glvnd"};
  std::string path = fs::exists(ours[1]) ? ours[0] + ":" + ours[1] : ours[0];
  const char* inherited = std::getenv("LD_LIBRARY_PATH");
  std::istringstream folders(inherited ? inherited : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (std::ranges::count(ours, folder) == 0) path.append(":").append(folder);
  }
  return path;
}

}  // namespace

fs::path installation_root() { return fs::canonical("/proc/self/exe").parent_path().parent_path(); }

std::vector<Variable> selecting_variables() {
  const fs::path root = installation_root();
  require_loadable(root);
  return {{"__EGL_VENDOR_LIBRARY_FILENAMES", root / TESSERA_MANIFEST},
          {"__GLX_VENDOR_LIBRARY_NAME", "tessera"},
          {"LD_LIBRARY_PATH", library_path(root)}};
}

void select_driver() {
  for (const auto& [name, value] : selecting_variables()) setenv(name, value.c_str(), /*overwrite=*/1);
}

}  // namespace tessera::cli
