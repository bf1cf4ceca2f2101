#pragma once

#include "gl/legacy/fixed_function/matrix.h"
#include "gl/types.h"

namespace tessera::gl {

struct LitColors {
  Vec4 primary;
  Vec4 secondary;
};

// The front colours that fixed function gives one vertex at `eye` with the current normal, before any clamping.
LitColors light_vertex(Context& context, const Vec4& eye);

}  // namespace tessera::gl
