#pragma once

#include "gl/pixels/box.h"
#include "gl/values.h"

namespace tessera::gl {

// GL: PixelTransfer[if] -> $0, $1...
void pixel_transfer(Context& context, GLenum pname, InputValues value);
void pixel_zoom(Context& context, GLfloat x_factor, GLfloat y_factor);

// GL: PixelMapfv -> $0, $1, GL_FLOAT, $2
// GL: PixelMapuiv -> $0, $1, GL_UNSIGNED_INT, $2
// GL: PixelMapusv -> $0, $1, GL_UNSIGNED_SHORT, $2
void pixel_map(Context& context, GLenum map, GLsizei size, GLenum type, const void* values);
// GL: GetPixelMapfv -> $0, GL_FLOAT, $1
// GL: GetPixelMapuiv -> $0, GL_UNSIGNED_INT, $1
// GL: GetPixelMapusv -> $0, GL_UNSIGNED_SHORT, $1
// GL: GetnPixelMapfv(ARB)? -> $0, GL_FLOAT, {$2, $1}
// GL: GetnPixelMapuiv(ARB)? -> $0, GL_UNSIGNED_INT, {$2, $1}
// GL: GetnPixelMapusv(ARB)? -> $0, GL_UNSIGNED_SHORT, {$2, $1}
void get_pixel_map(Context& context, GLenum map, GLenum type, ClientMemory values);

}  // namespace tessera::gl
