// The trials that only load files.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <vector>

#include "cli/info/library.h"
#include "cli/info/trials.h"
#include "cli/selection.h"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

struct Need {
  const char* name;  // With a slash, a file of our own tree.
  const char* needed_for;
  const char* package;  // Debian's.
  bool is_essential = false;
};

constexpr Need needs[] = {
    {"libEGL.so.1", "programs that use EGL", "libegl1", true},
    {"libOpenGL.so.0", "programs that link to it, such as tessera demo", "libopengl0", true},
    {"libGL.so.1", "programs that use GLX, and many that use EGL", "libgl1"},
    {"libGLESv2.so.2", "programs for OpenGL ES that link to it", "libgles2"},
    {"libX11.so.6", "X11 windows", "libx11-6"},
    {"libX11-xcb.so.1", "X11 windows", "libx11-xcb1"},
    {"libxcb.so.1", "X11 windows", "libxcb1"},
    {"libxcb-shm.so.0", "fast X11 windows", "libxcb-shm0"},
    {"libwayland-client.so.0", "Wayland windows", "libwayland-client0"},
    {TESSERA_ASTCENC_SONAME, "ASTC textures", "libastcenc3d"},
    {"libexec/tessera/spirv-validator.so", "SPIR-V shaders", "tessera", true},
};

std::vector<fs::path> split_paths(const char* list) {
  std::vector<fs::path> paths;
  std::istringstream parts(list);
  for (std::string part; std::getline(parts, part, ':');) {
    if (!part.empty()) paths.emplace_back(part);
  }
  return paths;
}

std::vector<fs::path> manifests_in(const char* folders) {
  std::vector<fs::path> manifests;
  for (const fs::path& folder : split_paths(folders)) {
    const auto earlier = std::ssize(manifests);
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
      if (entry.path().extension() == ".json") manifests.push_back(entry.path());
    }
    std::sort(manifests.begin() + earlier, manifests.end());
  }
  return manifests;
}

// A name with no slash is for the loader to find, and a relative path starts at the manifest, or what it links to.
std::string library_named_in(const fs::path& manifest) {
  std::ifstream file(manifest);
  if (!file) throw std::runtime_error(std::strerror(errno));
  try {
    const auto library = Json::parse(file).at("ICD").at("library_path").get<std::string>();
    return library.find('/') == std::string::npos ? library
                                                  : (fs::canonical(manifest).parent_path() / library).native();
  } catch (const Json::exception&) {
    throw std::runtime_error("it is not a JSON file with an ICD.library_path");
  }
}

Json try_manifest(const fs::path& manifest) {
  Json driver = {{"manifest", manifest.native()}};
  try {
    const Library library(library_named_in(manifest));
    library.find("__egl_Main");
    driver["library"] = fs::weakly_canonical(library.path()).native();
  } catch (const std::runtime_error& error) {
    driver["error"] = error.what();
  }
  return driver;
}

}  // namespace

Json try_manifests() {
  const char* files = std::getenv("__EGL_VENDOR_LIBRARY_FILENAMES");
  const char* chosen_folders = std::getenv("__EGL_VENDOR_LIBRARY_DIRS");
  const char* folders = chosen_folders ? chosen_folders : "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d";
  Json drivers = Json::array();
  for (const fs::path& manifest : files ? split_paths(files) : manifests_in(folders)) {
    drivers.push_back(try_manifest(manifest));
  }
  const std::string searched = files            ? "__EGL_VENDOR_LIBRARY_FILENAMES"
                               : chosen_folders ? fmt::format("__EGL_VENDOR_LIBRARY_DIRS={}", folders)
                                                : folders;
  return {{"searched", searched}, {"drivers", drivers}};
}

Json try_libraries() {
  Json libraries = Json::array();
  for (const Need& need : needs) {
    Json library = {{"name", need.name},
                    {"needed_for", need.needed_for},
                    {"package", need.package},
                    {"is_essential", need.is_essential}};
    try {
      const bool is_ours = std::strchr(need.name, '/') != nullptr;
      library["path"] = Library(is_ours ? (installation_root() / need.name).native() : need.name).path();
    } catch (const std::runtime_error& error) {
      library["error"] = error.what();
    }
    libraries.push_back(library);
  }
  return {{"libraries", libraries}};
}

}  // namespace tessera::cli
