#pragma once

#include <string>

namespace tessera::bench {

struct RunOptions {
  std::string scene;
  std::string size;  // Empty for the scene's own.
  float detail = 1;
  double warm_up_seconds = 1;
  int frames = 20;
  bool paced = false;  // Each line of standard input asks for a round of that many frames.
  std::string png;
};

// These print lines of a word and its value, and throw std::runtime_error.
void list_scenes();
void run_scene(const RunOptions& options);
void time_start_up(int programs, const std::string& png);
void time_compile(int lines);
void compare_pictures(const std::string& first_path, const std::string& second_path);

}  // namespace tessera::bench
