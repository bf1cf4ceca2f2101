#include "gl/draw/draw_api.h"

#include <algorithm>

#include "gl/checks.h"
#include "gl/draw/prepare_draw.h"
#include "gl/legacy/arrays/legacy_arrays.h"
#include "gl/vertex/vertex_state.h"
#include "render/draw_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

bool check_all_not_negative(Context& context, const char* argument, const GLint* values, GLsizei draw_count) {
  if (!check_not_negative(context, "drawcount", draw_count)) return false;
  return std::all_of(values, values + draw_count,
                     [&](GLint value) { return check_not_negative(context, argument, value); });
}

// Sets the topology. False means that nothing is to be drawn.
bool prepare(Context& context, GLenum mode_name, render::Draw& draw) {
  const PrimitiveMode* mode = checked_primitive_mode(context, mode_name);
  if (!mode) return false;
  draw.topology = mode->topology;
  return prepare_draw(context, *mode);
}

// Fills in what all the draws of an indexed command have in common.
bool prepare_indexed_draw(Context& context, GLenum mode, GLenum type, render::Draw& draw) {
  if (!check_enum(context, "type", type, {GL_UNSIGNED_INT, GL_UNSIGNED_SHORT, GL_UNSIGNED_BYTE})) return false;
  const VertexState& state = context.state<VertexState>();
  if (const Buffer* buffer = state.array->index_buffer.get()) {
    if (buffer->is_mapped_exclusively()) {
      return context.reject(GL_INVALID_OPERATION, "buffer {}, which holds the indices, is mapped", buffer->name());
    }
    draw.index_buffer = &buffer->storage();
  }
  draw.index_size = type == GL_UNSIGNED_INT ? 4 : type == GL_UNSIGNED_SHORT ? 2 : 1;
  draw.restarts = state.primitive_restart;
  draw.restart_index = state.restart_index;
  return prepare(context, mode, draw);
}

void record(Context& context, const render::Draw& draw) {
  if (draw.count == 0 || draw.instance_count == 0) return;
  if (context.has_fixed_function()) return draw_legacy_arrays(context, draw);
  context.recorder().draw(draw);
}

void record_arrays(Context& context, render::Draw& draw, GLint first, GLsizei count) {
  draw.first = first;
  draw.count = count;
  record(context, draw);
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
  record(context, draw);
}

}  // namespace

void draw_arrays(Context& context, GLenum mode, GLint first, GLsizei count, GLsizei instance_count,
                 GLuint base_instance) {
  if (!check_not_negative(context, "first", first) || !check_not_negative(context, "count", count)) return;
  if (!check_not_negative(context, "instancecount", instance_count)) return;
  render::Draw draw = {.instance_count = static_cast<uint32_t>(instance_count), .base_instance = base_instance};
  if (prepare(context, mode, draw)) record_arrays(context, draw, first, count);
}

void multi_draw_arrays(Context& context, GLenum mode, const GLint* firsts, const GLsizei* counts, GLsizei draw_count) {
  if (!check_all_not_negative(context, "a first", firsts, draw_count)) return;
  if (!check_all_not_negative(context, "a count", counts, draw_count)) return;
  render::Draw draw;
  if (!prepare(context, mode, draw)) return;
  for (GLsizei i = 0; i < draw_count; ++i) record_arrays(context, draw, firsts[i], counts[i]);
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
  for (GLsizei i = 0; i < draw_count; ++i) {
    if (counts[i] != 0) record_elements(context, draw, counts[i], indices[i], base_vertices ? base_vertices[i] : 0);
  }
}

}  // namespace tessera::gl
