#pragma once

#include "gl/values.h"

// The values of uniforms and the bindings of uniform blocks: GL 3.3 core, 2.11.4.
namespace tessera::gl {

// GL: Uniform([1-4])(f|i|ui) -> $0, 1, \1, $1...
// GL: Uniform([1-4])(f|i|ui)v -> $0, $1, \1, $2
void uniform(Context& context, GLint location, GLsizei count, uint32_t components, InputValues values);
// GL: UniformMatrix([2-4])fv -> $0, $1, \1, \1, $2, $3
// GL: UniformMatrix([2-4])x([2-4])fv -> $0, $1, \1, \2, $2, $3
void uniform_matrix(Context& context, GLint location, GLsizei count, uint32_t columns, uint32_t rows,
                    GLboolean transpose, const GLfloat* values);
// GL: GetUniform(f|i|ui)v
void get_uniform(Context& context, GLuint program, GLint location, OutputValues out);
void uniform_block_binding(Context& context, GLuint program, GLuint block, GLuint binding);

}  // namespace tessera::gl
