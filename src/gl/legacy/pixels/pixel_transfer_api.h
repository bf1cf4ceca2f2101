#pragma once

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
void get_pixel_map(Context& context, GLenum map, GLenum type, void* values);

}  // namespace tessera::gl
