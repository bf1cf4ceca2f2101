// Draws whose arguments are in a buffer (GL 4.6 core, 10.3.11). The calling thread reads them: if it has to wait for
// the work that writes them, it helps with that work.
#include <algorithm>
#include <cstring>
#include <span>

#include "base/arithmetic.h"
#include "gl/buffer/buffer_checks.h"
#include "gl/buffer/buffer_state.h"
#include "gl/checks.h"
#include "gl/draw/draw_api.h"
#include "gl/draw/draw_steps.h"
#include "gl/vertex/vertex_state.h"
#include "render/draw_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

struct ArraysCommand {
  uint32_t count;
  uint32_t instance_count;
  uint32_t first;
  uint32_t base_instance;

  void fill_in(render::Draw& draw) const { draw.first = first; }
};

struct ElementsCommand {
  uint32_t count;
  uint32_t instance_count;
  uint32_t first_index;
  int32_t base_vertex;
  uint32_t base_instance;

  void fill_in(render::Draw& draw) const {
    draw.index_offset = size_t{first_index} * draw.index_size;
    draw.base_vertex = base_vertex;
  }
};

// The arguments that all the indirect commands have.
struct CommandList {
  const void* commands;
  const GLintptr* count_offset;
  GLsizei draw_count;
  GLsizei stride;
};

const Buffer* bound_to(Context& context, BufferTarget target) {
  return context.state<BufferState>().bound[target].get();
}

// ES 3.2, 10.5.
bool check_arrays_in_buffers(Context& context) {
  const VertexArray& array = *context.state<VertexState>().array;
  bool has_buffers = array.name() != 0;
  for_each_bit(array.enabled, [&](unsigned index) {
    has_buffers &= array.bindings[array.attributes[index].binding].buffer != nullptr;
  });
  return has_buffers || context.reject(GL_INVALID_OPERATION,
                                       "an indirect draw needs a vertex array object whose arrays are all in buffers");
}

bool check_commands(Context& context, const CommandList& list, size_t command_size) {
  const auto offset = reinterpret_cast<intptr_t>(list.commands);
  if (!check_not_negative(context, "drawcount", list.draw_count) || !check_not_negative(context, "stride", list.stride))
    return false;
  if (!check_word_aligned(context, "stride", list.stride) || !check_word_aligned(context, "indirect", offset))
    return false;
  if (context.is_es() && !check_arrays_in_buffers(context)) return false;
  if (list.count_offset && !(check_word_aligned(context, "drawcount", *list.count_offset) &&
                             check_readable(context, bound_to(context, BufferTarget::parameter), GL_PARAMETER_BUFFER,
                                            *list.count_offset, sizeof(uint32_t)))) {
    return false;
  }
  const Buffer* buffer = bound_to(context, BufferTarget::draw_indirect);
  if (!buffer && context.is_compatibility_profile() && list.commands && !list.count_offset) return true;
  const size_t size = list.draw_count == 0 ? 0 : (list.draw_count - size_t{1}) * list.stride + command_size;
  return check_readable(context, buffer, GL_DRAW_INDIRECT_BUFFER, offset, size);
}

template <class Command>
void record_commands(Context& context, const CommandList& list, render::Draw& draw) {
  render::Recorder& recorder = context.recorder();
  auto count = static_cast<uint32_t>(list.draw_count);
  if (list.count_offset) {
    uint32_t wanted = 0;
    recorder.read_buffer(bound_to(context, BufferTarget::parameter)->storage(), *list.count_offset,
                         std::as_writable_bytes(std::span(&wanted, 1)));
    count = std::min(count, wanted);
  }
  const auto* bytes = static_cast<const std::byte*>(list.commands);
  Ref<render::BufferStorage> storage;
  if (const Buffer* buffer = bound_to(context, BufferTarget::draw_indirect)) {
    const auto offset = reinterpret_cast<uintptr_t>(list.commands);
    storage = recorder.hold_storage(buffer->storage());
    if (count == 0 || !storage->contains(offset, size_t{count - 1} * list.stride + sizeof(Command))) return;
    recorder.wait_until_idle(*storage, render::Access::read);
    bytes = storage->data() + offset;
  }
  for (draw.draw_id = 0; draw.draw_id < count; ++draw.draw_id) {
    Command command;
    std::memcpy(&command, bytes + size_t{draw.draw_id} * list.stride, sizeof command);
    // No direct draw can ask for more, so such a count is taken as negative.
    if (command.count > INT32_MAX || command.instance_count > INT32_MAX) continue;
    draw.count = command.count;
    draw.instance_count = command.instance_count;
    draw.base_instance = command.base_instance;
    command.fill_in(draw);
    record_draw(context, draw);
  }
}

template <class Command>
CommandList list_of(const void* commands, const GLintptr* count_offset, GLsizei draw_count, GLsizei stride) {
  return {commands, count_offset, draw_count, stride == 0 ? static_cast<GLsizei>(sizeof(Command)) : stride};
}

}  // namespace

void draw_arrays_indirect(Context& context, GLenum mode, const void* commands, const GLintptr* count_offset,
                          GLsizei draw_count, GLsizei stride) {
  const CommandList list = list_of<ArraysCommand>(commands, count_offset, draw_count, stride);
  render::Draw draw;
  if (check_commands(context, list, sizeof(ArraysCommand)) && prepare_array_draw(context, mode, draw)) {
    record_commands<ArraysCommand>(context, list, draw);
  }
}

void draw_elements_indirect(Context& context, GLenum mode, GLenum type, const void* commands,
                            const GLintptr* count_offset, GLsizei draw_count, GLsizei stride) {
  const CommandList list = list_of<ElementsCommand>(commands, count_offset, draw_count, stride);
  if (!check_commands(context, list, sizeof(ElementsCommand))) return;
  if (!context.state<VertexState>().array->index_buffer) {
    return context.raise(GL_INVALID_OPERATION, "no buffer is bound to GL_ELEMENT_ARRAY_BUFFER");
  }
  render::Draw draw;
  if (prepare_indexed_draw(context, mode, type, draw)) record_commands<ElementsCommand>(context, list, draw);
}

}  // namespace tessera::gl
