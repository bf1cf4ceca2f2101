#pragma once

#include <cstdint>

#include "gl/types.h"

namespace tessera::gl {

// How a command's integers reach the shader.
enum class Ints : uint8_t { to_float, normalized, kept };
constexpr Ints normalized_if(GLboolean normalized) { return normalized ? Ints::normalized : Ints::to_float; }

// What glVertexAttribPointer and the legacy gl*Pointer commands have in common. `index` is valid; the rest is checked.
void specify_array(Context& context, uint32_t index, GLint size, GLenum type, Ints ints, GLsizei stride,
                   const void* pointer);

}  // namespace tessera::gl
