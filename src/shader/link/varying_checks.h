#pragma once

#include "shader/link_log.h"
#include "shader/module.h"

// What the outputs of one stage and the inputs of the next must agree on.
namespace tessera::shader {

// Reports the inputs that lack an output, or are declared unlike it.
void check_varyings(const Module& producer, const Module& consumer, bool is_separable, LinkLog& log);
// What OpenGL ES asks of two programs in a pipeline (ES 3.2, 7.4.1): every variable has its like on the other side.
void check_exact_match(const Module& producer, const Module& consumer, LinkLog& log);

}  // namespace tessera::shader
