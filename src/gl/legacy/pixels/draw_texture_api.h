#pragma once

// OES_draw_texture.
#include "gl/values.h"

namespace tessera::gl {

// `place` is x, y, z, the width and the height.
// GL: DrawTex[sif]OES -> $0...
// GL: DrawTex[sif]vOES -> $0
// GL: DrawTexxOES -> Fixed{$0...}
// GL: DrawTexxvOES -> Fixed{$0}
void draw_texture(Context&, InputValues place);

}  // namespace tessera::gl
