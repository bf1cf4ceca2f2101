#include "gl/vertex/vertex_state.h"

#include <algorithm>
#include <span>

#include "base/arithmetic.h"
#include "gl/state_rows.h"
#include "render/draw_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

// Only advice to the application: large draws are never slower than small ones.
constexpr GLint recommended_draw_size = 1 << 24;

constexpr auto initial_attributes = [] {
  std::array<VertexAttribute, attribute_location_count> attributes;
  for (uint32_t index = 0; index < attributes.size(); ++index) attributes[index].binding = index;
  attributes[legacy_attribute::normal].format.components = 3;
  attributes[legacy_attribute::secondary_color].format.components = 3;
  return attributes;
}();

template <auto member>
constexpr StateVariable binding_row(GLenum name) {
  return {name,
          [](Context& context, GLuint index, OutputValues out) {
            put_state(out, context.state<VertexState>().array->bindings[index].*member);
          },
          max_vertex_bindings};
}

void put_restart_index(Context& context, GLuint, OutputValues out) {
  out.put_bits(context.state<VertexState>().restart_index);
}

constexpr StateVariable vertex_variables[] = {
    member_row<&VertexState::array>(GL_VERTEX_ARRAY_BINDING),
    {GL_PRIMITIVE_RESTART_INDEX, put_restart_index},
    only(compatibility_only, StateVariable{GL_PRIMITIVE_RESTART_INDEX_NV, put_restart_index}),
    binding_row<&VertexBinding::buffer>(GL_VERTEX_BINDING_BUFFER),
    binding_row<&VertexBinding::offset>(GL_VERTEX_BINDING_OFFSET),
    binding_row<&VertexBinding::stride>(GL_VERTEX_BINDING_STRIDE),
    binding_row<&VertexBinding::divisor>(GL_VERTEX_BINDING_DIVISOR),
    constant_row<max_vertex_bindings>(GL_MAX_VERTEX_ATTRIB_BINDINGS),
    constant_row<max_vertex_relative_offset>(GL_MAX_VERTEX_ATTRIB_RELATIVE_OFFSET),
    constant_row<max_vertex_stride>(GL_MAX_VERTEX_ATTRIB_STRIDE),
    constant_row<recommended_draw_size>(GL_MAX_ELEMENTS_VERTICES),
    constant_row<recommended_draw_size>(GL_MAX_ELEMENTS_INDICES),
};

constexpr Capability vertex_capabilities[] = {
    flag_row<&VertexState::primitive_restart, Dirty::none>(GL_PRIMITIVE_RESTART),
    legacy(flag_row<&VertexState::primitive_restart, Dirty::none>(GL_PRIMITIVE_RESTART_NV)),
    flag_row<&VertexState::restarts_at_fixed_index, Dirty::none>(GL_PRIMITIVE_RESTART_FIXED_INDEX),
};

render::VertexAttribute source_of(const VertexState& state, uint32_t location) {
  const VertexAttribute& attribute = state.array->attribute_at(location);
  const VertexBinding& binding = state.array->bindings[attribute.binding];
  if (!(state.array->fed_locations() >> location & 1) || !binding.buffer) return current_source(state, location);
  return {
      .buffer = &binding.buffer->storage(),
      // An offset past every buffer must stay there, rather than wrap round.
      .offset = std::min(binding.offset, render::max_storage_size) + attribute.relative_offset,
      .stride = binding.stride,
      .divisor = binding.divisor,
      .format = attribute.format,
  };
}

}  // namespace

ArraySet::ArraySet() : attributes(initial_attributes) {}

VertexState::VertexState() {
  current[legacy_attribute::normal].bits = float_attribute(0, 0, 1);
  current[legacy_attribute::color].bits = float_attribute(1, 1, 1);
  current[legacy_attribute::color_index].bits = float_attribute(1);
  current[legacy_attribute::edge_flag].bits = float_attribute(1);
}

std::span<const StateVariable> VertexState::variables() const { return vertex_variables; }
std::span<const Capability> VertexState::capabilities() const { return vertex_capabilities; }

VertexArray* checked_vertex_array(Context& context) {
  VertexArray* array = context.state<VertexState>().array.get();
  if (array->name() != 0 || !context.is_core_profile()) return array;
  context.raise(GL_INVALID_OPERATION, "no vertex array is bound, and the core profile has no default one");
  return nullptr;
}

void flush_vertex_state(Context& context, uint32_t used) {
  VertexState& state = context.state<VertexState>();
  for_each_bit(used & ~state.flushed_locations, [&](uint32_t location) {
    context.recorder().set_vertex_attribute(location, source_of(state, location));
  });
  state.flushed_locations |= used;
}

render::VertexAttribute current_source(const VertexState& state, uint32_t location) {
  return {.constant = state.current[location].bits,
          .upper_constant = state.upper_halves[location % max_vertex_attributes]};
}

}  // namespace tessera::gl
