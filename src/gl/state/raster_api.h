#pragma once

// Clipping, the viewport and rasterisation (GL 4.6 core, 13 and 14).
#include "gl/legacy/fixed_function/arity.h"
#include "gl/values.h"

namespace tessera::gl {

void viewport(Context&, GLint x, GLint y, GLsizei width, GLsizei height);
void depth_range(Context&, GLdouble near, GLdouble far);
void clip_control(Context&, GLenum origin, GLenum depth_mode);
void provoking_vertex(Context&, GLenum mode);

void point_size(Context&, GLfloat size);
// GL: PointParameter[if] -> Arity::single, $0, $1...
// GL: PointParameter[if]v -> Arity::array, $0, $1
void point_parameter(Context&, Arity arity, GLenum name, InputValues values);
void line_width(Context&, GLfloat width);

void cull_face(Context&, GLenum mode);
void front_face(Context&, GLenum mode);
void polygon_mode(Context&, GLenum face, GLenum mode);
// GL: PolygonOffset -> $0, $1, 0
// GL: PolygonOffsetClamp
void polygon_offset(Context&, GLfloat factor, GLfloat units, GLfloat clamp);

void sample_coverage(Context&, GLfloat value, GLboolean invert);
void sample_maski(Context&, GLuint index, GLbitfield mask);

}  // namespace tessera::gl
