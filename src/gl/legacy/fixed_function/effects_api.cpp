#include "gl/legacy/fixed_function/effects_api.h"

#include "gl/checks.h"
#include "gl/legacy/fixed_function/effects_state.h"
#include "gl/legacy/fixed_function/parameters.h"
#include "gl/state_rows.h"

namespace tessera::gl {

void set_fog(Context& context, Arity arity, GLenum parameter, InputValues values) {
  FogSettings& fog = context.state<EffectsState>().fog;
  switch (context.admits(parameter) ? parameter : GL_NONE) {
    case GL_FOG_MODE:
      if (!check_enum(context, "param", values.as_enum(), {GL_LINEAR, GL_EXP, GL_EXP2})) return;
      return update(context, fog.mode, values.as_enum(), Dirty::fixed_function);
    case GL_FOG_COORD_SRC:
      if (!check_enum(context, "param", values.as_enum(), {GL_FOG_COORD, GL_FRAGMENT_DEPTH})) return;
      return update(context, fog.source, values.as_enum(), Dirty::fixed_function);
    case GL_FOG_DISTANCE_MODE_NV:
      if (!check_enum(context, "param", values.as_enum(), {GL_EYE_RADIAL_NV, GL_EYE_PLANE, GL_EYE_PLANE_ABSOLUTE_NV}))
        return;
      return update(context, fog.distance_mode, values.as_enum(), Dirty::fixed_function);
    case GL_FOG_DENSITY:
      if (!check_range(context, parameter, values.as_float(), 0, unbounded)) return;
      return update(context, fog.density, values.as_float(), Dirty::uniforms);
    case GL_FOG_START: return update(context, fog.start, values.as_float(), Dirty::uniforms);
    case GL_FOG_END: return update(context, fog.end, values.as_float(), Dirty::uniforms);
    case GL_FOG_INDEX: return update(context, fog.index, values.as_float(), Dirty::none);
    case GL_FOG_COLOR:
      if (!check_array_form(context, arity, parameter)) return;
      return update(context, fog.color, read_color(values), Dirty::uniforms);
    default: return reject_parameter(context, parameter, "fog");
  }
}

void alpha_func(Context& context, GLenum function, GLfloat reference) {
  if (!check_comparison(context, function)) return;
  EffectsState& state = context.state<EffectsState>();
  update(context, state.alpha_function, function, Dirty::fixed_function);
  update(context, state.alpha_reference, reference, Dirty::uniforms);
}

}  // namespace tessera::gl
