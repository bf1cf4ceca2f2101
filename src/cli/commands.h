#pragma once

#include <string>

// All of these throw std::runtime_error with a sentence for the user. Those that return a number give the exit status.
namespace tessera::cli {

struct RunOptions {
  bool debug = false;
  bool stats = false;
  std::string trace;
  std::string capture;
};
// Replaces this process, and so returns only for a program that cannot be started.
int run_program(const RunOptions& options, char** arguments);

// For a POSIX shell to evaluate.
void print_environment();

int print_info(bool as_json);

struct DemoOptions {
  std::string output = "tessera-demo.png";
  std::string size = "1280x720";
  int frames = 8;
};
// The demo is a program of its own, since it links to libglvnd.
int run_demo(const DemoOptions& options);

// Prints what the disk cache holds, after emptying it if asked.
int show_cache(bool clears);

}  // namespace tessera::cli
