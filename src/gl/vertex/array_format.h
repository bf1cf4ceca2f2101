#pragma once

#include <cstdint>
#include <optional>

#include "gl/types.h"
#include "kernels/vertex_format.h"

namespace tessera::gl {

using Conversion = kernels::VertexConversion;
constexpr Conversion normalized_if(GLboolean normalized) {
  return normalized ? Conversion::normalized : Conversion::to_float;
}

// The vertex array that a command acts on: the one of this name, or else the bound one.
using ArrayName = std::optional<GLuint>;

// What glVertexAttribPointer and the legacy gl*Pointer commands have in common. `index` is valid; the rest is checked.
void specify_array(Context& context, uint32_t index, GLint size, GLenum type, Conversion conversion, GLsizei stride,
                   const void* pointer);

}  // namespace tessera::gl
