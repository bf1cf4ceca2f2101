#pragma once

#include "gl/legacy/fixed_function/arity.h"
#include "gl/values.h"

// GL 3.3 compatibility, 2.12.3 and 3.9.14.
namespace tessera::gl {

// GL: TexGen[fid] -> Arity::single, $0, $1, $2...
// GL: TexGen[fid]v -> Arity::array, $0, $1, $2
// GL: TexGenxOES -> Arity::single, $0, $1, Fixed{$2...}
// GL: TexGenxvOES -> Arity::array, $0, $1, Fixed{$2}
void set_generator(Context& context, Arity arity, GLenum coordinate, GLenum parameter, InputValues values);
// GL: GetTexGen[fid]v
// GL: GetTexGenxvOES -> $0, $1, Fixed{$2}
void get_generator(Context& context, GLenum coordinate, GLenum parameter, OutputValues out);
// GL: TexEnv[fi] -> Arity::single, $0, $1, $2...
// GL: TexEnv[fi]v -> Arity::array, $0, $1, $2
// GL: TexEnvx -> Arity::single, $0, $1, Fixed{$2...}
// GL: TexEnvxv -> Arity::array, $0, $1, Fixed{$2}
void set_environment(Context& context, Arity arity, GLenum target, GLenum parameter, InputValues values);
// GL: GetTexEnv[fi]v
// GL: GetTexEnvxv -> $0, $1, Fixed{$2}
void get_environment(Context& context, GLenum target, GLenum parameter, OutputValues out);

}  // namespace tessera::gl
