#include "gl/draw/draw_steps.h"

#include "gl/checks.h"
#include "gl/draw/prepare_draw.h"
#include "gl/legacy/arrays/legacy_arrays.h"
#include "gl/vertex/vertex_state.h"
#include "render/draw_state.h"
#include "render/recorder.h"

namespace tessera::gl {

bool prepare_array_draw(Context& context, GLenum mode_name, render::Draw& draw) {
  const PrimitiveMode* mode = checked_primitive_mode(context, mode_name);
  if (!mode) return false;
  draw.topology = mode->topology;
  return prepare_draw(context, *mode);
}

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
  draw.restarts = state.primitive_restart || state.restarts_at_fixed_index;
  draw.restart_index = state.restarts_at_fixed_index ? UINT32_MAX >> (32 - 8 * draw.index_size) : state.restart_index;
  return prepare_array_draw(context, mode, draw);
}

void record_draw(Context& context, const render::Draw& draw) {
  if (draw.count == 0 || draw.instance_count == 0) return;
  // More would take hours, and comes only from wild arguments.
  constexpr uint64_t most_vertices = uint64_t{1} << 36;
  if (uint64_t{draw.count} * draw.instance_count > most_vertices) {
    return context.raise(GL_OUT_OF_MEMORY, "{} instances of {} vertices are past the limit of {} vertices in one draw",
                         draw.instance_count, draw.count, most_vertices);
  }
  if (!context.is_core_profile()) return draw_legacy_arrays(context, draw);
  context.recorder().draw(draw);
}

}  // namespace tessera::gl
