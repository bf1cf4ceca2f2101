#pragma once

#include "gl/legacy/fixed_function/arity.h"
#include "gl/values.h"

// GL 3.3 compatibility, 2.13 and 2.20.
namespace tessera::gl {

// GL: Light[fi] -> Arity::single, $0, $1, $2...
// GL: Light[fi]v -> Arity::array, $0, $1, $2
// GL: Lightx -> Arity::single, $0, $1, Fixed{$2...}
// GL: Lightxv -> Arity::array, $0, $1, Fixed{$2}
void set_light(Context& context, Arity arity, GLenum light, GLenum parameter, InputValues values);
// GL: GetLight[fi]v
// GL: GetLightxv -> $0, $1, Fixed{$2}
void get_light(Context& context, GLenum light, GLenum parameter, OutputValues out);
// GL: LightModel[fi] -> Arity::single, $0, $1...
// GL: LightModel[fi]v -> Arity::array, $0, $1
// GL: LightModelx -> Arity::single, $0, Fixed{$1...}
// GL: LightModelxv -> Arity::array, $0, Fixed{$1}
void set_light_model(Context& context, Arity arity, GLenum parameter, InputValues values);
// GL: Material[fi] -> Arity::single, $0, $1, $2...
// GL: Material[fi]v -> Arity::array, $0, $1, $2
// GL: Materialx -> Arity::single, $0, $1, Fixed{$2...}
// GL: Materialxv -> Arity::array, $0, $1, Fixed{$2}
void set_material(Context& context, Arity arity, GLenum face, GLenum parameter, InputValues values);
// GL: GetMaterial[fi]v
// GL: GetMaterialxv -> $0, $1, Fixed{$2}
void get_material(Context& context, GLenum face, GLenum parameter, OutputValues out);
void color_material(Context& context, GLenum face, GLenum mode);
void shade_model(Context& context, GLenum mode);

}  // namespace tessera::gl
