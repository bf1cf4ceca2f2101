#include "gl/legacy/immediate/immediate_state.h"

#include <array>
#include <span>

#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/fixed_function/parameters.h"
#include "gl/legacy/fixed_function/transform_state.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

using namespace legacy_attribute;

std::array<float, 4> current_value(Context& context, uint32_t location) {
  return context.state<VertexState>().current_floats(location);
}

template <uint32_t location, int components>
constexpr StateVariable normalized_row(GLenum name) {
  return {name, [](Context& context, GLuint, OutputValues out) {
            const std::array<float, 4> value = current_value(context, location);
            out.put_normalized(std::span(value).first(components));
          }};
}

template <uint32_t location>
constexpr StateVariable scalar_row(GLenum name) {
  return {name, [](Context& context, GLuint, OutputValues out) { out.put(current_value(context, location)[0]); }};
}

void put_texture_coordinates(Context& context, GLuint, OutputValues out) {
  if (const auto unit = checked_coordinate_unit(context))
    put_vector(out, current_value(context, texture_coordinate + *unit));
}

constexpr StateVariable immediate_variables[] = {
    normalized_row<color, 4>(GL_CURRENT_COLOR),
    normalized_row<secondary_color, 4>(GL_CURRENT_SECONDARY_COLOR),
    normalized_row<normal, 3>(GL_CURRENT_NORMAL),
    scalar_row<fog_coordinate>(GL_CURRENT_FOG_COORD),
    scalar_row<color_index>(GL_CURRENT_INDEX),
    {GL_EDGE_FLAG,
     [](Context& context, GLuint, OutputValues out) { out.put(current_value(context, edge_flag)[0] != 0); }},
    {GL_CURRENT_TEXTURE_COORDS, put_texture_coordinates},
};

}  // namespace

std::span<const StateVariable> ImmediateState::variables() const { return immediate_variables; }

void ImmediateState::describe_attributes(Context& context, SavedAttributes& saved) {
  if (saved.has(GL_CURRENT_BIT)) saved.keep(Dirty::vertex_array, context.state<VertexState>().current);
}

}  // namespace tessera::gl
