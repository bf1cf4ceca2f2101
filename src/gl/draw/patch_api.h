#pragma once

// The parameters of patches (GL 4.6 core, 10.1.15 and 11.2.2; ES 3.2, 13.2).
#include "gl/types.h"

namespace tessera::gl {

void patch_parameteri(Context&, GLenum parameter, GLint value);
void patch_parameterfv(Context&, GLenum parameter, const GLfloat* values);
// GL: PrimitiveBoundingBox -> $0...
void primitive_bounding_box(Context&, const GLfloat* corners);

}  // namespace tessera::gl
