#pragma once

#include <optional>
#include <string_view>

#include "shader/glsl/tree.h"

namespace tessera::shader::glsl {

// The limit of this name, such as gl_MaxDrawBuffers, if the dialect has one.
std::optional<Variable> make_built_in_constant(std::string_view name, const Language& language);

// An int or a uint, or a vector of them.
Variable make_constant_variable(std::string_view name, Scalar scalar, std::span<const uint32_t> values);

}  // namespace tessera::shader::glsl
