#pragma once

#include "gl/values.h"

// GL 3.3 core, 2.11.1 and 6.1.10.
namespace tessera::gl {

GLuint create_shader(Context& context, GLenum type);
void delete_shader(Context& context, GLuint name);
GLboolean is_shader(Context& context, GLuint name);
void shader_source(Context& context, GLuint name, GLsizei count, const GLchar* const* strings, const GLint* lengths);
void compile_shader(Context& context, GLuint name);
// GL: GetShaderiv
void get_shader_parameter(Context& context, GLuint name, GLenum parameter, OutputValues out);
void get_shader_info_log(Context& context, GLuint name, GLsizei buffer_size, GLsizei* length, GLchar* buffer);
void get_shader_source(Context& context, GLuint name, GLsizei buffer_size, GLsizei* length, GLchar* buffer);

}  // namespace tessera::gl
