#pragma once

#include <optional>

#include "shader/glsl/tree.h"

// Where unsized arrays get their lengths from.
namespace tessera::shader::glsl {

// An array type, within the limit on sizes.
Type checked_array(const Location& location, Type element, uint32_t length);

// Only storage blocks may be as large as any type.
void check_variable_size(const Location& location, const Type& type);

// The same arrays around another type.
Type with_innermost(const Location& location, const Type& arrays, Type innermost);

// `type`, with the lengths that it lacks taken from `model`.
Type sized_like(const Type& type, const Type& model);

// The type that two shaders' declarations of a variable agree on, if they do.
std::optional<Type> reconcile(const Type& first, const Type& second);

// The variable's type, with each unsized array just long enough for the indices that it was given. The one that
// ends a storage block stays unsized.
Type sized_by_use(const Variable& variable);

// Gives a variable that has a vertex index an element for each vertex. Returns false if their number is not known yet.
bool size_for_stage(Variable& variable, Stage stage, const StageLayout& layout);

}  // namespace tessera::shader::glsl
