#pragma once

#include "api/gl_test.h"

namespace tessera::test {

inline constexpr ShaderSource passes_vertex_id = {GL_VERTEX_SHADER, "out int id; void main() { id = gl_VertexID; }"};
inline constexpr ShaderSource shades_green = {GL_FRAGMENT_SHADER, "out vec4 c; void main() { c = vec4(0, 1, 0, 1); }"};

}  // namespace tessera::test
