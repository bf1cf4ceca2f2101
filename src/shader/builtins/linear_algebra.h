#pragma once

#include "shader/builtins/call.h"

// The functions of whole vectors and matrices (GLSL 4.60, 8.5 and 8.6), of floats or doubles.
namespace tessera::shader::builtins {

// Matrix products use it too, so that every way of writing a transform rounds alike.
Number dot_product(Components a, Components b);

Values dot(const Call& call);
Values length(const Call& call);
Values distance(const Call& call);
Values cross(const Call& call);
Values normalize(const Call& call);
Values face_forward(const Call& call);
Values reflect(const Call& call);
Values refract(const Call& call);

// A vector on the left is one row, and on the right one column.
Values matrix_product(const Call& call);
Values outer_product(const Call& call);
Values transpose(const Call& call);
Values determinant(const Call& call);
Values inverse(const Call& call);

}  // namespace tessera::shader::builtins
