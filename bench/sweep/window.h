#pragma once

#include <memory>

#include "cli/kit/headless_context.h"
#include "cli/kit/picture.h"

namespace tessera::sweep {

using kit::Profile;
using kit::Size;

// A context of OpenGL 4.3 or OpenGL ES 3.2, with a default framebuffer of RGBA8, 24 bits of depth and 8 of stencil.
class Window {
 public:
  virtual ~Window() = default;

  virtual void make_current() = 0;
  virtual void release() = 0;
  // Returns once the picture is where the interface delivers it.
  virtual void present() = 0;
};

// Each file of interfaces/ defines this. The window is not yet current. Throws std::runtime_error.
std::unique_ptr<Window> open_window(Profile profile, Size size);

}  // namespace tessera::sweep
