#pragma once

#include "gl/types.h"
#include "shader/type.h"

namespace tessera::gl {

// The constant by which queries name a GLSL type: GL_FLOAT_VEC3 for vec3.
GLenum type_enum(shader::BasicType type);

}  // namespace tessera::gl
