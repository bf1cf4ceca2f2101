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
// GL: LoadMatrixx -> Fixed{$0}, false
void load_matrix(Context& context, InputValues values, bool transposed);
// GL: MultMatrix[fd] -> $0, false
// GL: MultTransposeMatrix[fd] -> $0, true
// GL: MultMatrixx -> Fixed{$0}, false
void multiply_matrix(Context& context, InputValues values, bool transposed);
// GL: Rotate[fd]
// GL: Rotatex -> from_fixed($0), from_fixed($1), from_fixed($2), from_fixed($3)
void rotate(Context& context, double degrees, double x, double y, double z);
// GL: Translate[fd]
// GL: Translatex -> from_fixed($0), from_fixed($1), from_fixed($2)
void translate(Context& context, float x, float y, float z);
// GL: Scale[fd]
// GL: Scalex -> from_fixed($0), from_fixed($1), from_fixed($2)
void scale(Context& context, float x, float y, float z);
// GL: Frustumf?
// GL: Frustumx -> from_fixed($0), from_fixed($1), from_fixed($2), from_fixed($3), from_fixed($4), from_fixed($5)
void frustum(Context& context, double left, double right, double bottom, double top, double near, double far);
// GL: Orthof?
// GL: Orthox -> from_fixed($0), from_fixed($1), from_fixed($2), from_fixed($3), from_fixed($4), from_fixed($5)
void ortho(Context& context, double left, double right, double bottom, double top, double near, double far);
GLbitfield query_matrixx_oes(Context& context, GLfixed* mantissas, GLint* exponents);

// GL: ClipPlanef?
// GL: ClipPlanex -> $0, Fixed{$1}
void clip_plane(Context& context, GLenum plane, InputValues equation);
// GL: GetClipPlanef?
// GL: GetClipPlanex -> $0, Fixed{$1}
void get_clip_plane(Context& context, GLenum plane, OutputValues out);

}  // namespace tessera::gl
