#include "gl/legacy/fixed_function/texturing_api.h"

#include <optional>
#include <span>
#include <utility>

#include "gl/checks.h"
#include "gl/legacy/fixed_function/effects_state.h"
#include "gl/legacy/fixed_function/parameters.h"
#include "gl/legacy/fixed_function/texturing_state.h"
#include "gl/legacy/fixed_function/transform_state.h"
#include "gl/state_rows.h"
#include "gl/texture/texture_state.h"

namespace tessera::gl {
namespace {

CoordinateGenerator* checked_generator(Context& context, GLenum coordinate, GLenum parameter) {
  const std::optional<uint32_t> unit = checked_coordinate_unit(context);
  if (!unit ||
      !(context.is_es() ? check_enum(context, "coord", coordinate, {GL_TEXTURE_GEN_STR_OES})
                        : check_enum(context, "coord", coordinate, {GL_S, GL_T, GL_R, GL_Q})) ||
      !check_enum(context, "pname", parameter, {GL_TEXTURE_GEN_MODE, GL_OBJECT_PLANE, GL_EYE_PLANE})) {
    return nullptr;
  }
  return &context.state<TexturingState>().generators[*unit][context.is_es() ? 0 : coordinate - GL_S];
}

bool check_generator_mode(Context& context, GLenum coordinate, GLenum mode) {
  const bool is_known = is_one_of(mode, {GL_OBJECT_LINEAR, GL_EYE_LINEAR}) ||
                        (is_one_of(mode, {GL_REFLECTION_MAP, GL_NORMAL_MAP}) && coordinate != GL_Q) ||
                        (mode == GL_SPHERE_MAP && coordinate <= GL_T);
  return is_known || context.reject(GL_INVALID_ENUM, "{} cannot generate {}", EnumName{mode}, EnumName{coordinate});
}

// OES_texture_cube_map sets s, t and r together.
void set_cube_generators(Context& context, GLenum coordinate, GLenum parameter, GLenum mode) {
  CoordinateGenerator* first = checked_generator(context, coordinate, parameter);
  if (!first || !check_enum(context, "param", mode, {GL_REFLECTION_MAP, GL_NORMAL_MAP})) return;
  for (CoordinateGenerator& generator : std::span(first, 3))
    update(context, generator.mode, mode, Dirty::fixed_function);
}

TextureEnvironment& active_environment(Context& context) {
  return context.state<TexturingState>().environment_to_change(context.state<TextureState>().active_unit);
}

bool check_environment_target(Context& context, GLenum target, GLenum parameter) {
  if (target == GL_TEXTURE_FILTER_CONTROL) return check_enum(context, "pname", parameter, {GL_TEXTURE_LOD_BIAS});
  if (target == GL_POINT_SPRITE) {
    return check_enum(context, "pname", parameter, {GL_COORD_REPLACE}) && checked_coordinate_unit(context);
  }
  return check_enum(context, "target", target, {GL_TEXTURE_ENV, GL_TEXTURE_FILTER_CONTROL, GL_POINT_SPRITE});
}

// Null if the parameter is not one of those that hold an enum.
GLenum* enum_parameter(TextureEnvironment& environment, GLenum parameter) {
  if (parameter == GL_TEXTURE_ENV_MODE) return &environment.mode;
  if (parameter == GL_COMBINE_RGB) return &environment.color.function;
  if (parameter == GL_COMBINE_ALPHA) return &environment.alpha.function;
  for (const auto& [first, values] : {std::pair{GL_SRC0_RGB, &environment.color.sources},
                                      {GL_SRC0_ALPHA, &environment.alpha.sources},
                                      {GL_OPERAND0_RGB, &environment.color.operands},
                                      {GL_OPERAND0_ALPHA, &environment.alpha.operands}}) {
    if (parameter - first < values->size()) return &(*values)[parameter - first];
  }
  return nullptr;
}

bool is_valid_choice(GLenum parameter, GLenum value) {
  if (parameter == GL_TEXTURE_ENV_MODE) {
    return is_one_of(value, {GL_REPLACE, GL_MODULATE, GL_DECAL, GL_BLEND, GL_ADD, GL_COMBINE, GL_COMBINE4_NV});
  }
  if (parameter == GL_COMBINE_RGB || parameter == GL_COMBINE_ALPHA) {
    return is_one_of(value, {GL_REPLACE, GL_MODULATE, GL_ADD, GL_ADD_SIGNED, GL_INTERPOLATE, GL_SUBTRACT,
                             GL_MODULATE_ADD_ATI, GL_MODULATE_SIGNED_ADD_ATI, GL_MODULATE_SUBTRACT_ATI}) ||
           (parameter == GL_COMBINE_RGB &&
            is_one_of(value, {GL_DOT3_RGB, GL_DOT3_RGBA, GL_DOT3_RGB_EXT, GL_DOT3_RGBA_EXT}));
  }
  if (parameter < GL_OPERAND0_RGB) {
    return is_one_of(value, {GL_TEXTURE, GL_CONSTANT, GL_PRIMARY_COLOR, GL_PREVIOUS, GL_ZERO, GL_ONE}) ||
           value - GL_TEXTURE0 < shader::limits::max_fixed_function_texture_units;
  }
  return is_one_of(value, {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA}) ||
         (parameter < GL_OPERAND0_ALPHA && is_one_of(value, {GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR}));
}

float* scale_parameter(TextureEnvironment& environment, GLenum parameter) {
  if (parameter == GL_RGB_SCALE) return &environment.color.scale;
  return parameter == GL_ALPHA_SCALE ? &environment.alpha.scale : nullptr;
}

void set_coordinate_replacement(Context& context, GLint value) {
  if (value != GL_TRUE && value != GL_FALSE) {
    return context.raise(GL_INVALID_VALUE, "GL_COORD_REPLACE is {}, but must be GL_TRUE or GL_FALSE", value);
  }
  uint8_t& units = context.state<EffectsState>().replaced_coordinates;
  update_bit(context, units, context.state<TextureState>().active_unit, value == GL_TRUE, Dirty::fixed_function);
}

}  // namespace

void set_generator(Context& context, Arity arity, GLenum coordinate, GLenum parameter, InputValues values) {
  if (context.is_es()) return set_cube_generators(context, coordinate, parameter, values.as_enum());
  CoordinateGenerator* generator = checked_generator(context, coordinate, parameter);
  if (!generator) return;
  if (parameter == GL_TEXTURE_GEN_MODE) {
    if (!check_generator_mode(context, coordinate, values.as_enum())) return;
    return update(context, generator->mode, values.as_enum(), Dirty::fixed_function);
  }
  if (!check_array_form(context, arity, parameter)) return;
  const Vec4 plane = read_vector(values);
  if (parameter == GL_OBJECT_PLANE) return update(context, generator->object_plane, plane, Dirty::uniforms);
  update(context, generator->eye_plane, context.state<TransformState>().modelview.transform_plane(plane),
         Dirty::uniforms);
}

void get_generator(Context& context, GLenum coordinate, GLenum parameter, OutputValues out) {
  const CoordinateGenerator* generator = checked_generator(context, coordinate, parameter);
  if (!generator) return;
  if (parameter == GL_TEXTURE_GEN_MODE) return out.put(generator->mode);
  put_vector(out, parameter == GL_OBJECT_PLANE ? generator->object_plane : generator->eye_plane);
}

void set_environment(Context& context, Arity arity, GLenum target, GLenum parameter, InputValues values) {
  if (!check_environment_target(context, target, parameter)) return;
  TextureEnvironment& environment = active_environment(context);
  if (target == GL_TEXTURE_FILTER_CONTROL)
    return update(context, environment.lod_bias, values.as_float(), Dirty::textures);
  if (target == GL_POINT_SPRITE) return set_coordinate_replacement(context, values.as_int());

  if (GLenum* choice = enum_parameter(environment, parameter)) {
    if (is_valid_choice(parameter, values.as_enum()) && context.admits(parameter) && context.admits(values.as_enum()))
      return update(context, *choice, values.as_enum(), Dirty::fixed_function);
    context.raise(GL_INVALID_ENUM, "{} is not a value of {}", EnumName{values.as_enum()}, EnumName{parameter});
  } else if (float* scale = scale_parameter(environment, parameter)) {
    const float value = values.as_float();
    if (value == 1 || value == 2 || value == 4) return update(context, *scale, value, Dirty::fixed_function);
    context.raise(GL_INVALID_VALUE, "{} is {}, but must be 1, 2 or 4", EnumName{parameter}, value);
  } else if (parameter != GL_TEXTURE_ENV_COLOR) {
    reject_parameter(context, parameter, "texture environments");
  } else if (check_array_form(context, arity, parameter)) {
    update(context, environment.constant, read_color(values), Dirty::uniforms);
  }
}

void get_environment(Context& context, GLenum target, GLenum parameter, OutputValues out) {
  if (!check_environment_target(context, target, parameter)) return;
  TextureEnvironment& environment = active_environment(context);
  if (target == GL_TEXTURE_FILTER_CONTROL) return out.put(environment.lod_bias);
  if (target == GL_POINT_SPRITE) {
    return out.put(context.state<EffectsState>().replaced_coordinates >> context.state<TextureState>().active_unit & 1);
  }
  if (const GLenum* choice = enum_parameter(environment, parameter)) return out.put(*choice);
  if (const float* scale = scale_parameter(environment, parameter)) return out.put(*scale);
  if (parameter == GL_TEXTURE_ENV_COLOR) return put_color(out, as_fragment_color(context, environment.constant));
  reject_parameter(context, parameter, "texture environments");
}

}  // namespace tessera::gl
