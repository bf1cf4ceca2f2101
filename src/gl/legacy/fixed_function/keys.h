#pragma once

#include "gl/types.h"
#include "shader/legacy/fixed_fragment.h"
#include "shader/legacy/fixed_vertex.h"

// The context's state as keys. State that makes no difference to the code is left at its default.
namespace tessera::gl {

// `read_units` has a bit for each set of texture coordinates that a later stage may read.
shader::FixedVertexKey fixed_vertex_key(Context& context, uint8_t read_units);
shader::FixedFragmentKey fixed_fragment_key(Context& context, bool has_fixed_vertex_stage);

}  // namespace tessera::gl
