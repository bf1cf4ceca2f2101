#include "gl/legacy/fixed_function/lighting_api.h"

#include <bit>
#include <cmath>
#include <numbers>
#include <span>

#include "base/arithmetic.h"
#include "gl/checks.h"
#include "gl/legacy/fixed_function/lighting_state.h"
#include "gl/legacy/fixed_function/parameters.h"
#include "gl/legacy/fixed_function/pipeline.h"
#include "gl/legacy/fixed_function/transform_state.h"
#include "gl/legacy/immediate/immediate.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

Light* checked_light(Context& context, GLenum name) {
  auto& lights = context.state<LightingState>().lights;
  if (name - GL_LIGHT0 < lights.size()) return &lights[name - GL_LIGHT0];
  context.raise(GL_INVALID_ENUM, "{} is not one of the {} lights", EnumName{name}, lights.size());
  return nullptr;
}

Vec4* light_color(Light& light, GLenum parameter) {
  switch (parameter) {
    case GL_AMBIENT: return &light.ambient;
    case GL_DIFFUSE: return &light.diffuse;
    case GL_SPECULAR: return &light.specular;
    default: return nullptr;
  }
}

bool is_attenuation(GLenum parameter) {
  return parameter >= GL_CONSTANT_ATTENUATION && parameter <= GL_QUADRATIC_ATTENUATION;
}

void set_light_vector(Context& context, Light& light, GLenum parameter, InputValues values) {
  const Matrix& modelview = context.state<TransformState>().modelview.top();
  if (parameter == GL_POSITION) {
    const bool was_positional = light.is_positional();
    update(context, light.position, modelview * read_vector(values), Dirty::uniforms);
    if (light.is_positional() != was_positional) context.mark_dirty(Dirty::fixed_function);
  } else if (parameter == GL_SPOT_DIRECTION) {
    Vec4 direction = modelview * Vec4{values.as_float(0), values.as_float(1), values.as_float(2), 0};
    direction[3] = light.spot_direction[3];
    update(context, light.spot_direction, direction, Dirty::uniforms);
  } else {
    update(context, *light_color(light, parameter), read_color(values), Dirty::uniforms);
  }
}

void set_light_number(Context& context, Light& light, GLenum parameter, float value) {
  if (is_attenuation(parameter)) {
    if (!check_range(context, parameter, value, 0, unbounded)) return;
    update(context, light.attenuation[parameter - GL_CONSTANT_ATTENUATION], value, Dirty::fixed_function);
  } else if (parameter == GL_SPOT_EXPONENT) {
    if (!check_range(context, parameter, value, 0, max_light_exponent)) return;
    update(context, light.attenuation[3], value, Dirty::uniforms);
  } else if (parameter == GL_SPOT_CUTOFF) {
    if (value != no_spot_cutoff && !check_range(context, parameter, value, 0, 90)) return;
    update(context, light.spot_cutoff, value, Dirty::fixed_function);
    light.spot_direction[3] = static_cast<float>(std::cos(value * (std::numbers::pi / 180)));
  } else {
    reject_parameter(context, parameter, "lights");
  }
}

bool check_face(Context& context, GLenum face) {
  if (context.is_es()) return check_enum(context, "face", face, {GL_FRONT_AND_BACK});
  return check_enum(context, "face", face, {GL_FRONT, GL_BACK, GL_FRONT_AND_BACK});
}

std::span<Material> materials_of(LightingState& state, GLenum face) {
  return std::span(state.materials).subspan(face == GL_BACK ? 1 : 0, face == GL_FRONT_AND_BACK ? 2 : 1);
}

// Between glBegin and glEnd. Only fixed function can take a material from each vertex.
void change_color_within_primitive(Context& context, uint32_t bit, const Vec4& before, const Vec4& after) {
  const bool lights_vertices = LegacyPipeline::is_fixed_function(context, shader::Stage::vertex);
  if (!lights_vertices || !LegacyPipeline::is_fixed_function(context, shader::Stage::fragment)) flush_vertices(context);
  if (lights_vertices)
    vary_material(context, bit, std::bit_cast<AttributeValue>(before), std::bit_cast<AttributeValue>(after));
}

}  // namespace

void set_light(Context& context, Arity arity, GLenum name, GLenum parameter, InputValues values) {
  Light* light = checked_light(context, name);
  if (!light) return;
  if (parameter != GL_POSITION && parameter != GL_SPOT_DIRECTION && !light_color(*light, parameter)) {
    set_light_number(context, *light, parameter, values.as_float());
  } else if (check_array_form(context, arity, parameter)) {
    set_light_vector(context, *light, parameter, values);
  }
}

void get_light(Context& context, GLenum name, GLenum parameter, OutputValues out) {
  Light* light = checked_light(context, name);
  if (!light) return;
  if (const Vec4* color = light_color(*light, parameter)) return put_color(out, *color);
  if (is_attenuation(parameter)) return out.put(light->attenuation[parameter - GL_CONSTANT_ATTENUATION]);
  switch (parameter) {
    case GL_POSITION: return put_vector(out, light->position);
    case GL_SPOT_DIRECTION:
      return out.put(light->spot_direction[0], light->spot_direction[1], light->spot_direction[2]);
    case GL_SPOT_EXPONENT: return out.put(light->attenuation[3]);
    case GL_SPOT_CUTOFF: return out.put(light->spot_cutoff);
    default: return reject_parameter(context, parameter, "lights");
  }
}

void set_light_model(Context& context, Arity arity, GLenum parameter, InputValues values) {
  LightingState& state = context.state<LightingState>();
  switch (context.admits(parameter) ? parameter : GL_NONE) {
    case GL_LIGHT_MODEL_AMBIENT:
      if (!check_array_form(context, arity, parameter)) return;
      return update(context, state.ambient, read_color(values), Dirty::uniforms);
    case GL_LIGHT_MODEL_LOCAL_VIEWER:
      return update(context, state.local_viewer, values.as_float() != 0, Dirty::fixed_function);
    case GL_LIGHT_MODEL_TWO_SIDE:
      return update(context, state.two_sided, values.as_float() != 0, Dirty::fixed_function);
    case GL_LIGHT_MODEL_COLOR_CONTROL:
      if (!check_enum(context, "param", values.as_enum(), {GL_SINGLE_COLOR, GL_SEPARATE_SPECULAR_COLOR})) return;
      return update(context, state.color_control, values.as_enum(), Dirty::fixed_function);
    default: return reject_parameter(context, parameter, "the lighting model");
  }
}

void set_material(Context& context, Arity arity, GLenum face, GLenum parameter, InputValues values) {
  if (!check_face(context, face)) return;
  LightingState& state = context.state<LightingState>();
  if (parameter == GL_SHININESS) {
    const float shininess = values.as_float();
    if (!check_range(context, parameter, shininess, 0, max_light_exponent)) return;
    for (Material& material : materials_of(state, face)) {
      if (context.mode().in_primitive && material.shininess != shininess) flush_vertices(context);
      update(context, material.shininess, shininess, Dirty::uniforms);
    }
    return;
  }
  const uint8_t bits = LightingState::material_bits(face, parameter);
  if (bits == 0 && parameter != GL_COLOR_INDEXES) return reject_parameter(context, parameter, "materials");
  if (!check_array_form(context, arity, parameter)) return;
  if (parameter == GL_COLOR_INDEXES) {
    for (Material& material : materials_of(state, face)) {
      material.color_indices = {values.as_float(0), values.as_float(1), values.as_float(2)};
    }
    return;
  }
  const Vec4 color = read_color(values);
  for_each_bit(bits, [&](unsigned bit) {
    Vec4& stored = state.materials[bit / 4].colors[static_cast<MaterialColor>(bit % 4)];
    if (stored == color) return;
    if (context.mode().in_primitive) change_color_within_primitive(context, bit, stored, color);
    const bool changes_code = parameter == GL_SPECULAR && is_black(stored) != is_black(color);
    update(context, stored, color, changes_code ? Dirty::fixed_function : Dirty::uniforms);
  });
}

void get_material(Context& context, GLenum face, GLenum parameter, OutputValues out) {
  if (!check_enum(context, "face", face, {GL_FRONT, GL_BACK})) return;
  LightingState& state = context.state<LightingState>();
  const Material& material = materials_of(state, face).front();
  if (parameter == GL_SHININESS) return out.put(material.shininess);
  if (parameter == GL_COLOR_INDEXES) {
    return out.put(material.color_indices[0], material.color_indices[1], material.color_indices[2]);
  }
  const uint8_t bits = LightingState::material_bits(GL_FRONT, parameter);
  if (!std::has_single_bit(bits)) return reject_parameter(context, parameter, "materials");
  put_color(out, state.material_color(context, static_cast<MaterialColor>(std::countr_zero(bits)), face == GL_BACK));
}

void color_material(Context& context, GLenum face, GLenum mode) {
  if (!check_face(context, face) ||
      !check_enum(context, "mode", mode, {GL_EMISSION, GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_AMBIENT_AND_DIFFUSE})) {
    return;
  }
  LightingState& state = context.state<LightingState>();
  state.settle_tracked_colors(context);
  state.color_material_face = face;
  state.color_material_mode = mode;
  update(context, state.color_material_bits, LightingState::material_bits(face, mode), Dirty::fixed_function);
}

void shade_model(Context& context, GLenum mode) {
  if (check_enum(context, "mode", mode, {GL_FLAT, GL_SMOOTH})) {
    update(context, context.state<LightingState>().shade_model, mode, Dirty::fixed_function);
  }
}

}  // namespace tessera::gl
