#pragma once

// Immediate mode, for the commands that are defined in terms of it.
#include <bit>

#include "gl/legacy/immediate/immediate_api.h"

namespace tessera::gl {

inline void set_attribute(Context& context, uint32_t location, const AttributeValue& value) {
  set_attribute(context, location, std::bit_cast<AttributeVector>(value));
}

// For a location whose value need not be of floats.
void set_generic_attribute(Context& context, uint32_t location, AttributeVector value, ValueType type);

// Draws the vertices that are waiting in the batch, or the bitmaps in theirs. Every entry point does so before it runs,
// but for those that add to a batch.
void flush_vertices(Context& context);

// Between glBegin and glEnd, lets the vertices so far keep a colour of the material that is about to change. `index` is
// the position of its material_bit.
void vary_material(Context& context, uint32_t index, const AttributeValue& before, const AttributeValue& after);

}  // namespace tessera::gl
