#include "gl/compute/compute_api.h"

#include <array>
#include <optional>
#include <span>

#include "gl/buffer/buffer_checks.h"
#include "gl/buffer/buffer_state.h"
#include "gl/checks.h"
#include "gl/program/program_state.h"
#include "gl/query/query_state.h"
#include "gl/texture/texture_state.h"
#include "render/draw_state.h"
#include "render/recorder.h"
#include "shader/limits.h"

namespace tessera::gl {
namespace {

namespace limits = shader::limits;
using Axes = std::array<uint32_t, 3>;

bool check_axes(Context& context, const char* argument, const Axes& values, uint32_t least, const Axes& most) {
  for (size_t axis = 0; axis < values.size(); ++axis) {
    if (values[axis] >= least && values[axis] <= most[axis]) continue;
    return context.reject(GL_INVALID_VALUE, "{}_{} is {}, but must be from {} to {}", argument, "xyz"[axis],
                          values[axis], least, most[axis]);
  }
  return true;
}

bool check_group_count(Context& context, const Axes& count) {
  return check_axes(context, "num_groups", count, 0, limits::max_work_group_count);
}

bool check_group_size(Context& context, const Axes& size) {
  if (!check_axes(context, "group_size", size, 1, limits::max_work_group_size)) return false;
  const uint32_t invocations = size[0] * size[1] * size[2];
  return invocations <= limits::max_work_group_invocations ||
         context.reject(GL_INVALID_VALUE, "a work group would have {} invocations, but the limit is {}", invocations,
                        limits::max_work_group_invocations);
}

// Either the shader or the command gives the size of a work group.
void dispatch(Context& context, const Axes& count, const std::optional<Axes>& given_size = std::nullopt) {
  const Executable* program = flush_compute_program(context);
  if (!program) return;
  const Axes& declared_size = program->linked().code->compute.local_size;
  if (given_size.has_value() != (declared_size[0] == 0)) {
    return context.raise(GL_INVALID_OPERATION, "the compute shader has a {} work group size",
                         given_size ? "fixed" : "variable");
  }
  if (!passes_render_condition(context)) return;
  flush_texture_state(context, *program);
  context.recorder().dispatch({.group_count = count, .group_size = given_size.value_or(declared_size)});
}

}  // namespace

void dispatch_compute(Context& context, GLuint groups_x, GLuint groups_y, GLuint groups_z) {
  const Axes count{groups_x, groups_y, groups_z};
  if (check_group_count(context, count)) dispatch(context, count);
}

void dispatch_compute_group_size(Context& context, GLuint groups_x, GLuint groups_y, GLuint groups_z, GLuint size_x,
                                 GLuint size_y, GLuint size_z) {
  const Axes count{groups_x, groups_y, groups_z};
  const Axes size{size_x, size_y, size_z};
  if (check_group_count(context, count) && check_group_size(context, size)) dispatch(context, count, size);
}

void dispatch_compute_indirect(Context& context, GLintptr offset) {
  if (context.mode().compiles_list)
    return context.raise(GL_INVALID_OPERATION, "a display list cannot hold this command");
  const Buffer* buffer = context.state<BufferState>().bound[BufferTarget::dispatch_indirect].get();
  Axes count{};
  if (!check_not_negative(context, "indirect", offset) || !check_word_aligned(context, "indirect", offset) ||
      !check_readable(context, buffer, GL_DISPATCH_INDIRECT_BUFFER, offset, sizeof count)) {
    return;
  }
  context.recorder().read_buffer(buffer->storage(), offset, std::as_writable_bytes(std::span(count)));
  // A count past the limit is undefined, and no error (GL 4.6 core, 19). It runs nothing.
  for (size_t axis = 0; axis < count.size(); ++axis) {
    if (count[axis] > limits::max_work_group_count[axis]) count[axis] = 0;
  }
  dispatch(context, count);
}

}  // namespace tessera::gl
