#pragma once

#include <array>
#include <span>

#include "base/enum_array.h"
#include "gl/buffer/buffer.h"
#include "gl/chapter.h"
#include "shader/limits.h"

namespace tessera::gl {

inline constexpr uint32_t uniform_buffer_offset_alignment = 16;
inline constexpr uint32_t storage_buffer_offset_alignment = 16;

// The element array binding is not here: it belongs to the vertex array.
enum class BufferTarget : uint8_t {
  array,
  copy_read,
  copy_write,
  pixel_pack,
  pixel_unpack,
  texture,
  feedback,
  uniform,
  atomic_counter,
  dispatch_indirect,
  draw_indirect,
  parameter,
  query,
  shader_storage,
  count
};

struct BufferState : ChapterState {
  static constexpr Chapter chapter = Chapter::buffers;
  std::span<const StateVariable> variables() const override;

  EnumArray<BufferTarget, Ref<Buffer>> bound;
  std::array<BufferBinding, shader::limits::max_uniform_buffer_bindings> uniform_bindings;
  std::array<BufferBinding, shader::limits::max_storage_buffer_bindings> storage_bindings;
  std::array<BufferBinding, shader::limits::max_atomic_counter_buffer_bindings> counter_bindings;
};

// Unmaps the buffer, if it is mapped.
void end_mapping(Context& context, Buffer& buffer);

}  // namespace tessera::gl
