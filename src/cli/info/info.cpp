#include <fmt/core.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/info/diagnosis.h"

namespace tessera::cli {
namespace {

std::string text_at(const Json& object, const char* key) {
  const Json& value = object.at(key);
  return value.is_string() ? value.get<std::string>() : value.dump();
}

void print_row(const char* title, const std::string& value) { fmt::print("{:<17}{}\n", title, printable(value)); }

void print_list(const char* title, const Json& lines) {
  fmt::print("\n{}\n", title);
  for (const Json& line : lines) fmt::print("  {}\n", printable(line.get<std::string>()));
}

void print_tessera(const Json& tessera) {
  print_row("Vendor:", text_at(tessera, "vendor"));
  print_row("Renderer:", text_at(tessera, "renderer"));
  print_row("OpenGL:", text_at(tessera, "opengl"));
  print_row("GLSL:", text_at(tessera, "glsl"));
  print_row("OpenGL ES:", text_at(tessera, "opengl_es"));
  print_row("EGL:", text_at(tessera, "egl"));
  print_list("EGL extensions:", tessera["egl_extensions"]);
  print_list("OpenGL extensions:", tessera["opengl_extensions"]);
  fmt::print("\n");
}

std::string describe_cache(const Json& cache) {
  if (cache["limit_bytes"] == 0) return "switched off by TESSERA_CACHE_SIZE=0";
  if (cache["folder"].is_null()) return "none";
  const auto megabytes = [&](const char* key) { return cache[key].get<double>() / (1 << 20); };
  return fmt::format("{}: {} kernels, {:.1f} of {} MiB{}", text_at(cache, "folder"), text_at(cache, "kernels"),
                     megabytes("bytes"), megabytes("limit_bytes"), cache["is_writable"] == true ? "" : ", read-only");
}

void print_machine(const Json& report) {
  const Json& cpu = report["cpu"];
  print_row("Installed in:", text_at(report, "root"));
  print_row("Instruction set:", text_at(cpu, "instruction_set"));
  print_row("Threads:", text_at(cpu, "threads"));
  print_row("Cores:",
            fmt::format("{}, of which the affinity allows {}", text_at(cpu, "cores"), text_at(cpu, "affinity")));
  print_row("CPU quota:", cpu["quota"].is_null() ? "none" : text_at(cpu, "quota") + " (whole cores)");
  print_row("Compiler:", report["tessera"].value("compiles", false) ? "works" : "does not work");
  print_row("Cache:", describe_cache(report["cache"]));
}

void print_driver(const char* title, const Json& result) {
  print_row(title, result.contains("error") ? "none: " + text_at(result, "error")
                                            : text_at(result, "driver") + ", through " + text_at(result, "library"));
  print_row("", text_at(result, "why"));
  for (const Json& driver : result.value("manifests", Json::array())) {
    const bool loads = !driver.contains("error");
    print_row("", fmt::format("- {}: {}", text_at(driver, "manifest"),
                              loads ? text_at(driver, "library") : "skipped: " + text_at(driver, "error")));
  }
}

void print_current_drivers(const Json& current) {
  fmt::print("\nA program that is started here without tessera run gets:\n");
  print_driver("  EGL display:", current["egl"]);
  print_driver("  EGL device:", current["egl_device"]);
  print_driver("  GLX:", current["glx"]);
  print_driver("  OSMesa:", current["osmesa"]);
  if (std::getenv("CONDA_PREFIX")) {
    fmt::print("  A conda program may bring its own libglvnd, which also looks in $CONDA_PREFIX/etc/glvnd.\n");
  }
}

void print_missing_libraries(const Json& libraries) {
  Json lines = Json::array();
  for (const Json& library : libraries) {
    if (!library.contains("error")) continue;
    lines.push_back(fmt::format("{} (package {}), for {}", text_at(library, "name"), text_at(library, "package"),
                                text_at(library, "needed_for")));
  }
  print_list(lines.empty() ? "Missing libraries: none" : "Missing libraries:", lines);
}

}  // namespace

// What needs attention comes last, where a terminal shows it.
int print_info(bool as_json) {
  const Json report = diagnose();
  const bool works = !report["tessera"].contains("error");
  if (as_json) {
    fmt::print("{}\n", to_text(report, 2));
  } else {
    if (works) print_tessera(report["tessera"]);
    print_machine(report);
    print_current_drivers(report["current"]);
    print_missing_libraries(report["libraries"]);
    print_list(report["problems"].empty() ? "Problems: none" : "Problems:", report["problems"]);
  }
  return works ? 0 : 1;
}

}  // namespace tessera::cli
