// The names of buffers, and the points that they are bound to.
#include <optional>
#include <span>
#include <utility>

#include "gl/buffer/buffer_api.h"
#include "gl/buffer/buffer_state.h"
#include "gl/buffer/lookup.h"
#include "gl/checks.h"
#include "gl/feedback/feedback_state.h"
#include "gl/names.h"
#include "gl/state_rows.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {
namespace {

namespace limits = shader::limits;

// A target that also has an array of binding points.
struct IndexedTarget {
  std::span<BufferBinding> bindings;
  uint32_t offset_alignment;  // These two are powers of two.
  uint32_t size_alignment;
  Dirty dirty;
};

std::optional<IndexedTarget> find_indexed_target(Context& context, GLenum target) {
  switch (target) {
    case GL_UNIFORM_BUFFER:
      return {
          {context.state<BufferState>().uniform_bindings, uniform_buffer_offset_alignment, 1, Dirty::uniform_buffers}};
    case GL_SHADER_STORAGE_BUFFER:
      return {
          {context.state<BufferState>().storage_bindings, storage_buffer_offset_alignment, 1, Dirty::shader_buffers}};
    case GL_ATOMIC_COUNTER_BUFFER:
      return {{context.state<BufferState>().counter_bindings, 4, 1, Dirty::shader_buffers}};
    case GL_TRANSFORM_FEEDBACK_BUFFER: return {{context.state<FeedbackState>().bindings(), 4, 4, Dirty::none}};
    default: return std::nullopt;
  }
}

[[gnu::always_inline]] inline std::optional<IndexedTarget> checked_indexed_target(Context& context, GLenum name) {
  const std::optional<IndexedTarget> target = find_indexed_target(context, name);
  if (!target) {
    context.raise(GL_INVALID_ENUM, "target {} has no indexed bindings", EnumName{name});
  } else if (name == GL_TRANSFORM_FEEDBACK_BUFFER && context.state<FeedbackState>().bound->has_begun()) {
    context.raise(GL_INVALID_OPERATION, "the buffers cannot change while transform feedback is active");
    return std::nullopt;
  }
  return target;
}

bool check_bound_range(Context& context, const IndexedTarget& target, GLintptr offset, std::optional<GLsizeiptr> size) {
  if (offset < 0 || (offset & (target.offset_alignment - 1)) != 0) {
    return context.reject(GL_INVALID_VALUE, "offset is {}, but must be a multiple of {} and not negative", offset,
                          target.offset_alignment);
  }
  if (!size) return true;
  if (*size <= 0) return context.reject(GL_INVALID_VALUE, "size is {}, but must be positive", *size);
  return (*size & (target.size_alignment - 1)) == 0 ||
         context.reject(GL_INVALID_VALUE, "size is {}, but must be a multiple of {}", *size, target.size_alignment);
}

// With no size, the binding reaches to the end of the buffer.
void bind_indexed(Context& context, GLenum target_enum, GLuint index, GLuint name, GLintptr offset,
                  const std::optional<GLsizeiptr>& size) {
  const std::optional<IndexedTarget> target = checked_indexed_target(context, target_enum);
  if (!target || !check_index(context, "index", index, target->bindings.size())) return;
  BufferBinding binding;
  // A storage binding's offset must be aligned even with no buffer (ARB_shader_storage_buffer_object).
  const bool checks_offset = name != 0 || target_enum == GL_SHADER_STORAGE_BUFFER;
  if (checks_offset && !check_bound_range(context, *target, offset, name != 0 ? size : std::nullopt)) return;
  if (name != 0) {
    binding = {find_or_create_object<Buffer>(context, name, UnusedName::allowed_outside_core),
               static_cast<size_t>(offset), static_cast<size_t>(size.value_or(0))};
    if (!binding.buffer) return;
  }
  *checked_binding_point(context, target_enum) = binding.buffer;
  target->bindings[index] = std::move(binding);
  context.mark_dirty(target->dirty);
}

void unbind_everywhere(Context& context, const Buffer& buffer) {
  const auto unbind = [&](Ref<Buffer>& bound) {
    if (bound == &buffer) bound = nullptr;
  };
  for (Ref<Buffer>& bound : context.state<BufferState>().bound) unbind(bound);
  VertexArray& array = *context.state<VertexState>().array;
  unbind(array.index_buffer);
  for (VertexBinding& binding : array.bindings) unbind(binding.buffer);
  for (const GLenum target :
       {GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER, GL_ATOMIC_COUNTER_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER}) {
    const std::span<BufferBinding> bindings = find_indexed_target(context, target)->bindings;
    for (BufferBinding& binding : bindings) {
      if (binding.buffer == &buffer) binding = {};
    }
  }
  context.mark_dirty(Dirty::vertex_array | Dirty::uniform_buffers | Dirty::shader_buffers);
}

template <GLenum target>
constexpr StateVariable binding_row(GLenum name) {
  return {name, [](Context& context, GLuint, OutputValues out) {
            out.put(name_of(*checked_binding_point(context, target)));
          }};
}

template <GLenum target, auto member>
constexpr StateVariable indexed_row(GLenum name, uint32_t count) {
  return {name,
          [](Context& context, GLuint index, OutputValues out) {
            put_state(out, find_indexed_target(context, target)->bindings[index].*member);
          },
          count};
}

constexpr StateVariable buffer_variables[] = {
    binding_row<GL_ARRAY_BUFFER>(GL_ARRAY_BUFFER_BINDING),
    binding_row<GL_ELEMENT_ARRAY_BUFFER>(GL_ELEMENT_ARRAY_BUFFER_BINDING),
    binding_row<GL_COPY_READ_BUFFER>(GL_COPY_READ_BUFFER_BINDING),
    binding_row<GL_COPY_WRITE_BUFFER>(GL_COPY_WRITE_BUFFER_BINDING),
    binding_row<GL_PIXEL_PACK_BUFFER>(GL_PIXEL_PACK_BUFFER_BINDING),
    binding_row<GL_PIXEL_UNPACK_BUFFER>(GL_PIXEL_UNPACK_BUFFER_BINDING),
    binding_row<GL_TEXTURE_BUFFER>(GL_TEXTURE_BUFFER_BINDING),
    binding_row<GL_TRANSFORM_FEEDBACK_BUFFER>(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING),
    binding_row<GL_UNIFORM_BUFFER>(GL_UNIFORM_BUFFER_BINDING),
    binding_row<GL_ATOMIC_COUNTER_BUFFER>(GL_ATOMIC_COUNTER_BUFFER_BINDING),
    binding_row<GL_DISPATCH_INDIRECT_BUFFER>(GL_DISPATCH_INDIRECT_BUFFER_BINDING),
    binding_row<GL_DRAW_INDIRECT_BUFFER>(GL_DRAW_INDIRECT_BUFFER_BINDING),
    binding_row<GL_PARAMETER_BUFFER>(GL_PARAMETER_BUFFER_BINDING),
    binding_row<GL_QUERY_BUFFER>(GL_QUERY_BUFFER_BINDING),
    binding_row<GL_SHADER_STORAGE_BUFFER>(GL_SHADER_STORAGE_BUFFER_BINDING),
    indexed_row<GL_UNIFORM_BUFFER, &BufferBinding::buffer>(GL_UNIFORM_BUFFER_BINDING,
                                                           limits::max_uniform_buffer_bindings),
    indexed_row<GL_UNIFORM_BUFFER, &BufferBinding::offset>(GL_UNIFORM_BUFFER_START,
                                                           limits::max_uniform_buffer_bindings),
    indexed_row<GL_UNIFORM_BUFFER, &BufferBinding::size>(GL_UNIFORM_BUFFER_SIZE, limits::max_uniform_buffer_bindings),
    indexed_row<GL_SHADER_STORAGE_BUFFER, &BufferBinding::buffer>(GL_SHADER_STORAGE_BUFFER_BINDING,
                                                                  limits::max_storage_buffer_bindings),
    indexed_row<GL_SHADER_STORAGE_BUFFER, &BufferBinding::offset>(GL_SHADER_STORAGE_BUFFER_START,
                                                                  limits::max_storage_buffer_bindings),
    indexed_row<GL_SHADER_STORAGE_BUFFER, &BufferBinding::size>(GL_SHADER_STORAGE_BUFFER_SIZE,
                                                                limits::max_storage_buffer_bindings),
    indexed_row<GL_ATOMIC_COUNTER_BUFFER, &BufferBinding::buffer>(GL_ATOMIC_COUNTER_BUFFER_BINDING,
                                                                  limits::max_atomic_counter_buffer_bindings),
    indexed_row<GL_ATOMIC_COUNTER_BUFFER, &BufferBinding::offset>(GL_ATOMIC_COUNTER_BUFFER_START,
                                                                  limits::max_atomic_counter_buffer_bindings),
    indexed_row<GL_ATOMIC_COUNTER_BUFFER, &BufferBinding::size>(GL_ATOMIC_COUNTER_BUFFER_SIZE,
                                                                limits::max_atomic_counter_buffer_bindings),
    indexed_row<GL_TRANSFORM_FEEDBACK_BUFFER, &BufferBinding::buffer>(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING,
                                                                      limits::max_feedback_buffers),
    indexed_row<GL_TRANSFORM_FEEDBACK_BUFFER, &BufferBinding::offset>(GL_TRANSFORM_FEEDBACK_BUFFER_START,
                                                                      limits::max_feedback_buffers),
    indexed_row<GL_TRANSFORM_FEEDBACK_BUFFER, &BufferBinding::size>(GL_TRANSFORM_FEEDBACK_BUFFER_SIZE,
                                                                    limits::max_feedback_buffers),
    constant_row<storage_buffer_offset_alignment>(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT),
    constant_row<uniform_buffer_offset_alignment>(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT),
    constant_row<MemoryBlock::alignment>(GL_MIN_MAP_BUFFER_ALIGNMENT),
};

}  // namespace

std::span<const StateVariable> BufferState::variables() const { return buffer_variables; }

void gen_buffers(Context& context, GLsizei count, GLuint* names) {
  generate_names(context, NameSpace::buffer, count, names);
}

void create_buffers(Context& context, GLsizei count, GLuint* names) { create_objects<Buffer>(context, count, names); }

void delete_buffers(Context& context, GLsizei count, const GLuint* names) {
  delete_objects<Buffer>(context, count, names, [&](Buffer& buffer) {
    end_mapping(context, buffer);
    unbind_everywhere(context, buffer);
  });
}

GLboolean is_buffer(Context& context, GLuint name) { return has_object(context, Buffer::name_space, name); }

void bind_feedback_buffer(Context& context, GLuint feedback_name, GLuint index, GLuint name, GLintptr offset,
                          const GLsizeiptr* size) {
  const Ref<Feedback> feedback = checked_feedback(context, feedback_name);
  if (!feedback || !check_index(context, "index", index, feedback->bindings.size())) return;
  if (feedback->has_begun())
    return context.raise(GL_INVALID_OPERATION, "transform feedback {} is active", feedback_name);
  const Ref<Buffer> buffer = name == 0 ? nullptr : checked_object<Buffer>(context, name, GL_INVALID_VALUE);
  if (name != 0 && !buffer) return;
  if (size && !check_bound_range(context, *find_indexed_target(context, GL_TRANSFORM_FEEDBACK_BUFFER), offset, *size))
    return;
  feedback->bindings[index] = {buffer, static_cast<size_t>(offset), static_cast<size_t>(size ? *size : 0)};
}

void bind_buffer(Context& context, GLenum target, GLuint name) {
  Ref<Buffer>* bound = checked_binding_point(context, target);
  if (!bound) return;
  if (name == 0) {
    *bound = nullptr;
  } else if (Ref<Buffer> buffer = find_or_create_object<Buffer>(context, name, UnusedName::allowed_outside_core)) {
    *bound = std::move(buffer);
  }
}

void bind_buffer_offset(Context& context, GLenum target, GLuint index, GLuint name, GLintptr offset) {
  bind_indexed(context, target, index, name, offset, std::nullopt);
}

void bind_buffer_range(Context& context, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size) {
  bind_indexed(context, target, index, name, offset, size);
}

// An error spoils only its own binding, and the target's general binding stays (GL 4.6 core, 6.1.1).
void bind_buffers(Context& context, GLenum target_enum, GLuint first, GLsizei count, const GLuint* names,
                  const GLintptr* offsets, const GLsizeiptr* sizes) {
  const std::optional<IndexedTarget> target = checked_indexed_target(context, target_enum);
  if (!target || !check_binding_span(context, first, count, target->bindings.size())) return;
  context.mark_dirty(target->dirty);
  for (GLsizei at = 0; at < count; ++at) {
    BufferBinding binding;
    if (names && names[at] != 0) {
      const bool has_range = offsets && sizes;
      if (has_range && !check_bound_range(context, *target, offsets[at], sizes[at])) continue;
      binding = {checked_object<Buffer>(context, names[at]), has_range ? static_cast<size_t>(offsets[at]) : 0,
                 has_range ? static_cast<size_t>(sizes[at]) : 0};
      if (!binding.buffer) continue;
    }
    target->bindings[first + at] = std::move(binding);
  }
}

}  // namespace tessera::gl
