#pragma once

#include "gl/draw/primitive_mode.h"

namespace tessera::gl {

// Checks the context's state against a draw of `mode`, and gives the recorder what has changed, but for the vertex
// attributes. False means that nothing is to be drawn; any error has been raised.
bool validate_pipeline(Context& context, const PrimitiveMode& mode);
// The same, but false too while conditional rendering discards draws.
bool prepare_pipeline(Context& context, const PrimitiveMode& mode);

// A bit for each attribute location that the prepared pipeline reads.
uint32_t used_locations(Context& context);

// Prepares a draw from the bound vertex array. While a display list is being compiled, only the arrays are checked.
bool prepare_draw(Context& context, const PrimitiveMode& mode);

}  // namespace tessera::gl
