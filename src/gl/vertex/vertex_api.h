#pragma once

// Vertex arrays (GL 4.6 core, 10.3 and 10.5).
#include "gl/checks.h"
#include "gl/state_rows.h"
#include "gl/values.h"
#include "gl/vertex/array_format.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {

void gen_vertex_arrays(Context&, GLsizei count, GLuint* names);
void create_vertex_arrays(Context&, GLsizei count, GLuint* names);
void delete_vertex_arrays(Context&, GLsizei count, const GLuint* names);
GLboolean is_vertex_array(Context&, GLuint name);
void bind_vertex_array(Context&, GLuint name);

// GL: EnableVertexAttribArray -> $0, true
// GL: DisableVertexAttribArray -> $0, false
inline void set_array_enabled(Context& context, GLuint index, bool enabled) {
  if (check_index(context, "index", index, max_vertex_attributes))
    update_bit(context, context.state<VertexState>().array->enabled, index, enabled, Dirty::vertex_array);
}
// GL: EnableVertexArrayAttrib -> $0, $1, true
// GL: DisableVertexArrayAttrib -> $0, $1, false
void set_named_array_enabled(Context&, GLuint array, GLuint index, bool enabled);
// GL: VertexAttribPointer -> $0, $1, $2, normalized_if($3), $4, $5
// GL: VertexAttribIPointer -> $0, $1, $2, Conversion::integer, $3, $4
// GL: VertexAttribLPointer -> $0, $1, $2, Conversion::wide, $3, $4
void vertex_attrib_pointer(Context&, GLuint index, GLint size, GLenum type, Conversion conversion, GLsizei stride,
                           const void* pointer);
void vertex_attrib_divisor(Context&, GLuint index, GLuint divisor);
// GL: VertexAttribFormat -> std::nullopt, $0, $1, $2, normalized_if($3), $4
// GL: VertexAttribIFormat -> std::nullopt, $0, $1, $2, Conversion::integer, $3
// GL: VertexAttribLFormat -> std::nullopt, $0, $1, $2, Conversion::wide, $3
// GL: VertexArrayAttribFormat -> $0, $1, $2, $3, normalized_if($4), $5
// GL: VertexArrayAttribIFormat -> $0, $1, $2, $3, Conversion::integer, $4
// GL: VertexArrayAttribLFormat -> $0, $1, $2, $3, Conversion::wide, $4
void vertex_attrib_format(Context&, ArrayName array, GLuint index, GLint size, GLenum type, Conversion conversion,
                          GLuint relative_offset);
// GL: VertexAttribBinding -> std::nullopt, $0, $1
// GL: VertexArrayAttribBinding
void vertex_attrib_binding(Context&, ArrayName array, GLuint index, GLuint binding);
// GL: BindVertexBuffer -> std::nullopt, $0, $1, $2, $3
// GL: VertexArrayVertexBuffer
void bind_vertex_buffer(Context&, ArrayName array, GLuint binding, GLuint name, GLintptr offset, GLsizei stride);
// GL: BindVertexBuffers -> std::nullopt, $0, $1, $2, $3, $4
// GL: VertexArrayVertexBuffers
void bind_vertex_buffers(Context&, ArrayName array, GLuint first, GLsizei count, const GLuint* names,
                         const GLintptr* offsets, const GLsizei* strides);
// GL: VertexBindingDivisor -> std::nullopt, $0, $1
// GL: VertexArrayBindingDivisor
void vertex_binding_divisor(Context&, ArrayName array, GLuint binding, GLuint divisor);
void vertex_array_element_buffer(Context&, GLuint array, GLuint name);
void primitive_restart_index(Context&, GLuint index);

// GL: GetVertexAttrib[ifd]v -> $0, $1, Conversion::to_float, $2
// GL: GetVertexAttribIu?iv -> $0, $1, Conversion::integer, $2
// GL: GetVertexAttribLdv -> $0, $1, Conversion::wide, $2
void get_vertex_attrib(Context&, GLuint index, GLenum name, Conversion conversion, OutputValues out);
void get_vertex_attrib_pointerv(Context&, GLuint index, GLenum name, void** pointer);
void get_vertex_arrayiv(Context&, GLuint array, GLenum name, OutputValues out);
void get_vertex_array_indexediv(Context&, GLuint array, GLuint index, GLenum name, OutputValues out);
void get_vertex_array_indexed64iv(Context&, GLuint array, GLuint index, GLenum name, OutputValues out);

}  // namespace tessera::gl
