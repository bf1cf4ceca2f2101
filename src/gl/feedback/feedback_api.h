#pragma once

// Transform feedback (GL 4.6 core, 13.3).
#include "gl/types.h"

namespace tessera::gl {

void begin_transform_feedback(Context&, GLenum primitive_mode);
void end_transform_feedback(Context&);

}  // namespace tessera::gl
