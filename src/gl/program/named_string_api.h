#pragma once

#include "gl/values.h"

// The strings that #include reads: GL_ARB_shading_language_include.
namespace tessera::gl {

void named_string_arb(Context& context, GLenum type, GLint name_length, const GLchar* name, GLint length,
                      const GLchar* text);
void delete_named_string_arb(Context& context, GLint name_length, const GLchar* name);
GLboolean is_named_string_arb(Context& context, GLint name_length, const GLchar* name);
void get_named_string_arb(Context& context, GLint name_length, const GLchar* name, GLsizei buffer_size, GLint* length,
                          GLchar* buffer);
void get_named_stringiv_arb(Context& context, GLint name_length, const GLchar* name, GLenum parameter,
                            OutputValues out);
void compile_shader_include_arb(Context& context, GLuint shader, GLsizei count, const GLchar* const* paths,
                                const GLint* lengths);

}  // namespace tessera::gl
