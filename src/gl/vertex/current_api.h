#pragma once

// The current values of generic attributes (GL 4.6 core, 10.2).
#include "gl/legacy/immediate/immediate.h"
#include "gl/values.h"
#include "gl/vertex/attribute_vector.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {

// GL: VertexAttrib([1-4])[sfd] -> $0, to_attribute<\1>($1...)
// GL: VertexAttrib([1-4])(u?[bsi]|[fd])v -> $0, to_attribute<\1>($1)
// GL: VertexAttrib4Nub -> $0, to_attribute<4, true>($1...)
// GL: VertexAttrib4Nu?[bsi]v -> $0, to_attribute<4, true>($1)
inline void vertex_attrib(Context& context, GLuint index, AttributeVector value) {
  if (check_attribute_index(context, index)) set_generic_attribute(context, index, value, ValueType::f32);
}
// GL: VertexAttribI([1-4])u?i -> $0, \1, $1...
// GL: VertexAttribI([1-4])u?[bsi]v -> $0, \1, $1
void vertex_attrib_integer(Context&, GLuint index, int components, InputValues values);
// GL: VertexAttribP([1-4])ui -> $0, \1, $1, $2, $3...
// GL: VertexAttribP([1-4])uiv -> $0, \1, $1, $2, $3
void vertex_attrib_packed(Context&, GLuint index, int components, GLenum type, bool normalized, const GLuint* value);

// GL: VertexAttribL([1-4])d -> $0, \1, $1...
// GL: VertexAttribL([1-4])dv -> $0, \1, $1
void vertex_attrib_wide(Context&, GLuint index, int components, InputValues values);

}  // namespace tessera::gl
