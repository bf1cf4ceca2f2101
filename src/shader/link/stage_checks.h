#pragma once

#include "shader/link_log.h"
#include "shader/linked_program.h"

// The rules that linking applies before it looks at any code.
namespace tessera::shader {

// Whether the shaders are of one language.
void check_languages(const Modules& shaders, LinkLog& log);
// Whether a program may have this set of stages.
void check_stage_set(const Modules& stages, const LinkOptions& options, LinkLog& log);
// A combined stage's layout, and the size and the locations of its inputs and outputs.
void check_stage(const Module& module, LinkLog& log);

// What the tessellation stages declare between them. Reports what is missing or contradictory.
ir::TessellationInterface tessellation_interface(const Modules& stages, LinkLog& log);

}  // namespace tessera::shader
