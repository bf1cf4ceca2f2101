#pragma once

#include "gl/values.h"

// GL 4.6 core, 7.3 and 7.14, and the commands that prepare a link.
namespace tessera::gl {

GLuint create_program(Context& context);
void delete_program(Context& context, GLuint name);
GLboolean is_program(Context& context, GLuint name);
void attach_shader(Context& context, GLuint program, GLuint shader);
void detach_shader(Context& context, GLuint program, GLuint shader);
// GL: GetAttachedShaders|GetAttachedObjectsARB
void get_attached_shaders(Context& context, GLuint program, GLsizei max_count, GLsizei* count, GLuint* shaders);

void bind_attrib_location(Context& context, GLuint program, GLuint location, const GLchar* name);
// GL: BindFragDataLocation -> $0, $1, 0, $2
// GL: BindFragDataLocationIndexed
void bind_fragment_output(Context& context, GLuint program, GLuint color, GLuint index, const GLchar* name);
void transform_feedback_varyings(Context& context, GLuint program, GLsizei count, const GLchar* const* names,
                                 GLenum buffer_mode);
void program_parameteri(Context& context, GLuint name, GLenum parameter, GLint value);

void use_program(Context& context, GLuint name);
void validate_program(Context& context, GLuint name);

// GL: GetProgramiv
void get_program_parameter(Context& context, GLuint name, GLenum parameter, OutputValues out);
void get_program_info_log(Context& context, GLuint name, GLsizei buffer_size, GLsizei* length, GLchar* buffer);

// GL_ARB_shader_objects has one command for both kinds of object.
void delete_object_arb(Context& context, GLuint name);
GLuint get_handle_arb(Context& context, GLenum parameter);
void get_info_log_arb(Context& context, GLuint name, GLsizei buffer_size, GLsizei* length, GLchar* buffer);
// GL: GetObjectParameter[fi]vARB
void get_object_parameter(Context& context, GLuint name, GLenum parameter, OutputValues out);

}  // namespace tessera::gl
