#pragma once

// What all the drawing commands do, once they have checked their own arguments.
#include "gl/types.h"

namespace tessera::render {
struct Draw;
}

namespace tessera::gl {

// These fill in what all the draws of one command have in common. False means that nothing is to be drawn.
bool prepare_array_draw(Context& context, GLenum mode, render::Draw& draw);
bool prepare_indexed_draw(Context& context, GLenum mode, GLenum type, render::Draw& draw);

void record_draw(Context& context, const render::Draw& draw);

}  // namespace tessera::gl
