#pragma once

#include <optional>

#include "shader/glsl/tree.h"

// Where unsized arrays get their lengths from.
namespace tessera::shader::glsl {

// An array type, within the limit on sizes.
Type checked_array(const Location& location, Type element, uint32_t length);

// The same arrays around another type.
Type with_innermost(const Location& location, const Type& arrays, Type innermost);

// `type`, with the lengths that it lacks taken from `model`.
Type sized_like(const Type& type, const Type& model);

// The type that two shaders' declarations of a variable agree on, if they do.
std::optional<Type> reconcile(const Type& first, const Type& second);

// The variable's type, with each unsized array just long enough for the indices that it was given.
Type sized_by_use(const Variable& variable);

// Gives a geometry shader's input an element for each vertex.
void size_for_primitive(Variable& input, InputPrimitive primitive);

}  // namespace tessera::shader::glsl
