#pragma once

// Query objects and conditional rendering (GL 4.6 core, 4.2, 4.3 and 10.9).
#include "gl/values.h"

namespace tessera::gl {

void gen_queries(Context&, GLsizei count, GLuint* names);
void delete_queries(Context&, GLsizei count, const GLuint* names);
GLboolean is_query(Context&, GLuint name);

void begin_query(Context&, GLenum target, GLuint name);
void end_query(Context&, GLenum target);
void query_counter(Context&, GLuint name, GLenum target);
void get_queryiv(Context&, GLenum target, GLenum parameter, OutputValues out);
// GL: GetQueryObjectu?i(64)?v
void get_query_object(Context&, GLuint name, GLenum parameter, OutputValues out);

void begin_conditional_render(Context&, GLuint name, GLenum mode);
void end_conditional_render(Context&);

}  // namespace tessera::gl
