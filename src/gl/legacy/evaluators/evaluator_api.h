#pragma once

#include "gl/values.h"

// GL 3.3 compatibility, 5.1 and 6.1.3.
namespace tessera::gl {

// GL: Map1[fd]
void define_curve(Context& context, GLenum target, float u1, float u2, GLint stride, GLint order, InputValues points);
// GL: Map2[fd]
void define_surface(Context& context, GLenum target, float u1, float u2, GLint u_stride, GLint u_order, float v1,
                    float v2, GLint v_stride, GLint v_order, InputValues points);
// GL: GetMap[fdi]v -> $0, $1, INT64_MAX, $2
// GL: GetnMap[fdi]v -> $0, $1, $2 / int64_t{sizeof(*$3)}, $3
void get_map(Context& context, GLenum target, GLenum query, int64_t capacity, OutputValues out);

// GL: MapGrid1[fd] -> 1, $0, $1, $2, 1, 0, 1
// GL: MapGrid2[fd] -> 2, $0, $1, $2, $3, $4, $5
void set_map_grid(Context& context, int dimensions, GLint u_segments, float u1, float u2, GLint v_segments, float v1,
                  float v2);

// GL: EvalCoord([12])[fd] -> \1, $0...
// GL: EvalCoord([12])[fd]v -> \1, $0
void evaluate_coordinates(Context& context, int dimensions, InputValues coordinates);
// GL: EvalPoint1 -> 1, $0, 0
// GL: EvalPoint2 -> 2, $0, $1
void evaluate_grid_point(Context& context, int dimensions, GLint i, GLint j);
void eval_mesh1(Context& context, GLenum mode, GLint first, GLint last);
void eval_mesh2(Context& context, GLenum mode, GLint first_i, GLint last_i, GLint first_j, GLint last_j);

}  // namespace tessera::gl
