#pragma once

// Rasterisation (GL 4.6 core, 13.6 and 14).
#include "gl/legacy/fixed_function/arity.h"
#include "gl/values.h"

namespace tessera::gl {

void provoking_vertex(Context&, GLenum mode);

// GL: PointSize
// GL: PointSizex -> from_fixed($0)
void point_size(Context&, GLfloat size);
// GL: PointParameter[if] -> Arity::single, $0, $1...
// GL: PointParameter[if]v -> Arity::array, $0, $1
// GL: PointParameterx -> Arity::single, $0, Fixed{$1...}
// GL: PointParameterxv -> Arity::array, $0, Fixed{$1}
void point_parameter(Context&, Arity arity, GLenum name, InputValues values);
// GL: LineWidth
// GL: LineWidthx -> from_fixed($0)
void line_width(Context&, GLfloat width);

void cull_face(Context&, GLenum mode);
void front_face(Context&, GLenum mode);
void polygon_mode(Context&, GLenum face, GLenum mode);
// GL: PolygonOffset -> $0, $1, 0
// GL: PolygonOffsetx -> from_fixed($0), from_fixed($1), 0
// GL: PolygonOffsetClamp
void polygon_offset(Context&, GLfloat factor, GLfloat units, GLfloat clamp);

// GL: SampleCoverage
// GL: SampleCoveragex -> from_fixed($0), $1
void sample_coverage(Context&, GLfloat value, GLboolean invert);
void sample_maski(Context&, GLuint index, GLbitfield mask);
void min_sample_shading(Context&, GLfloat value);

}  // namespace tessera::gl
