#pragma once

#include <cstdint>
#include <optional>

#include "gl/types.h"

namespace tessera::gl {

// How a command's integers reach the shader. `wide` is for the commands that take and keep 64-bit values.
enum class Ints : uint8_t { to_float, normalized, kept, wide };
constexpr Ints normalized_if(GLboolean normalized) { return normalized ? Ints::normalized : Ints::to_float; }

// The vertex array that a command acts on: the one of this name, or else the bound one.
using ArrayName = std::optional<GLuint>;

// What glVertexAttribPointer and the legacy gl*Pointer commands have in common. `index` is valid; the rest is checked.
void specify_array(Context& context, uint32_t index, GLint size, GLenum type, Ints ints, GLsizei stride,
                   const void* pointer);

}  // namespace tessera::gl
