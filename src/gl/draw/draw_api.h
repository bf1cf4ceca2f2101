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

// GL: MultiModeDrawArraysIBM
void multi_mode_draw_arrays(Context&, const GLenum* modes, const GLint* firsts, const GLsizei* counts,
                            GLsizei draw_count, GLint mode_stride);
// GL: MultiModeDrawElementsIBM
void multi_mode_draw_elements(Context&, const GLenum* modes, const GLsizei* counts, GLenum type,
                              const void* const* indices, GLsizei draw_count, GLint mode_stride);

// GL: DrawTransformFeedback -> $0, $1, 0, 1
// GL: DrawTransformFeedbackInstanced -> $0, $1, 0, $2
// GL: DrawTransformFeedbackStream -> $0, $1, $2, 1
// GL: DrawTransformFeedbackStreamInstanced
void draw_transform_feedback(Context&, GLenum mode, GLuint name, GLuint stream, GLsizei instance_count);

// With `count_offset`, the parameter buffer holds the number of draws there, and `draw_count` is the most.
// GL: DrawArraysIndirect -> $0, $1, nullptr, 1, 0
// GL: MultiDrawArraysIndirect -> $0, $1, nullptr, $2, $3
// GL: MultiDrawArraysIndirectCount -> $0, $1, &$2, $3, $4
void draw_arrays_indirect(Context&, GLenum mode, const void* commands, const GLintptr* count_offset, GLsizei draw_count,
                          GLsizei stride);
// GL: DrawElementsIndirect -> $0, $1, $2, nullptr, 1, 0
// GL: MultiDrawElementsIndirect -> $0, $1, $2, nullptr, $3, $4
// GL: MultiDrawElementsIndirectCount -> $0, $1, $2, &$3, $4, $5
void draw_elements_indirect(Context&, GLenum mode, GLenum type, const void* commands, const GLintptr* count_offset,
                            GLsizei draw_count, GLsizei stride);

}  // namespace tessera::gl
