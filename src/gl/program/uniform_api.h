#pragma once

#include "gl/values.h"

// The values of uniforms and the bindings of blocks: GL 4.6 core, 7.6 and 7.8.
namespace tessera::gl {

// GL: Uniform([1-4])(f|d|i|ui|u?i64)(ARB)? -> $0, 1, \1, $1...
// GL: Uniform([1-4])(f|d|i|ui|u?i64)v(ARB)? -> $0, $1, \1, $2
void uniform(Context& context, GLint location, GLsizei count, uint32_t components, InputValues values);
// GL: UniformMatrix([2-4])[fd]v -> $0, $1, \1, \1, $2, $3
// GL: UniformMatrix([2-4])x([2-4])[fd]v -> $0, $1, \1, \2, $2, $3
void uniform_matrix(Context& context, GLint location, GLsizei count, uint32_t columns, uint32_t rows,
                    GLboolean transpose, InputValues values);
// GL: ProgramUniform([1-4])(f|d|i|ui|u?i64)(ARB)? -> $0, $1, 1, \1, $2...
// GL: ProgramUniform([1-4])(f|d|i|ui|u?i64)v(ARB)? -> $0, $1, $2, \1, $3
void program_uniform(Context& context, GLuint program, GLint location, GLsizei count, uint32_t components,
                     InputValues values);
// GL: ProgramUniformMatrix([2-4])[fd]v -> $0, $1, $2, \1, \1, $3, $4
// GL: ProgramUniformMatrix([2-4])x([2-4])[fd]v -> $0, $1, $2, \1, \2, $3, $4
void program_uniform_matrix(Context& context, GLuint program, GLint location, GLsizei count, uint32_t columns,
                            uint32_t rows, GLboolean transpose, InputValues values);

// An unsigned 64-bit value comes back as its bits.
// GL: GetUniformui64vARB -> $0, $1, INT32_MAX, sizeof(*$2), reinterpret_cast<GLint64*>($2)
// GL: GetnUniformui64vARB -> $0, $1, $2, sizeof(*$3), reinterpret_cast<GLint64*>($3)
// GL: GetUniform(f|d|i|ui|i64)v(ARB)? -> $0, $1, INT32_MAX, sizeof(*$2), $2
// GL: GetnUniform(f|d|i|ui|i64)v(ARB)? -> $0, $1, $2, sizeof(*$3), $3
void get_uniform(Context& context, GLuint program, GLint location, GLsizei buffer_size, size_t value_size,
                 OutputValues out);

void uniform_block_binding(Context& context, GLuint program, GLuint block, GLuint binding);
void shader_storage_block_binding(Context& context, GLuint program, GLuint block, GLuint binding);

}  // namespace tessera::gl
