#pragma once

#include "gl/values.h"

// GL 4.6 core, 7.2. OpenGL ES has no format of binary shaders.
namespace tessera::gl {

void shader_binary(Context& context, GLsizei count, const GLuint* names, GLenum format, const void* binary,
                   GLsizei length);
void specialize_shader(Context& context, GLuint name, const GLchar* entry_point, GLuint count, const GLuint* ids,
                       const GLuint* values);

}  // namespace tessera::gl
