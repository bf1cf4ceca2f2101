#pragma once

#include "gl/values.h"

// GL 3.3 compatibility, 2.12.1 and 2.21.
namespace tessera::gl {

void matrix_mode(Context& context, GLenum mode);
void push_matrix(Context& context);
void pop_matrix(Context& context);
void load_identity(Context& context);
// GL: LoadMatrix[fd] -> $0, false
// GL: LoadTransposeMatrix[fd] -> $0, true
void load_matrix(Context& context, InputValues values, bool transposed);
// GL: MultMatrix[fd] -> $0, false
// GL: MultTransposeMatrix[fd] -> $0, true
void multiply_matrix(Context& context, InputValues values, bool transposed);
// GL: Rotate[fd]
void rotate(Context& context, double degrees, double x, double y, double z);
// GL: Translate[fd]
void translate(Context& context, float x, float y, float z);
// GL: Scale[fd]
void scale(Context& context, float x, float y, float z);
void frustum(Context& context, double left, double right, double bottom, double top, double near, double far);
void ortho(Context& context, double left, double right, double bottom, double top, double near, double far);

void clip_plane(Context& context, GLenum plane, InputValues equation);
void get_clip_plane(Context& context, GLenum plane, OutputValues out);

}  // namespace tessera::gl
