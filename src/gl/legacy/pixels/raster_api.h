#pragma once

#include "gl/pixels/box.h"
#include "gl/values.h"

namespace tessera::gl {

// GL: RasterPos([234])[sifd] -> \1, $0...
// GL: RasterPos([234])[sifd]v -> \1, $0
void raster_pos(Context& context, int size, InputValues coordinates);
// GL: WindowPos([23])[sifd] -> \1, $0...
// GL: WindowPos([23])[sifd]v -> \1, $0
// GL: WindowPos4[sifd]MESA -> 4, $0...
// GL: WindowPos4[sifd]vMESA -> 4, $0
void window_pos(Context& context, int size, InputValues coordinates);

// GL: DrawPixels -> {$0, $1, 1}, {$2, $3, $4}
void draw_pixels(Context& context, const Extent& size, const PixelArguments& pixels);
// GL: CopyPixels -> {$0, $1, 0, {$2, $3, 1}}, $4
void copy_pixels(Context& context, const Box& area, GLenum type);
void bitmap(Context& context, GLsizei width, GLsizei height, GLfloat x_origin, GLfloat y_origin, GLfloat x_move,
            GLfloat y_move, const GLubyte* bits);

}  // namespace tessera::gl
