#pragma once

#include <sys/types.h>

#include <filesystem>
#include <vector>

#include "api/gl_test.h"

namespace tessera::test {

// A headless compositor in a folder of its own, which WAYLAND_DISPLAY names while it lives. It centres a full-screen
// window on black.
class Weston {
 public:
  static constexpr int screen_size = 64;

  Weston();  // Throws if it does not start.
  Weston(const Weston&) = delete;
  Weston& operator=(const Weston&) = delete;
  ~Weston();

  void stop();

  // With the bottom row first, as GL has it.
  std::vector<Rgba8> screenshot() const;

 private:
  pid_t start(std::vector<const char*> command) const;

  std::filesystem::path folder_;
  pid_t process_ = 0;
};

}  // namespace tessera::test
