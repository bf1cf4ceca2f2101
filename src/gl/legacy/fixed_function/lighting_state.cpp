#include "gl/legacy/fixed_function/lighting_state.h"

#include <span>

#include "base/arithmetic.h"
#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/fixed_function/parameters.h"
#include "gl/state_rows.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {
namespace {

Vec4 current_color(Context& context) { return context.state<VertexState>().current_floats(legacy_attribute::color); }

constexpr StateVariable lighting_variables[] = {
    {GL_LIGHT_MODEL_AMBIENT,
     [](Context& context, GLuint, OutputValues out) { put_color(out, context.state<LightingState>().ambient); }},
    member_row<&LightingState::local_viewer>(GL_LIGHT_MODEL_LOCAL_VIEWER),
    member_row<&LightingState::two_sided>(GL_LIGHT_MODEL_TWO_SIDE),
    member_row<&LightingState::color_control>(GL_LIGHT_MODEL_COLOR_CONTROL),
    member_row<&LightingState::shade_model>(GL_SHADE_MODEL),
    member_row<&LightingState::color_material_face>(GL_COLOR_MATERIAL_FACE),
    member_row<&LightingState::color_material_mode>(GL_COLOR_MATERIAL_PARAMETER),
    constant_row<shader::limits::max_lights>(GL_MAX_LIGHTS),
    constant_row<max_light_exponent>(GL_MAX_SHININESS_NV),
    constant_row<max_light_exponent>(GL_MAX_SPOT_EXPONENT_NV),
};

template <uint32_t light>
constexpr Capability light_row() {
  static_assert(light < shader::limits::max_lights);
  return bit_row<&LightingState::enabled_lights, Dirty::fixed_function, light>(GL_LIGHT0);
}

constexpr Capability lighting_capabilities[] = {
    flag_row<&LightingState::lighting, Dirty::fixed_function>(GL_LIGHTING),
    flag_row<&LightingState::program_two_sided, Dirty::fixed_function>(GL_VERTEX_PROGRAM_TWO_SIDE),
    {GL_COLOR_MATERIAL, [](Context& context, GLuint) { return context.state<LightingState>().color_material; },
     [](Context& context, GLuint, bool enabled) {
       LightingState& state = context.state<LightingState>();
       state.settle_tracked_colors(context);
       update(context, state.color_material, enabled, Dirty::fixed_function);
     }},
    light_row<0>(),
    light_row<1>(),
    light_row<2>(),
    light_row<3>(),
    light_row<4>(),
    light_row<5>(),
    light_row<6>(),
    light_row<7>(),
};

}  // namespace

std::span<const StateVariable> LightingState::variables() const { return lighting_variables; }
std::span<const Capability> LightingState::capabilities() const { return lighting_capabilities; }

void LightingState::describe_attributes(Context&, SavedAttributes& saved) {
  if (!saved.has(GL_LIGHTING_BIT)) return;
  saved.on_push([this](Context& context) {
    settle_tracked_colors(context);
    return [](Context&) {};
  });
  saved.keep(Dirty::fixed_function, lights, materials, ambient, local_viewer, two_sided, color_control, shade_model,
             color_material, color_material_face, color_material_mode, color_material_bits);
}

Vec4 LightingState::material_color(Context& context, MaterialColor color, uint32_t face) const {
  return tracked_material() & material_bit(color, face) ? current_color(context) : materials[face].colors[color];
}

void LightingState::settle_tracked_colors(Context& context) {
  for_each_bit(tracked_material(), [&](unsigned bit) {
    materials[bit / 4].colors[static_cast<MaterialColor>(bit % 4)] = current_color(context);
  });
}

uint8_t LightingState::material_bits(GLenum face, GLenum parameter) {
  const auto of = [face](MaterialColor color) -> uint8_t {
    return (face != GL_BACK ? material_bit(color, 0) : 0) | (face != GL_FRONT ? material_bit(color, 1) : 0);
  };
  switch (parameter) {
    case GL_AMBIENT: return of(MaterialColor::ambient);
    case GL_DIFFUSE: return of(MaterialColor::diffuse);
    case GL_SPECULAR: return of(MaterialColor::specular);
    case GL_EMISSION: return of(MaterialColor::emission);
    case GL_AMBIENT_AND_DIFFUSE: return of(MaterialColor::ambient) | of(MaterialColor::diffuse);
    default: return 0;
  }
}

}  // namespace tessera::gl
