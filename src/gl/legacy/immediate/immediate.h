#pragma once

// Immediate mode, for the commands that are defined in terms of it.
#include "gl/legacy/immediate/immediate_api.h"

namespace tessera::gl {

// Draws the vertices that are waiting in the batch, if any are. Every entry point does so before it runs, but for those
// that add to the batch.
void flush_vertices(Context& context);

}  // namespace tessera::gl
