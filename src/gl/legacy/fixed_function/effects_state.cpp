#include "gl/legacy/fixed_function/effects_state.h"
#include "gl/exact_conversion.h"

#include <algorithm>
#include <span>

#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/fixed_function/parameters.h"
#include "gl/pixels/pixel_state.h"
#include "gl/state_rows.h"
#include "render/draw_state.h"

namespace tessera::gl {
namespace {

const EffectsState& effects(Context& context) { return context.state<EffectsState>(); }

template <auto member>
constexpr StateVariable fog_row(GLenum name) {
  return {name, [](Context& context, GLuint, OutputValues out) { out.put(effects(context).fog.*member); }};
}

constexpr StateVariable effects_variables[] = {
    member_row<&EffectsState::least_point_size>(GL_POINT_SIZE_MIN),
    member_row<&EffectsState::greatest_point_size>(GL_POINT_SIZE_MAX),
    {GL_POINT_DISTANCE_ATTENUATION,
     [](Context& context, GLuint, OutputValues out) {
       const Vec4& factors = effects(context).point_attenuation;
       out.put(factors[0], factors[1], factors[2]);
     }},
    fog_row<&FogSettings::mode>(GL_FOG_MODE),
    fog_row<&FogSettings::source>(GL_FOG_COORD_SRC),
    fog_row<&FogSettings::distance_mode>(GL_FOG_DISTANCE_MODE_NV),
    fog_row<&FogSettings::density>(GL_FOG_DENSITY),
    fog_row<&FogSettings::start>(GL_FOG_START),
    fog_row<&FogSettings::end>(GL_FOG_END),
    fog_row<&FogSettings::index>(GL_FOG_INDEX),
    {GL_FOG_COLOR, [](Context& context, GLuint,
                      OutputValues out) { put_color(out, as_fragment_color(context, effects(context).fog.color)); }},
    member_row<&EffectsState::alpha_function>(GL_ALPHA_TEST_FUNC),
    {GL_ALPHA_TEST_REF,
     [](Context& context, GLuint, OutputValues out) {
       out.put_normalized(as_fragment_color(context, {effects(context).alpha_reference})[0]);
     }},
};

constexpr Capability effects_capabilities[] = {
    flag_row<&EffectsState::point_sprite, Dirty::raster>(GL_POINT_SPRITE),
    flag_row<&EffectsState::color_sum, Dirty::fixed_function>(GL_COLOR_SUM),
    flag_row<&EffectsState::fog_enabled, Dirty::fixed_function>(GL_FOG),
    flag_row<&EffectsState::alpha_test, Dirty::fixed_function>(GL_ALPHA_TEST),
};

}  // namespace

EffectsState::EffectsState() : greatest_point_size(render::max_point_size) {}

std::span<const StateVariable> EffectsState::variables() const { return effects_variables; }
std::span<const Capability> EffectsState::capabilities() const { return effects_capabilities; }

void EffectsState::describe_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_POINT_BIT))
    saved.keep(Dirty::fixed_function | Dirty::raster, least_point_size, greatest_point_size, point_attenuation,
               replaced_coordinates);
  if (saved.has(GL_FOG_BIT)) saved.keep(Dirty::fixed_function, fog);
  if (saved.has(GL_COLOR_BUFFER_BIT)) saved.keep(Dirty::fixed_function, alpha_function, alpha_reference);
}

Vec4 as_fragment_color(Context& context, const Vec4& color) {
  if (!clamps_fragment_colors(context)) return color;
  Vec4 clamped = color;
  for (float& channel : clamped) channel = clamp_bits_to_unit(channel);
  return clamped;
}

bool set_legacy_point_parameter(Context& context, GLenum parameter, InputValues values, Arity arity) {
  EffectsState& state = context.state<EffectsState>();
  if (parameter == GL_POINT_SIZE_MIN || parameter == GL_POINT_SIZE_MAX) {
    if (check_range(context, parameter, values.as_float(), 0, unbounded)) {
      update(context, parameter == GL_POINT_SIZE_MIN ? state.least_point_size : state.greatest_point_size,
             values.as_float(), Dirty::raster);
    }
    return true;
  }
  if (parameter != GL_POINT_DISTANCE_ATTENUATION) return false;
  if (check_array_form(context, arity, parameter)) {
    update(context, state.point_attenuation, {values.as_float(0), values.as_float(1), values.as_float(2), 1},
           Dirty::fixed_function);
  }
  return true;
}

}  // namespace tessera::gl
