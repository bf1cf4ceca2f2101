#pragma once

#include <memory>

#include "cli/kit/picture.h"
#include "cli/kit/profile.h"

namespace tessera::sweep {

using kit::Profile;
using kit::Size;

constexpr kit::Version version_for(Profile profile) {
  return profile == Profile::es ? kit::Version{3, 2} : kit::Version{4, 3};
}

// A context of that version, with a default framebuffer of RGBA8, 24 bits of depth and 8 of stencil.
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
