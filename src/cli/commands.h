#pragma once

#include <string>

namespace tessera::cli {

// All of these throw std::runtime_error with a sentence for the user.

// Prints the shell commands that select the driver.
void print_environment();

// Replaces this process. Returns the shell's exit status for a program that cannot be started.
int run_program(char** arguments);

void print_info();

struct DemoOptions {
  std::string output = "tessera-demo.png";
  std::string size = "1280x720";
  int frames = 8;
};
void render_demo(const DemoOptions& options);

// Prints what the disk cache holds, after emptying it if asked. Returns the exit status.
int show_cache(bool clears);

}  // namespace tessera::cli
