#pragma once

// Display lists (GL 4.6 compatibility, 21.4).
#include "gl/types.h"

namespace tessera::gl {

GLuint gen_lists(Context&, GLsizei count);
void delete_lists(Context&, GLuint first, GLsizei count);
GLboolean is_list(Context&, GLuint name);

void new_list(Context&, GLuint name, GLenum mode);
void end_list(Context&);

void call_list(Context&, GLuint name);
void call_lists(Context&, GLsizei count, GLenum type, const void* names);
void list_base(Context&, GLuint base);

}  // namespace tessera::gl
