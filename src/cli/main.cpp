// The tessera command.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "cli/commands.h"
#include "cli/selection.h"

namespace {

using namespace tessera::cli;

// Where the program of "tessera run [--] PROGRAM ARGS..." starts, or argc. From there on, nothing is ours to parse.
int find_program(int argc, char** argv) {
  if (argc < 2 || std::string_view(argv[1]) != "run") return argc;
  int index = 2;
  while (index < argc && argv[index][0] == '-' && std::string_view(argv[index++]) != "--") continue;
  return index;
}

int run_command_line(int argc, char** argv) {
  CLI::App app("Tessera: OpenGL on the CPU", "tessera");
  app.set_version_flag("--version", "Tessera " TESSERA_VERSION);
  app.require_subcommand(1);
  CLI::App* run = app.add_subcommand("run", "tessera run PROGRAM [ARGS...]: run it with Tessera as its only OpenGL");
  bool stats = false;
  run->add_flag("--stats", stats, "When the program ends, print where the time went");
  CLI::App* env = app.add_subcommand("env", "Print the variables that run sets, for eval \"$(tessera env)\"");
  CLI::App* info = app.add_subcommand("info", "Print the driver's versions, instruction set, threads and extensions");
  CLI::App* cache = app.add_subcommand("cache", "Print where compiled shaders are kept, and how much room they take");
  bool clears = false;
  cache->add_flag("--clear", clears, "Remove them first");
  CLI::App* demo = app.add_subcommand("demo", "Render a scene to a PNG file, and print the time");
  DemoOptions options;
  demo->option_defaults()->always_capture_default();
  demo->add_option("-o,--output", options.output, "The PNG file");
  demo->add_option("--size", options.size, "WIDTHxHEIGHT");
  demo->add_option("--frames", options.frames, "Frames to draw; the last is saved")->check(CLI::Range(1, 100000));

  const int program = find_program(argc, argv);
  CLI11_PARSE(app, program, argv);
  if (*run && program == argc) throw std::runtime_error("run needs a program: tessera run PROGRAM [ARGS...]");

  if (*cache) return show_cache(clears);
  select_driver();
  if (stats) setenv("TESSERA_STATS", "1", /*overwrite=*/1);
  if (*run) return run_program(argv + program);
  if (*env) print_environment();
  if (*info) print_info();
  if (*demo) render_demo(options);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run_command_line(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tessera: %s\n", error.what());
    return 1;
  }
}
