#pragma once

#include "gl/values.h"

// Subroutine uniforms: GL 4.6 core, 7.10.
namespace tessera::gl {

GLint get_subroutine_uniform_location(Context& context, GLuint program, GLenum type, const GLchar* name);
GLuint get_subroutine_index(Context& context, GLuint program, GLenum type, const GLchar* name);
void get_active_subroutine_uniformiv(Context& context, GLuint program, GLenum type, GLuint index, GLenum parameter,
                                     OutputValues out);
void get_active_subroutine_uniform_name(Context& context, GLuint program, GLenum type, GLuint index,
                                        GLsizei buffer_size, GLsizei* length, GLchar* name);
void get_active_subroutine_name(Context& context, GLuint program, GLenum type, GLuint index, GLsizei buffer_size,
                                GLsizei* length, GLchar* name);
// GL: GetProgramStageiv
void get_stage_parameter(Context& context, GLuint program, GLenum type, GLenum parameter, OutputValues out);

// GL: UniformSubroutinesuiv
void choose_subroutines(Context& context, GLenum type, GLsizei count, const GLuint* indices);
// GL: GetUniformSubroutineuiv
void get_chosen_subroutine(Context& context, GLenum type, GLint location, OutputValues out);

}  // namespace tessera::gl
