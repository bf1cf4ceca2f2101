#pragma once

#include "gl/values.h"

// What a linked program tells about its attributes, uniforms, blocks, captured varyings and fragment outputs.
namespace tessera::gl {

void get_active_attrib(Context& context, GLuint program, GLuint index, GLsizei buffer_size, GLsizei* length,
                       GLint* size, GLenum* type, GLchar* name);
// GL: GetActiveUniform
// GL: GetActiveUniformName -> $0, $1, $2, $3, nullptr, nullptr, $4
void get_active_uniform(Context& context, GLuint program, GLuint index, GLsizei buffer_size, GLsizei* length,
                        GLint* size, GLenum* type, GLchar* name);
void get_transform_feedback_varying(Context& context, GLuint program, GLuint index, GLsizei buffer_size,
                                    GLsizei* length, GLsizei* size, GLenum* type, GLchar* name);

GLint get_attrib_location(Context& context, GLuint program, const GLchar* name);
GLint get_uniform_location(Context& context, GLuint program, const GLchar* name);
GLint get_frag_data_location(Context& context, GLuint program, const GLchar* name);
GLint get_frag_data_index(Context& context, GLuint program, const GLchar* name);

void get_uniform_indices(Context& context, GLuint program, GLsizei count, const GLchar* const* names, GLuint* indices);
void get_active_uniformsiv(Context& context, GLuint program, GLsizei count, const GLuint* indices, GLenum parameter,
                           OutputValues out);

GLuint get_uniform_block_index(Context& context, GLuint program, const GLchar* name);
void get_active_uniform_block_name(Context& context, GLuint program, GLuint index, GLsizei buffer_size, GLsizei* length,
                                   GLchar* name);
void get_active_uniform_blockiv(Context& context, GLuint program, GLuint index, GLenum parameter, OutputValues out);

}  // namespace tessera::gl
