#pragma once

#include "gl/types.h"

namespace tessera::render {
struct Draw;
}

namespace tessera::gl {

// Checks the context's state against a draw of `mode`, gives the recorder what has changed, and sets the topology.
// False means that nothing is to be drawn; any error has been raised.
bool prepare_draw(Context& context, GLenum mode, render::Draw& draw);

}  // namespace tessera::gl
