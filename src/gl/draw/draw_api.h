#pragma once

// The drawing commands (GL 4.6 core, 10.4). Each plainer form is a fuller one with the rest left at their defaults.
#include "gl/types.h"

namespace tessera::gl {

// GL: DrawArrays -> $0, $1, $2, 1, 0
// GL: DrawArraysInstanced -> $0, $1, $2, $3, 0
// GL: DrawArraysInstancedBaseInstance
void draw_arrays(Context&, GLenum mode, GLint first, GLsizei count, GLsizei instance_count, GLuint base_instance);
void multi_draw_arrays(Context&, GLenum mode, const GLint* firsts, const GLsizei* counts, GLsizei draw_count);

// GL: DrawElements -> $0, $1, $2, $3, 1, 0, 0
// GL: DrawElementsBaseVertex -> $0, $1, $2, $3, 1, $4, 0
// GL: DrawElementsInstanced -> $0, $1, $2, $3, $4, 0, 0
// GL: DrawElementsInstancedBaseVertex -> $0, $1, $2, $3, $4, $5, 0
// GL: DrawElementsInstancedBaseInstance -> $0, $1, $2, $3, $4, 0, $5
// GL: DrawElementsInstancedBaseVertexBaseInstance
void draw_elements(Context&, GLenum mode, GLsizei count, GLenum type, const void* indices, GLsizei instance_count,
                   GLint base_vertex, GLuint base_instance);
// GL: DrawRangeElements -> $0, $1, $2, $3, $4, $5, 0
// GL: DrawRangeElementsBaseVertex
void draw_range_elements(Context&, GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type,
                         const void* indices, GLint base_vertex);
// GL: MultiDrawElements -> $0, $1, $2, $3, $4, nullptr
// GL: MultiDrawElementsBaseVertex
void multi_draw_elements(Context&, GLenum mode, const GLsizei* counts, GLenum type, const void* const* indices,
                         GLsizei draw_count, const GLint* base_vertices);

}  // namespace tessera::gl
