#pragma once

// Line and polygon stipple (GL 4.6 compatibility, 14.5.2 and 14.6.2). Their state is in RasterState.
#include "gl/pixels/box.h"

namespace tessera::gl {

void line_stipple(Context&, GLint factor, GLushort pattern);
void polygon_stipple(Context&, const GLubyte* pattern);
// GL: GetPolygonStipple
// GL: GetnPolygonStipple -> {$1, $0}
void get_polygon_stipple(Context&, ClientMemory pattern);

}  // namespace tessera::gl
