#pragma once

// Viewports, depth ranges and scissor boxes (GL 4.6 core, 13.8.1 and 14.9.2).
#include "gl/values.h"

namespace tessera::gl {

void viewport(Context&, GLint x, GLint y, GLsizei width, GLsizei height);
// GL: ViewportIndexedf -> $0, 1, $1...
// GL: ViewportIndexedfv -> $0, 1, $1
// GL: ViewportArrayv
void set_viewports(Context&, GLuint first, GLsizei count, InputValues values);

// GL: DepthRangef?
// GL: DepthRangex -> from_fixed($0), from_fixed($1)
void depth_range(Context&, GLdouble near, GLdouble far);
// GL: DepthRangeIndexed(fOES)? -> $0, 1, $1...
// GL: DepthRangeArray(v|fvOES)
void set_depth_ranges(Context&, GLuint first, GLsizei count, InputValues values);

void scissor(Context&, GLint x, GLint y, GLsizei width, GLsizei height);
// GL: ScissorIndexed -> $0, 1, $1...
// GL: ScissorIndexedv -> $0, 1, $1
// GL: ScissorArrayv
void set_scissors(Context&, GLuint first, GLsizei count, InputValues values);

void clip_control(Context&, GLenum origin, GLenum depth_mode);

}  // namespace tessera::gl
