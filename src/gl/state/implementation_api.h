#pragma once

// Hints and strings (GL 4.6 core, 21.5 and 22.2).
#include "gl/types.h"

namespace tessera::gl {

void hint(Context&, GLenum target, GLenum mode);
const GLubyte* get_string(Context&, GLenum name);
const GLubyte* get_stringi(Context&, GLenum name, GLuint index);

// OpenGL 4.5 lists these robust queries in itself, though all that they ask about belongs to ARB_imaging.
// GL: Getn(ColorTable|ConvolutionFilter|SeparableFilter|Histogram|Minmax) -> $0
void query_imaging(Context&, GLenum target);

}  // namespace tessera::gl
