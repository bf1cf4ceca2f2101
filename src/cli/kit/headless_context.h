#pragma once

#include <string>

#include "cli/kit/profile.h"

namespace tessera::kit {

// A current context of OpenGL 3.3 or OpenGL ES 3.0, or later, on the default EGL display, with no surface.
class HeadlessContext {
 public:
  explicit HeadlessContext(Profile profile = Profile::core);  // Throws std::runtime_error.
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

  std::string egl_string(int name) const;
  std::string gl_string(unsigned name) const;
  // Throws if any GL call has failed.
  void check_errors() const;

 private:
  void* display_;
};

}  // namespace tessera::kit
