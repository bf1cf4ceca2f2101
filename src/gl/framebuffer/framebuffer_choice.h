#pragma once

#include <optional>

#include "gl/types.h"

namespace tessera::gl {

// The leading arguments by which a command chooses its framebuffer: a name, a binding, or neither for the binding that
// the command implies. EXT_direct_state_access makes the object of a name that has none yet.
struct FramebufferChoice {
  std::optional<GLuint> framebuffer;
  std::optional<GLenum> target;
  bool is_ext = false;
};

struct RenderbufferChoice {
  std::optional<GLuint> renderbuffer;
  std::optional<GLenum> target;
  bool is_ext = false;
};

}  // namespace tessera::gl
