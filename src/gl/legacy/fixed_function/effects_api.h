#pragma once

#include "gl/legacy/fixed_function/arity.h"
#include "gl/values.h"

// GL 3.3 compatibility, 3.11 and 4.1.4.
namespace tessera::gl {

// GL: Fog[fi] -> Arity::single, $0, $1...
// GL: Fog[fi]v -> Arity::array, $0, $1
// GL: Fogx -> Arity::single, $0, Fixed{$1...}
// GL: Fogxv -> Arity::array, $0, Fixed{$1}
void set_fog(Context& context, Arity arity, GLenum parameter, InputValues values);
// GL: AlphaFunc
// GL: AlphaFuncx -> $0, from_fixed($1)
void alpha_func(Context& context, GLenum function, GLfloat reference);

}  // namespace tessera::gl
