#pragma once

#include "gl/values.h"

// The commands that give a program an executable: GL 4.6 core, 7.3 and 7.5.
namespace tessera::gl {

void link_program(Context& context, GLuint name);
// GL: CreateShaderProgramv
GLuint create_shader_program(Context& context, GLenum type, GLsizei count, const GLchar* const* strings);
void get_program_binary(Context& context, GLuint name, GLsizei buffer_size, GLsizei* length, GLenum* format,
                        void* binary);
void program_binary(Context& context, GLuint name, GLenum format, const void* binary, GLsizei length);

}  // namespace tessera::gl
