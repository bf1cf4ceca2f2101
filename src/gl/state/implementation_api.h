#pragma once

// Hints and strings (GL 4.6 core, 21.5 and 22.2).
#include "gl/types.h"

namespace tessera::gl {

void hint(Context&, GLenum target, GLenum mode);
const GLubyte* get_string(Context&, GLenum name);
const GLubyte* get_stringi(Context&, GLenum name, GLuint index);

}  // namespace tessera::gl
