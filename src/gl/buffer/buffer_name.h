#pragma once

#include <cstdint>

#include "gl/types.h"

namespace tessera::gl {

// How a command says which buffer it acts on.
struct BufferName {
  enum class Kind : uint8_t {
    bound_to,     // A target.
    existing,     // OpenGL's direct state access.
    made_at_use,  // EXT_direct_state_access, which takes any name that glBindBuffer would.
  };
  Kind kind;
  GLuint value;
};

constexpr BufferName buffer_at(GLenum target) { return {BufferName::Kind::bound_to, target}; }
constexpr BufferName buffer_named(GLuint name) { return {BufferName::Kind::existing, name}; }
constexpr BufferName any_buffer_named(GLuint name) { return {BufferName::Kind::made_at_use, name}; }

}  // namespace tessera::gl
