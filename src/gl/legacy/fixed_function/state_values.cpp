#include "gl/legacy/fixed_function/state_values.h"

#include <cmath>

#include "base/check.h"
#include "gl/context.h"
#include "gl/legacy/assembly/assembly_state.h"
#include "gl/legacy/fixed_function/effects_state.h"
#include "gl/legacy/fixed_function/lighting_state.h"
#include "gl/legacy/fixed_function/texturing_state.h"
#include "gl/legacy/fixed_function/transform_state.h"
#include "gl/legacy/pixels/raster_position.h"
#include "gl/state/raster_state.h"

namespace tessera::gl {
namespace {

using shader::MatrixForm;
using shader::StateKind;
using shader::StateValue;

Vec4 matrix_column(const MatrixStack& stack, const StateValue& value) {
  const auto form = static_cast<MatrixForm>(value.variant);
  const bool is_inverse = form == MatrixForm::inverse || form == MatrixForm::inverse_transpose;
  const Matrix& matrix = is_inverse ? stack.inverse() : stack.top();
  return form >= MatrixForm::transpose ? matrix.row(value.index % 4) : matrix.columns[value.index % 4];
}

float inverse_length(const Vec4& vector) {
  const float length = std::sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
  return length > 0 ? 1 / length : 1;
}

Vec4 normalized(const Vec4& vector) {
  const float scale = inverse_length(vector);
  return {vector[0] * scale, vector[1] * scale, vector[2] * scale, 1};
}

Vec4 half_vector(const Light& light) {
  Vec4 sum = normalized(light.position);
  sum[2] += 1;
  return normalized(sum);
}

// base + light * material, with the alpha of that colour of the material.
Vec4 lit_color(Context& context, uint32_t face, const Vec4& base, const Vec4& light, MaterialColor color) {
  const LightingState& lighting = context.state<LightingState>();
  Vec4 result = lighting.material_color(context, color, face);
  for (size_t i = 0; i < 3; ++i) result[i] = base[i] + result[i] * light[i];
  return result;
}

Vec4 fog_parameters(const FogSettings& fog) { return {fog.density, fog.start, fog.end, 1 / (fog.end - fog.start)}; }

Vec4 depth_range(const RasterState& raster) {
  const auto near = static_cast<float>(raster.depth_ranges[0].near);
  const auto far = static_cast<float>(raster.depth_ranges[0].far);
  return {near, far, far - near, 1};
}

}  // namespace

Vec4 read_state_value(Context& context, const StateValue& value) {
  TransformState& transform = context.state<TransformState>();
  const LightingState& lighting = context.state<LightingState>();
  const TexturingState& texturing = context.state<TexturingState>();
  const EffectsState& effects = context.state<EffectsState>();
  const RasterState& raster = context.state<RasterState>();
  const auto light = [&]() -> const Light& { return lighting.lights[value.index]; };
  const auto material = [&](MaterialColor color) { return lighting.material_color(context, color, value.variant); };
  const auto product = [&](const Vec4& incoming, MaterialColor color, const Vec4& base = {}) {
    return lit_color(context, value.variant, base, incoming, color);
  };

  switch (value.kind) {
    case StateKind::modelview_matrix: return matrix_column(transform.modelview, value);
    case StateKind::projection_matrix: return matrix_column(transform.projection, value);
    case StateKind::modelview_projection_matrix: return matrix_column(transform.modelview_projection(), value);
    case StateKind::texture_matrix: return matrix_column(transform.textures[value.index / 4], value);
    case StateKind::program_matrix: return matrix_column(transform.programs[value.index / 4], value);
    case StateKind::light_ambient: return light().ambient;
    case StateKind::light_diffuse: return light().diffuse;
    case StateKind::light_specular: return light().specular;
    case StateKind::light_position: return light().position;
    case StateKind::light_half_vector: return half_vector(light());
    case StateKind::light_spot_direction: return light().spot_direction;
    case StateKind::light_attenuation: return light().attenuation;
    case StateKind::light_spot_cutoff: return {light().spot_cutoff};
    case StateKind::light_model_ambient: return lighting.ambient;
    case StateKind::material_ambient: return material(MaterialColor::ambient);
    case StateKind::material_diffuse: return material(MaterialColor::diffuse);
    case StateKind::material_specular: return material(MaterialColor::specular);
    case StateKind::material_emission: return material(MaterialColor::emission);
    case StateKind::material_shininess: return {lighting.materials[value.variant].shininess, 0, 0, 1};
    case StateKind::scene_color: {
      const Vec4 color = product(lighting.ambient, MaterialColor::ambient, material(MaterialColor::emission));
      return {color[0], color[1], color[2], material(MaterialColor::diffuse)[3]};
    }
    case StateKind::ambient_product: return product(light().ambient, MaterialColor::ambient);
    case StateKind::diffuse_product: return product(light().diffuse, MaterialColor::diffuse);
    case StateKind::specular_product: return product(light().specular, MaterialColor::specular);
    case StateKind::eye_plane: return texturing.generators[value.index][value.variant].eye_plane;
    case StateKind::object_plane: return texturing.generators[value.index][value.variant].object_plane;
    case StateKind::environment_color: return as_fragment_color(context, texturing.environment(value.index).constant);
    case StateKind::clip_plane: return transform.clip_planes[value.index];
    case StateKind::clip_space_clip_plane:
      return transform.projection.transform_plane(transform.clip_planes[value.index]);
    case StateKind::normal_scale: return {inverse_length(transform.modelview.inverse().row(2))};
    case StateKind::fog_color: return as_fragment_color(context, effects.fog.color);
    case StateKind::fog_parameters: return fog_parameters(effects.fog);
    case StateKind::point_size:
      return {raster.point_size, effects.least_point_size, effects.greatest_point_size, raster.point_fade_threshold};
    case StateKind::point_attenuation: return effects.point_attenuation;
    case StateKind::alpha_reference: return as_fragment_color(context, {effects.alpha_reference});
    case StateKind::pixel_rectangle: return context.state<RasterPositionState>().rectangle_values[value.index];
    case StateKind::depth_range: return depth_range(raster);
    case StateKind::program_environment:
    case StateKind::program_local: return context.state<AssemblyState>().parameter(value);
  }
  unreachable();
}

}  // namespace tessera::gl
