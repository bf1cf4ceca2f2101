#pragma once

#include <cstddef>
#include <string>

#include "gl/types.h"

namespace tessera::gl {

inline constexpr size_t max_debug_message_length = 4096;  // With its terminator.

struct DebugMessageKind {
  GLenum source;
  GLenum type;
  GLuint id;
  GLenum severity;
};

struct DebugMessage {
  DebugMessageKind kind;
  std::string text;
};

}  // namespace tessera::gl
