#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "shader/module.h"

// GLSL's names for the state of the compatibility profile (GLSL 3.30, 7.5.1).
namespace tessera::shader {

// The type of a uniform such as gl_LightSource, if there is one of this name.
std::optional<Type> state_uniform_type(std::string_view name);
// A structure such as gl_LightSourceParameters.
std::optional<Type> state_structure(std::string_view name);

// StageStorage::load, for a variable with BuiltIn::state_uniform.
void load_state_uniform(const InterfaceVariable& variable, std::span<const AccessStep> path, StageStorage& storage,
                        std::vector<ir::Value>& components);

}  // namespace tessera::shader
