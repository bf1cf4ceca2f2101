#pragma once

// Immediate mode and the current values (GL 4.6 compatibility, 10.2, 10.7 and 10.8). While a display list is being
// compiled, these commands add themselves to it.
#include "gl/values.h"
#include "gl/vertex/attribute_vector.h"
#include "shader/legacy/attributes.h"

namespace tessera::gl {

namespace legacy_attribute = shader::legacy_attribute;

template <int count>
AttributeVector fixed_attribute(const GLfixed* values) {
  AttributeVector result = {0, 0, 0, 1};
  for (int i = 0; i < count; ++i) result[i] = from_fixed(values[i]);
  return result;
}

// `values` are `count` of GLhalfNV.
AttributeVector half_attribute(int count, const GLushort* values);

// GL: Begin
void begin_primitive(Context&, GLenum mode);
// GL: End
void end_primitive(Context&);
void primitive_restart_nv(Context&);

// `location` is a generic or a legacy attribute. Setting the position makes a vertex.
// GL: Vertex([2-4])[sifd] -> legacy_attribute::position, to_attribute<\1>($0...)
// GL: Vertex([2-4])[sifd]v -> legacy_attribute::position, to_attribute<\1>($0)
// GL: Normal3[bsifd] -> legacy_attribute::normal, to_attribute<3, true>($0...)
// GL: Normal3[bsifd]v -> legacy_attribute::normal, to_attribute<3, true>($0)
// GL: Color([34])u?[bsifd] -> legacy_attribute::color, to_attribute<\1, true>($0...)
// GL: Color([34])u?[bsifd]v -> legacy_attribute::color, to_attribute<\1, true>($0)
// GL: SecondaryColor3u?[bsifd] -> legacy_attribute::secondary_color, to_attribute<3, true>($0...)
// GL: SecondaryColor3u?[bsifd]v -> legacy_attribute::secondary_color, to_attribute<3, true>($0)
// GL: FogCoord[fd] -> legacy_attribute::fog_coordinate, to_attribute<1>($0...)
// GL: FogCoord[fd]v -> legacy_attribute::fog_coordinate, to_attribute<1>($0)
// GL: Index(ub|[sifd]) -> legacy_attribute::color_index, to_attribute<1>($0...)
// GL: Index(ub|[sifd])v -> legacy_attribute::color_index, to_attribute<1>($0)
// GL: EdgeFlag -> legacy_attribute::edge_flag, to_attribute<1>($0...)
// GL: EdgeFlagv -> legacy_attribute::edge_flag, to_attribute<1>($0)
// GL: TexCoord([1-4])[sifd] -> legacy_attribute::texture_coordinate, to_attribute<\1>($0...)
// GL: TexCoord([1-4])[sifd]v -> legacy_attribute::texture_coordinate, to_attribute<\1>($0)
// GL: Normal3x -> legacy_attribute::normal, fixed_attribute<3>($0...)
// GL: Color4x -> legacy_attribute::color, fixed_attribute<4>($0...)
// GL: Vertex([2-4])hNV -> legacy_attribute::position, half_attribute(\1, $0...)
// GL: Vertex([2-4])hvNV -> legacy_attribute::position, half_attribute(\1, $0)
// GL: Normal3hNV -> legacy_attribute::normal, half_attribute(3, $0...)
// GL: Normal3hvNV -> legacy_attribute::normal, half_attribute(3, $0)
// GL: Color([34])hNV -> legacy_attribute::color, half_attribute(\1, $0...)
// GL: Color([34])hvNV -> legacy_attribute::color, half_attribute(\1, $0)
// GL: SecondaryColor3hNV -> legacy_attribute::secondary_color, half_attribute(3, $0...)
// GL: SecondaryColor3hvNV -> legacy_attribute::secondary_color, half_attribute(3, $0)
// GL: FogCoordhNV -> legacy_attribute::fog_coordinate, half_attribute(1, $0...)
// GL: FogCoordhvNV -> legacy_attribute::fog_coordinate, half_attribute(1, $0)
// GL: TexCoord([1-4])hNV -> legacy_attribute::texture_coordinate, half_attribute(\1, $0...)
// GL: TexCoord([1-4])hvNV -> legacy_attribute::texture_coordinate, half_attribute(\1, $0)
void set_attribute(Context&, uint32_t location, AttributeVector value);
// GL: MultiTexCoord([1-4])[sifd] -> $0, to_attribute<\1>($1...)
// GL: MultiTexCoord([1-4])[sifd]v -> $0, to_attribute<\1>($1)
// GL: MultiTexCoord4x -> $0, fixed_attribute<4>($1...)
// GL: MultiTexCoord([1-4])hNV -> $0, half_attribute(\1, $1...)
// GL: MultiTexCoord([1-4])hvNV -> $0, half_attribute(\1, $1)
void set_texture_coordinate(Context&, GLenum unit, AttributeVector value);

// GL: VertexAttrib([1-4])hNV -> $0, 1, \1, $1...
// GL: VertexAttrib([1-4])hvNV -> $0, 1, \1, $1
// GL: VertexAttribs([1-4])hvNV -> $0, $1, \1, $2
void set_half_attributes(Context&, GLuint first, GLsizei count, int components, const GLushort* values);

// GL: VertexP([2-4])ui -> legacy_attribute::position, \1, $0, false, $1...
// GL: VertexP([2-4])uiv -> legacy_attribute::position, \1, $0, false, $1
// GL: NormalP3ui -> legacy_attribute::normal, 3, $0, true, $1...
// GL: NormalP3uiv -> legacy_attribute::normal, 3, $0, true, $1
// GL: ColorP([34])ui -> legacy_attribute::color, \1, $0, true, $1...
// GL: ColorP([34])uiv -> legacy_attribute::color, \1, $0, true, $1
// GL: SecondaryColorP3ui -> legacy_attribute::secondary_color, 3, $0, true, $1...
// GL: SecondaryColorP3uiv -> legacy_attribute::secondary_color, 3, $0, true, $1
// GL: TexCoordP([1-4])ui -> legacy_attribute::texture_coordinate, \1, $0, false, $1...
// GL: TexCoordP([1-4])uiv -> legacy_attribute::texture_coordinate, \1, $0, false, $1
void set_packed_attribute(Context&, uint32_t location, int components, GLenum type, bool normalized,
                          const GLuint* value);
// GL: MultiTexCoordP([1-4])ui -> $0, \1, $1, $2...
// GL: MultiTexCoordP([1-4])uiv -> $0, \1, $1, $2
void set_packed_texture_coordinate(Context&, GLenum unit, int components, GLenum type, const GLuint* value);

// GL: Rect[sifd] -> to_attribute<2>($0...), to_attribute<2>($2...)
// GL: Rect[sifd]v -> to_attribute<2>($0), to_attribute<2>($1)
void draw_rectangle(Context&, AttributeVector corner, AttributeVector opposite);

}  // namespace tessera::gl
