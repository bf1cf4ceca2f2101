#pragma once

// Vertex arrays and current attributes (GL 4.6 core, 10.2, 10.3 and 10.5).
#include "gl/values.h"
#include "gl/vertex/array_format.h"

namespace tessera::gl {

void gen_vertex_arrays(Context&, GLsizei count, GLuint* names);
void delete_vertex_arrays(Context&, GLsizei count, const GLuint* names);
GLboolean is_vertex_array(Context&, GLuint name);
void bind_vertex_array(Context&, GLuint name);

// GL: EnableVertexAttribArray -> $0, true
// GL: DisableVertexAttribArray -> $0, false
void set_array_enabled(Context&, GLuint index, bool enabled);
// GL: VertexAttribPointer -> $0, $1, $2, normalized_if($3), $4, $5
// GL: VertexAttribIPointer -> $0, $1, $2, Ints::kept, $3, $4
void vertex_attrib_pointer(Context&, GLuint index, GLint size, GLenum type, Ints ints, GLsizei stride,
                           const void* pointer);
void vertex_attrib_divisor(Context&, GLuint index, GLuint divisor);
// GL: VertexAttribFormat -> $0, $1, $2, normalized_if($3), $4
// GL: VertexAttribIFormat -> $0, $1, $2, Ints::kept, $3
void vertex_attrib_format(Context&, GLuint index, GLint size, GLenum type, Ints ints, GLuint relative_offset);
void vertex_attrib_binding(Context&, GLuint index, GLuint binding);
void bind_vertex_buffer(Context&, GLuint binding, GLuint name, GLintptr offset, GLsizei stride);
void vertex_binding_divisor(Context&, GLuint binding, GLuint divisor);
void primitive_restart_index(Context&, GLuint index);

// GL: VertexAttrib([1-4])[sfd] -> $0, \1, Ints::to_float, $1...
// GL: VertexAttrib([1-4])(u?[bsi]|[fd])v -> $0, \1, Ints::to_float, $1
// GL: VertexAttrib4Nub -> $0, 4, Ints::normalized, $1...
// GL: VertexAttrib4Nu?[bsi]v -> $0, 4, Ints::normalized, $1
// GL: VertexAttribI([1-4])u?i -> $0, \1, Ints::kept, $1...
// GL: VertexAttribI([1-4])u?[bsi]v -> $0, \1, Ints::kept, $1
void vertex_attrib(Context&, GLuint index, int components, Ints ints, InputValues values);
// GL: VertexAttribP([1-4])ui -> $0, \1, $1, $2, $3...
// GL: VertexAttribP([1-4])uiv -> $0, \1, $1, $2, $3
void vertex_attrib_packed(Context&, GLuint index, int components, GLenum type, bool normalized, const GLuint* value);

// GL: GetVertexAttrib[ifd]v -> $0, $1, Ints::to_float, $2
// GL: GetVertexAttribIu?iv -> $0, $1, Ints::kept, $2
void get_vertex_attrib(Context&, GLuint index, GLenum name, Ints ints, OutputValues out);
void get_vertex_attrib_pointerv(Context&, GLuint index, GLenum name, void** pointer);

}  // namespace tessera::gl
