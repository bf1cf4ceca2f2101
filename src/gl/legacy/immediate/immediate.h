#pragma once

// Immediate mode, for the commands that are defined in terms of it.
#include <bit>

#include "gl/checks.h"
#include "gl/legacy/immediate/immediate_api.h"
#include "gl/state_rows.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {

inline void set_attribute(Context& context, uint32_t location, const AttributeValue& value) {
  set_attribute(context, location, std::bit_cast<AttributeVector>(value));
}

void add_attribute_to_list(Context& context, uint32_t location, AttributeVector value, ValueType type);

// For a location whose value need not be of floats, in any kind of context.
inline void set_generic_attribute(Context& context, uint32_t location, AttributeVector value, ValueType type) {
  if (context.mode().compiles_list) return add_attribute_to_list(context, location, value, type);
  CurrentAttribute& current = context.state<VertexState>().current[location];
  current.type = type;
  if (context.mode().has_batch) return set_attribute(context, location, value);
  update(context, current.bits, std::bit_cast<AttributeValue>(value), Dirty::vertex_array);
}

// Raises the error of a vertex command with a bad argument. These commands run while a list is being compiled, but the
// error is then due when it is called.
[[gnu::cold]] void reject_vertex_command(Context& context, GLuint argument, void (*raise)(Context&, GLuint argument));

inline bool check_attribute_index(Context& context, GLuint index) {
  if (index < max_vertex_attributes) return true;
  reject_vertex_command(context, index, [](Context& context, GLuint bad) {
    raise_bad_index(context, "index", bad, max_vertex_attributes);
  });
  return false;
}

// Between glBegin and glEnd, lets the vertices so far keep a colour of the material that is about to change. `index` is
// the position of its material_bit.
void vary_material(Context& context, uint32_t index, const AttributeValue& before, const AttributeValue& after);

}  // namespace tessera::gl
