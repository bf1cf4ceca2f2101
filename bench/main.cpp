// tessera-bench: scenes in plain EGL and OpenGL, on whichever driver libglvnd picks.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "bench/commands.h"

int main(int argc, char** argv) {
  using namespace tessera::bench;
  CLI::App app("Draws and times scenes on the current OpenGL driver. scripts/bench races two drivers with it.");
  app.require_subcommand(1);
  app.add_subcommand("list", "List the scenes")->callback(list_scenes);

  RunOptions options;
  CLI::App* run = app.add_subcommand("run", "Time one scene")->callback([&] { run_scene(options); });
  run->option_defaults()->always_capture_default();
  run->add_option("scene", options.scene)->required();
  run->add_option("--size", options.size, "WIDTHxHEIGHT, in place of the scene's own");
  run->add_option("--detail", options.detail, "Scales the number of objects and texels")->check(CLI::Range(0.0, 4.0));
  run->add_option("--warm-up", options.warm_up_seconds, "Seconds of untimed frames")->check(CLI::NonNegativeNumber);
  run->add_option("--frames", options.frames, "Frames to time")->check(CLI::PositiveNumber);
  run->add_flag("--paced", options.paced, "Time a round for each frame count on standard input");
  run->add_option("--png", options.png, "Save a frame, always the same one");

  int programs = 20;
  CLI::App* start = app.add_subcommand("start", "Time the first small frame, and then new programs");
  start->callback([&] { time_start_up(programs, options.png); });
  start->add_option("--programs", programs, "After the first")->capture_default_str()->check(CLI::NonNegativeNumber);
  start->add_option("--png", options.png, "Save the last frame");

  int lines = 0;
  CLI::App* compile = app.add_subcommand("compile", "Time compiling and linking a long shader");
  compile->callback([&] { time_compile(lines); })->add_option("lines", lines)->required()->check(CLI::PositiveNumber);

  std::string first, second;
  CLI::App* compare = app.add_subcommand("compare", "Measure how far two PNG files differ");
  compare->callback([&] { compare_pictures(first, second); });
  compare->add_option("first", first)->required();
  compare->add_option("second", second)->required();

  try {
    CLI11_PARSE(app, argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tessera-bench: %s\n", error.what());
    return 1;
  }
}
