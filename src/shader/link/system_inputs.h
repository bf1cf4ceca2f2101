#pragma once

#include <vector>

#include "ir/builder.h"
#include "shader/interface.h"

// The built-in variables whose values the pipeline supplies, as opposed to an earlier stage.
namespace tessera::shader {

// Unset if the input is not one of them.
ir::Value load_system_input(const Module& module, const Declaration& input);

// Appends the components of gl_DepthRange or its like. The state of the compatibility profile is not among them.
void load_system_uniform(BuiltIn built_in, AccessPath path, std::vector<ir::Value>& components);

}  // namespace tessera::shader
