#pragma once

#include "shader/glsl/builtin_functions.h"

// The texture functions' half of builtin_functions.h.
namespace tessera::shader::glsl {

std::vector<BuiltInFunction> find_texture_functions(std::string_view name, const Language& language, Stage stage);
std::vector<ir::Value> emit_texture_function(const BuiltInFunction& function, std::span<const ir::Value> arguments,
                                             const StageStorage& storage);

}  // namespace tessera::shader::glsl
