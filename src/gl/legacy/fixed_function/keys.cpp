#include "gl/legacy/fixed_function/keys.h"

#include <array>
#include <optional>

#include "base/arithmetic.h"
#include "gl/checks.h"
#include "gl/legacy/fixed_function/effects_state.h"
#include "gl/legacy/fixed_function/lighting_state.h"
#include "gl/legacy/fixed_function/texturing_state.h"
#include "gl/legacy/fixed_function/transform_state.h"
#include "gl/legacy/immediate/immediate_state.h"
#include "gl/pixels/pixel_state.h"
#include "gl/texture/texture.h"
#include "gl/texture/texture_state.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {
namespace {

using shader::CombineArgument;
using shader::CombineFunction;
using shader::CombineOperand;
using shader::Combiner;
using shader::CombineSource;
using shader::CoordinateSource;
using shader::Dimension;

bool attenuates(const Vec4& factors) { return factors[0] != 1 || factors[1] != 0 || factors[2] != 0; }

void describe_lighting(const LightingState& state, shader::FixedVertexKey& key) {
  key.lighting = true;
  key.two_sided = state.two_sided;
  key.tracked_material = state.tracked_material();
  for (uint32_t face = 0; face <= uint32_t{state.two_sided}; ++face) {
    key.has_highlights |= !is_black(state.materials[face].colors[MaterialColor::specular]) ||
                          ((key.tracked_material | key.varying_material) & material_bit(MaterialColor::specular, face));
  }
  key.local_viewer = key.has_highlights && state.local_viewer;
  key.separate_specular = key.has_highlights && state.color_control == GL_SEPARATE_SPECULAR_COLOR;
  key.lights = state.enabled_lights;
  for_each_bit(key.lights, [&](unsigned index) {
    const Light& light = state.lights[index];
    const bool is_positional = light.is_positional();
    key.positional_lights |= is_positional << index;
    key.attenuated_lights |= (is_positional && attenuates(light.attenuation)) << index;
    key.spot_lights |= (light.spot_cutoff != no_spot_cutoff) << index;
  });
}

CoordinateSource coordinate_source(GLenum mode) {
  switch (mode) {
    case GL_OBJECT_LINEAR: return CoordinateSource::object_linear;
    case GL_EYE_LINEAR: return CoordinateSource::eye_linear;
    case GL_SPHERE_MAP: return CoordinateSource::sphere_map;
    case GL_REFLECTION_MAP: return CoordinateSource::reflection_map;
    default: return CoordinateSource::normal_map;
  }
}

CombineFunction combine_function(GLenum mode, GLenum function) {
  if (mode == GL_COMBINE4_NV && function == GL_ADD) return CombineFunction::add_products;
  if (mode == GL_COMBINE4_NV && function == GL_ADD_SIGNED) return CombineFunction::add_products_signed;
  switch (function) {
    case GL_REPLACE: return CombineFunction::replace;
    case GL_MODULATE: return CombineFunction::modulate;
    case GL_ADD: return CombineFunction::add;
    case GL_ADD_SIGNED: return CombineFunction::add_signed;
    case GL_INTERPOLATE: return CombineFunction::interpolate;
    case GL_SUBTRACT: return CombineFunction::subtract;
    case GL_MODULATE_ADD_ATI: return CombineFunction::modulate_add;
    case GL_MODULATE_SIGNED_ADD_ATI: return CombineFunction::modulate_add_signed;
    case GL_MODULATE_SUBTRACT_ATI: return CombineFunction::modulate_subtract;
    case GL_DOT3_RGB_EXT:
    case GL_DOT3_RGB: return CombineFunction::dot3_rgb;
    default: return CombineFunction::dot3_rgba;
  }
}

CombineSource combine_source(GLenum source, uint32_t unit) {
  switch (source) {
    case GL_PREVIOUS: return CombineSource::previous;
    case GL_PRIMARY_COLOR: return CombineSource::primary_color;
    case GL_CONSTANT: return CombineSource::constant;
    case GL_ZERO: return CombineSource::zero;
    case GL_ONE: return CombineSource::one;
    case GL_TEXTURE: return shader::texture_source(unit);
    default: return shader::texture_source(source - GL_TEXTURE0);
  }
}

// Null if it reads a unit that is not enabled.
std::optional<Combiner> explicit_combiner(GLenum mode, const CombineSettings& settings, uint32_t unit,
                                          uint8_t enabled_units) {
  Combiner combiner = {.function = combine_function(mode, settings.function),
                       .scale = static_cast<uint8_t>(settings.scale)};
  if (is_one_of(settings.function, {GL_DOT3_RGB_EXT, GL_DOT3_RGBA_EXT})) combiner.scale = 1;
  for (uint32_t i = 0; i < argument_count(combiner.function); ++i) {
    const uint32_t other_unit = settings.sources[i] - GL_TEXTURE0;
    if (other_unit < shader::limits::max_fixed_function_texture_units && !(enabled_units >> other_unit & 1)) {
      return std::nullopt;
    }
    combiner.arguments[i] = {combine_source(settings.sources[i], unit),
                             static_cast<CombineOperand>(settings.operands[i] - GL_SRC_COLOR)};
  }
  return combiner;
}

// The five fixed texture functions (GL 3.3 compatibility, tables 3.25 and 3.26). What the format lacks passes through.
void describe_texture_function(GLenum mode, GLenum base_format, uint32_t unit, shader::FixedTextureUnit& key) {
  const CombineArgument previous;
  const CombineArgument texel = {shader::texture_source(unit)};
  if (mode == GL_DECAL) {
    key.color = {CombineFunction::interpolate, {texel, previous, {texel.source, CombineOperand::alpha}}};
    return;
  }
  const Combiner modulate = {CombineFunction::modulate, {previous, texel}};
  Combiner combiner = modulate;
  if (mode == GL_REPLACE) combiner = {CombineFunction::replace, {texel}};
  if (mode == GL_ADD) combiner = {CombineFunction::add, {previous, texel}};
  if (mode == GL_BLEND) combiner = {CombineFunction::interpolate, {{{CombineSource::constant}, previous, texel}}};

  if (base_format != GL_ALPHA) key.color = combiner;
  if (is_one_of(base_format, {GL_ALPHA, GL_LUMINANCE_ALPHA, GL_RGBA, GL_INTENSITY})) {
    key.alpha = mode == GL_REPLACE || base_format == GL_INTENSITY ? combiner : modulate;
  }
}

Dimension dimension_of(ir::TextureTarget target) {
  switch (target) {
    case ir::TextureTarget::texture_1d: return Dimension::d1;
    case ir::TextureTarget::texture_2d: return Dimension::d2;
    case ir::TextureTarget::texture_3d: return Dimension::d3;
    case ir::TextureTarget::cube: return Dimension::cube;
    default: return Dimension::rectangle;
  }
}

void describe_unit(Context& context, uint32_t unit, const Texture& texture, shader::FixedFragmentKey& key) {
  shader::FixedTextureUnit& described = key.units[unit];
  described.dimension = dimension_of(texture.target());
  described.shadow = effective_sampler(context, unit, texture).compares;
  described.projective = described.dimension != Dimension::cube;
  const TextureEnvironment& environment = context.state<TexturingState>().environment(unit);
  if (environment.mode != GL_COMBINE && environment.mode != GL_COMBINE4_NV) {
    return describe_texture_function(environment.mode, texture.sampled_base_format(), unit, described);
  }
  // A unit that reads a disabled one does nothing (GL_ARB_texture_env_crossbar).
  const std::optional<Combiner> color = explicit_combiner(environment.mode, environment.color, unit, key.enabled_units);
  const std::optional<Combiner> alpha = explicit_combiner(environment.mode, environment.alpha, unit, key.enabled_units);
  if (!color || !alpha) return;
  described.color = *color;
  described.alpha = *alpha;
}

shader::FogDistance fog_distance(const FogSettings& fog) {
  using enum shader::FogDistance;
  if (fog.source == GL_FOG_COORD) return coordinate;
  return fog.distance_mode == GL_EYE_RADIAL_NV ? radial : fog.distance_mode == GL_EYE_PLANE ? signed_depth : depth;
}

shader::FogMode fog_mode(const EffectsState& effects) {
  using enum shader::FogMode;
  if (!effects.fog_enabled) return none;
  return effects.fog.mode == GL_LINEAR ? linear : effects.fog.mode == GL_EXP ? exp : exp2;
}

}  // namespace

shader::FixedVertexKey fixed_vertex_key(Context& context, uint8_t read_units) {
  const TransformState& transform = context.state<TransformState>();
  const TexturingState& texturing = context.state<TexturingState>();
  const EffectsState& effects = context.state<EffectsState>();
  shader::FixedVertexKey key;
  key.varying_material = context.state<ImmediateState>().varying_material;
  if (context.state<LightingState>().lighting) describe_lighting(context.state<LightingState>(), key);
  bool uses_normal = key.lighting;
  for (uint32_t axis = 0; axis < texturing.generated_units.size(); ++axis) {
    for_each_bit<uint8_t>(texturing.generated_units[axis] & read_units, [&](unsigned unit) {
      key.coordinate_sources[unit][axis] = coordinate_source(texturing.generators[unit][axis].mode);
      uses_normal |= key.coordinate_sources[unit][axis] >= CoordinateSource::sphere_map;
    });
  }
  key.texture_matrices = transform.texture_matrices & read_units;
  key.normalizes = uses_normal && transform.normalize;
  key.rescales_normal = uses_normal && transform.rescale_normal && !transform.normalize;
  key.fog_distance = fog_distance(effects.fog);
  key.attenuates_points = attenuates(effects.point_attenuation);
  key.has_point_size_array = context.state<VertexState>().array->enabled >> legacy_attribute::point_size & 1;
  return key;
}

shader::FixedFragmentKey fixed_fragment_key(Context& context, bool has_fixed_vertex_stage) {
  const LightingState& lighting = context.state<LightingState>();
  const EffectsState& effects = context.state<EffectsState>();
  shader::FixedFragmentKey key = {.clamps = clamps_fragment_colors(context), .fog = fog_mode(effects)};
  key.adds_secondary_color = has_fixed_vertex_stage && lighting.lighting
                                 ? lighting.color_control == GL_SEPARATE_SPECULAR_COLOR
                                 : effects.color_sum;
  std::array<const Texture*, shader::limits::max_fixed_function_texture_units> textures;
  for (uint32_t unit = 0; unit < textures.size(); ++unit) {
    textures[unit] = enabled_texture(context, unit);
    key.enabled_units |= (textures[unit] != nullptr) << unit;
  }
  for_each_bit(key.enabled_units, [&](unsigned unit) { describe_unit(context, unit, *textures[unit], key); });
  return key;
}

}  // namespace tessera::gl
