// tessera-bench: scenes in plain EGL and OpenGL 3.3 core, on whichever driver libglvnd picks.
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
