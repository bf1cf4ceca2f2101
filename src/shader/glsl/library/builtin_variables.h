#pragma once

#include <optional>
#include <string_view>

#include "shader/glsl/tree.h"

namespace tessera::shader::glsl {

// The built-in variable or constant of this name, if the dialect and stage have one. A tessellation control shader
// gets the members of gl_PerVertex too, though it can reach them only through gl_out.
std::optional<Variable> make_built_in_variable(std::string_view name, const Language& language, Stage stage);

// The built-in structure type of this name, if there is one.
std::optional<Type> make_built_in_structure(std::string_view name, const Language& language);

// Whether gl_PerVertex has the variable as a member.
bool is_per_vertex(BuiltIn built_in);
// Likewise for gl_PerFragment.
bool is_per_fragment(const Variable& variable);

// Fails if an unsized built-in array may not be this long.
void check_built_in_length(const Location& location, BuiltIn built_in, uint32_t length);

}  // namespace tessera::shader::glsl
