#include "gl/legacy/fixed_function/texturing_state.h"

#include <optional>
#include <span>

#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/fixed_function/transform_state.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

constexpr StateVariable texturing_variables[] = {
    constant_row<shader::limits::max_fixed_function_texture_units>(GL_MAX_TEXTURE_UNITS),
    constant_row<shader::limits::max_texture_coordinates>(GL_MAX_TEXTURE_COORDS),
};

template <GLenum name>
constexpr Capability generator_row() {
  constexpr uint32_t axis = name - GL_TEXTURE_GEN_S;
  return {name,
          [](Context& context, GLuint) {
            const std::optional<uint32_t> unit = checked_coordinate_unit(context);
            return unit && (context.state<TexturingState>().generated_units[axis] >> *unit & 1) != 0;
          },
          [](Context& context, GLuint, bool enabled) {
            const std::optional<uint32_t> unit = checked_coordinate_unit(context);
            uint8_t& units = context.state<TexturingState>().generated_units[axis];
            if (unit) update_bit(context, units, *unit, enabled, Dirty::fixed_function);
          }};
}

constexpr Capability axis_rows[] = {generator_row<GL_TEXTURE_GEN_S>(), generator_row<GL_TEXTURE_GEN_T>(),
                                    generator_row<GL_TEXTURE_GEN_R>()};

constexpr Capability texturing_capabilities[] = {
    {.name = GL_TEXTURE_GEN_STR_OES,
     .read = axis_rows[0].read,
     .write =
         [](Context& context, GLuint, bool enabled) {
           for (const Capability& axis : axis_rows) axis.write(context, 0, enabled);
         },
     .apis = es1_only},
    generator_row<GL_TEXTURE_GEN_S>(),
    generator_row<GL_TEXTURE_GEN_T>(),
    generator_row<GL_TEXTURE_GEN_R>(),
    generator_row<GL_TEXTURE_GEN_Q>(),
};

}  // namespace

TexturingState::TexturingState(Api api) {
  for (auto& [s, t, r, q] : generators) {
    s.object_plane = s.eye_plane = {1, 0, 0, 0};
    t.object_plane = t.eye_plane = {0, 1, 0, 0};
    if (is_es_api(api)) s.mode = t.mode = r.mode = GL_REFLECTION_MAP;
  }
}

std::span<const StateVariable> TexturingState::variables() const { return texturing_variables; }
std::span<const Capability> TexturingState::capabilities() const { return texturing_capabilities; }

void TexturingState::describe_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_TEXTURE_BIT)) {
    saved.keep(Dirty::fixed_function, generators);
    saved.on_push([this](Context&) {
      return [environments = environments_](Context& context) {
        update(context, context.state<TexturingState>().environments_, environments,
               Dirty::fixed_function | Dirty::textures);
      };
    });
  }
  if (saved.has(GL_TEXTURE_BIT | GL_ENABLE_BIT)) saved.keep(Dirty::fixed_function, generated_units);
}

}  // namespace tessera::gl
