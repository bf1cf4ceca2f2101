#pragma once

#include "gl/values.h"

// GL 4.6 core, 7.1 and 7.14.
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
void get_shader_precision_format(Context& context, GLenum type, GLenum precision, GLint* range, GLint* bits);
void release_shader_compiler(Context& context);
// GL: MaxShaderCompilerThreadsKHR
void max_shader_compiler_threads(Context& context, GLuint count);

}  // namespace tessera::gl
