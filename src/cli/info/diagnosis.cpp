#include "cli/info/diagnosis.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <vector>

#include "base/disk_cache.h"
#include "base/settings.h"
#include "base/usable_cores.h"
#include "base/variables.h"
#include "cli/selection.h"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;
using Problems = std::vector<std::string>;

std::string why_for_egl(const Json& manifests) {
  const std::string searched = manifests.value("searched", "its folders");
  if (manifests.value("drivers", Json::array()).empty()) return fmt::format("libglvnd finds no driver in {}", searched);
  return fmt::format("libglvnd takes the first of the drivers in {} that accepts the display", searched);
}

std::string why_for_glx(const Json& result) {
  for (const char* variable : {"__GLX_FORCE_VENDOR_LIBRARY_0", "__GLX_VENDOR_LIBRARY_NAME"}) {
    const char* name = std::getenv(variable);
    if (!name) continue;
    const bool is_passed_over = std::strcmp(name, "tessera") == 0 && result.value("driver", "Tessera") != "Tessera";
    return fmt::format("{} names libGLX_{}.so.0{}", variable, name,
                       is_passed_over ? ", but the loader does not find that, so libglvnd falls back" : "");
  }
  return "__GLX_VENDOR_LIBRARY_NAME is not set, so the X server names the driver";
}

Json current_drivers() {
  const Json manifests = run_probe("manifests");
  Json drivers = {{"egl", run_probe("egl")},
                  {"egl_device", run_probe("egl-device")},
                  {"glx", run_probe("glx")},
                  {"osmesa", run_probe("osmesa")}};
  drivers["egl"]["why"] = why_for_egl(manifests);
  drivers["egl"]["manifests"] = manifests.value("drivers", Json::array());
  drivers["egl_device"]["why"] = "devices come in the order of those drivers, and headless programs take the first";
  drivers["glx"]["why"] = why_for_glx(drivers["glx"]);
  drivers["osmesa"]["why"] = "a program gets the first libOSMesa.so.8 on the loader's path";
  return drivers;
}

Json examine_cpu(Problems& problems) {
  const std::optional<uint32_t> quota = cpu_quota();
  if (settings().threads > usable_cores()) {
    problems.push_back(fmt::format("TESSERA_THREADS={} is more threads than this process has cores ({}), which is slow",
                                   settings().threads, usable_cores()));
  }
#ifdef __x86_64__
  if (best_isa() == Isa::baseline) problems.emplace_back("this CPU lacks AVX2, so drawing is slow");
#endif
  return {{"instruction_set", isa_name(settings().isa)},
          {"threads", settings().threads},
          {"cores", sysconf(_SC_NPROCESSORS_ONLN)},
          {"affinity", allowed_cores()},
          {"quota", quota ? Json(*quota) : Json()}};
}

// The driver makes the folder, and those above it, when it first needs them.
std::optional<std::string> why_not_writable(fs::path folder) {
  while (access(folder.c_str(), F_OK) != 0 && errno == ENOENT) folder = folder.parent_path();
  if (access((folder / ".").c_str(), W_OK) == 0) return std::nullopt;
  return fmt::format("{}: {}", folder.native(), std::strerror(errno));
}

Json examine_cache(Problems& problems) {
  const char* folder = settings().cache_folder;
  const uint64_t limit = uint64_t{settings().cache_megabytes} << 20;
  const DiskCache::Usage usage = folder ? DiskCache(folder, limit).usage() : DiskCache::Usage{};
  const std::optional<std::string> obstacle =
      folder ? why_not_writable(folder) : "neither XDG_CACHE_HOME nor HOME is an absolute path";
  if (obstacle && limit != 0) {
    problems.push_back(
        fmt::format("compiled shaders cannot be cached ({}), so every run compiles them again; set "
                    "XDG_CACHE_HOME to a folder that you can write",
                    *obstacle));
  }
  return {{"folder", folder ? Json(folder) : Json()},
          {"is_writable", !obstacle},
          {"kernels", usage.files},
          {"bytes", usage.bytes},
          {"limit_bytes", limit}};
}

Json examine_libraries(Problems& problems) {
  Json libraries = run_probe("libraries").value("libraries", Json::array());
  for (const Json& library : libraries) {
    if (!library.contains("error") || library["is_essential"] == false) continue;
    problems.push_back(fmt::format("{} is needed for {}, and does not load; install the package {} ({})",
                                   library.value("name", ""), library.value("needed_for", ""),
                                   library.value("package", ""), library.value("error", "")));
  }
  return libraries;
}

Json examine_tessera(Problems& problems) {
  Json tessera = run_probe("tessera");
  if (tessera.contains("error")) problems.push_back("Tessera does not work through EGL: " + tessera.value("error", ""));
  const Json compiler = run_probe("compiler");
  tessera["compiles"] = !compiler.contains("error");
  if (compiler.contains("error")) problems.push_back(compiler.value("error", ""));
  return tessera;
}

}  // namespace

Json diagnose() {
  Problems problems = find_bad_variables();
  hand_down_warnings();
  Json report = {{"version", TESSERA_VERSION}, {"root", installation_root().native()}};
  report["cpu"] = examine_cpu(problems);
  report["cache"] = examine_cache(problems);
  // The probes are not the user's program.
  for (const Setting setting : {Setting::debug, Setting::trace, Setting::capture, Setting::dump_kernels}) {
    unsetenv(variables[setting].name);
  }
  report["current"] = current_drivers();
  try {
    select_driver();
    report["tessera"] = examine_tessera(problems);
  } catch (const std::runtime_error& error) {
    report["tessera"] = {{"error", error.what()}};
    problems.emplace_back(error.what());
  }
  report["libraries"] = examine_libraries(problems);
  report["problems"] = problems;
  return report;
}

}  // namespace tessera::cli
