#pragma once

// Compute shaders (GL 4.6 core, 19).
#include "gl/types.h"

namespace tessera::gl {

void dispatch_compute(Context&, GLuint groups_x, GLuint groups_y, GLuint groups_z);
void dispatch_compute_indirect(Context&, GLintptr offset);
// GL: DispatchComputeGroupSizeARB
void dispatch_compute_group_size(Context&, GLuint groups_x, GLuint groups_y, GLuint groups_z, GLuint size_x,
                                 GLuint size_y, GLuint size_z);

}  // namespace tessera::gl
