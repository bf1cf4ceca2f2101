#pragma once

#include "gl/values.h"

// Selection and feedback (GL 3.3 compatibility, 5.2 and 5.3).
namespace tessera::gl {

GLint render_mode(Context& context, GLenum mode);

void select_buffer(Context& context, GLsizei size, GLuint* buffer);
void init_names(Context& context);
void push_name(Context& context, GLuint name);
void pop_name(Context& context);
void load_name(Context& context, GLuint name);

void feedback_buffer(Context& context, GLsizei size, GLenum type, GLfloat* buffer);
void pass_through(Context& context, GLfloat token);

}  // namespace tessera::gl
