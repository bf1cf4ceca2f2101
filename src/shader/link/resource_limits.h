#pragma once

#include "shader/link_log.h"
#include "shader/linked_program.h"

namespace tessera::shader {

// Reports the kinds of active resource that a stage, or the whole program, has too many of.
void check_resource_limits(const LinkedProgram& program, LinkLog& log);

}  // namespace tessera::shader
