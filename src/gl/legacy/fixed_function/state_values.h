#pragma once

#include "gl/legacy/fixed_function/matrix.h"
#include "gl/types.h"
#include "shader/legacy/state_value.h"

namespace tessera::gl {

// The value's index and variant are within their limits.
Vec4 read_state_value(Context& context, const shader::StateValue& value);

}  // namespace tessera::gl
