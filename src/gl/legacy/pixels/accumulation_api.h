#pragma once

#include "gl/types.h"

namespace tessera::gl {

void clear_accum(Context& context, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha);
void accum(Context& context, GLenum operation, GLfloat value);

}  // namespace tessera::gl
