#include "gl/draw/draw_api.h"

#include <algorithm>
#include <cstring>

#include "gl/checks.h"
#include "gl/draw/draw_steps.h"
#include "gl/feedback/feedback_state.h"
#include "gl/names.h"
#include "render/draw_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

bool check_all_not_negative(Context& context, const char* argument, const GLint* values, GLsizei draw_count) {
  if (!check_not_negative(context, "drawcount", draw_count)) return false;
  return std::all_of(values, values + draw_count,
                     [&](GLint value) { return check_not_negative(context, argument, value); });
}

GLenum mode_at(const GLenum* modes, GLsizei index, GLint stride) {
  GLenum mode;
  std::memcpy(&mode, reinterpret_cast<const std::byte*>(modes) + ptrdiff_t{index} * stride, sizeof mode);
  return mode;
}

void record_arrays(Context& context, render::Draw& draw, GLint first, GLsizei count) {
  draw.first = first;
  draw.count = count;
  record_draw(context, draw);
}

void record_elements(Context& context, render::Draw& draw, GLsizei count, const void* indices, GLint base_vertex) {
  // The core profile leaves indices in client memory undefined, yet programs use them.
  if (draw.index_buffer) {
    draw.index_offset = reinterpret_cast<uintptr_t>(indices);
  } else if (indices) {
    draw.client_indices = indices;
  } else {
    return context.raise(GL_INVALID_OPERATION, "no buffer is bound to GL_ELEMENT_ARRAY_BUFFER");
  }
  draw.count = count;
  draw.base_vertex = base_vertex;
  record_draw(context, draw);
}

}  // namespace

void draw_arrays(Context& context, GLenum mode, GLint first, GLsizei count, GLsizei instance_count,
                 GLuint base_instance) {
  if (!check_not_negative(context, "first", first) || !check_not_negative(context, "count", count)) return;
  if (!check_not_negative(context, "instancecount", instance_count)) return;
  render::Draw draw = {.instance_count = static_cast<uint32_t>(instance_count), .base_instance = base_instance};
  if (prepare_array_draw(context, mode, draw)) record_arrays(context, draw, first, count);
}

void multi_draw_arrays(Context& context, GLenum mode, const GLint* firsts, const GLsizei* counts, GLsizei draw_count) {
  if (!check_all_not_negative(context, "a first", firsts, draw_count)) return;
  if (!check_all_not_negative(context, "a count", counts, draw_count)) return;
  render::Draw draw;
  if (!prepare_array_draw(context, mode, draw)) return;
  for (GLsizei i = 0; i < draw_count; ++i, ++draw.draw_id) record_arrays(context, draw, firsts[i], counts[i]);
}

void draw_elements(Context& context, GLenum mode, GLsizei count, GLenum type, const void* indices,
                   GLsizei instance_count, GLint base_vertex, GLuint base_instance) {
  if (!check_not_negative(context, "count", count) || !check_not_negative(context, "instancecount", instance_count))
    return;
  render::Draw draw = {.instance_count = static_cast<uint32_t>(instance_count), .base_instance = base_instance};
  if (prepare_indexed_draw(context, mode, type, draw) && count != 0)
    record_elements(context, draw, count, indices, base_vertex);
}

// The range is only a promise, which programs often get wrong, and the renderer has no need of it.
void draw_range_elements(Context& context, GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type,
                         const void* indices, GLint base_vertex) {
  if (end < start) return context.raise(GL_INVALID_VALUE, "end is {}, but must not be less than start, {}", end, start);
  draw_elements(context, mode, count, type, indices, 1, base_vertex, 0);
}

void multi_draw_elements(Context& context, GLenum mode, const GLsizei* counts, GLenum type, const void* const* indices,
                         GLsizei draw_count, const GLint* base_vertices) {
  if (!check_all_not_negative(context, "a count", counts, draw_count)) return;
  render::Draw draw;
  if (!prepare_indexed_draw(context, mode, type, draw)) return;
  for (GLsizei i = 0; i < draw_count; ++i, ++draw.draw_id) {
    if (counts[i] != 0) record_elements(context, draw, counts[i], indices[i], base_vertices ? base_vertices[i] : 0);
  }
}

void multi_mode_draw_arrays(Context& context, const GLenum* modes, const GLint* firsts, const GLsizei* counts,
                            GLsizei draw_count, GLint mode_stride) {
  for (GLsizei i = 0; i < draw_count; ++i) {
    if (counts[i] > 0) draw_arrays(context, mode_at(modes, i, mode_stride), firsts[i], counts[i], 1, 0);
  }
}

void multi_mode_draw_elements(Context& context, const GLenum* modes, const GLsizei* counts, GLenum type,
                              const void* const* indices, GLsizei draw_count, GLint mode_stride) {
  for (GLsizei i = 0; i < draw_count; ++i) {
    if (counts[i] > 0) draw_elements(context, mode_at(modes, i, mode_stride), counts[i], type, indices[i], 1, 0, 0);
  }
}

void draw_transform_feedback(Context& context, GLenum mode, GLuint name, GLuint stream, GLsizei instance_count) {
  if (!check_index(context, "stream", stream, render::stream_count)) return;
  if (!check_not_negative(context, "instancecount", instance_count)) return;
  const Ref<Feedback> feedback = name == 0 ? context.state<FeedbackState>().default_object
                                           : checked_object<Feedback>(context, name, GL_INVALID_VALUE);
  if (!feedback) return;
  render::Draw draw = {.instance_count = static_cast<uint32_t>(instance_count)};
  const bool draws = prepare_array_draw(context, mode, draw);
  if (!feedback->last_ended) return context.raise(GL_INVALID_OPERATION, "transform feedback {} has never ended", name);
  if (!draws) return;
  context.recorder().wait_until_idle(*feedback->last_ended, render::Access::read);
  draw.count = static_cast<uint32_t>(feedback->last_ended->vertices_written[stream]);
  record_draw(context, draw);
}

}  // namespace tessera::gl
