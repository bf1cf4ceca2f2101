#pragma once

#include "gl/values.h"

// The program interface queries (GL 4.6 core, 7.3.1), and the older commands that are special cases of them.
namespace tessera::gl {

// GL: GetProgramInterfaceiv
void get_interface_parameter(Context& context, GLuint program, GLenum interface, GLenum parameter, OutputValues out);
// GL: GetProgramResourceIndex
// GL: GetUniformBlockIndex -> $0, GL_UNIFORM_BLOCK, $1
GLuint get_resource_index(Context& context, GLuint program, GLenum interface, const GLchar* name);
// GL: GetProgramResourceName
// GL: GetActiveUniformName -> $0, GL_UNIFORM, $1, $2, $3, $4
// GL: GetActiveUniformBlockName -> $0, GL_UNIFORM_BLOCK, $1, $2, $3, $4
void get_resource_name(Context& context, GLuint program, GLenum interface, GLuint index, GLsizei buffer_size,
                       GLsizei* length, GLchar* name);
// GL: GetProgramResourceiv
void get_resource_properties(Context& context, GLuint program, GLenum interface, GLuint index, GLsizei property_count,
                             const GLenum* properties, GLsizei capacity, GLsizei* length, GLint* values);
// GL: GetProgramResourceLocation -> $0, $1, $2, GL_LOCATION
// GL: GetProgramResourceLocationIndex(EXT)? -> $0, $1, $2, GL_LOCATION_INDEX
GLint get_resource_location(Context& context, GLuint program, GLenum interface, const GLchar* name, GLenum property);
GLint get_uniform_location(Context& context, GLuint program, const GLchar* name);

// These know only the inputs of a vertex shader, and the outputs of a fragment shader.
// GL: GetAttribLocation -> $0, GL_PROGRAM_INPUT, $1, GL_LOCATION
// GL: GetFragDataLocation -> $0, GL_PROGRAM_OUTPUT, $1, GL_LOCATION
// GL: GetFragDataIndex -> $0, GL_PROGRAM_OUTPUT, $1, GL_LOCATION_INDEX
GLint get_bound_location(Context& context, GLuint program, GLenum interface, const GLchar* name, GLenum property);

// GL: GetActiveAttrib -> $0, GL_PROGRAM_INPUT, $1, $2, $3, $4, $5, $6
// GL: GetActiveUniform -> $0, GL_UNIFORM, $1, $2, $3, $4, $5, $6
// GL: GetTransformFeedbackVarying -> $0, GL_TRANSFORM_FEEDBACK_VARYING, $1, $2, $3, $4, $5, $6
void describe_variable(Context& context, GLuint program, GLenum interface, GLuint index, GLsizei buffer_size,
                       GLsizei* length, GLint* size, GLenum* type, GLchar* name);

void get_uniform_indices(Context& context, GLuint program, GLsizei count, const GLchar* const* names, GLuint* indices);
void get_active_uniformsiv(Context& context, GLuint program, GLsizei count, const GLuint* indices, GLenum parameter,
                           OutputValues out);
// GL: GetActiveUniformBlockiv -> $0, GL_UNIFORM_BLOCK, $1, $2, $3
// GL: GetActiveAtomicCounterBufferiv -> $0, GL_ATOMIC_COUNTER_BUFFER, $1, $2, $3
void get_buffer_resource_parameter(Context& context, GLuint program, GLenum interface, GLuint index, GLenum parameter,
                                   OutputValues out);

}  // namespace tessera::gl
