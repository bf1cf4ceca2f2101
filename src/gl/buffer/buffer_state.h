#pragma once

#include <array>

#include "base/enum_array.h"
#include "gl/buffer/buffer.h"
#include "gl/chapter.h"
#include "shader/limits.h"

namespace tessera::gl {

inline constexpr uint32_t uniform_buffer_offset_alignment = 16;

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
  count
};

struct BufferState : ChapterState {
  static constexpr Chapter chapter = Chapter::buffers;
  std::span<const StateVariable> variables() const override;

  EnumArray<BufferTarget, Ref<Buffer>> bound;
  std::array<BufferBinding, shader::limits::max_uniform_buffer_bindings> uniform_bindings;
};

// The buffer that is bound to `target`. Raises an error and gives null if the target is bad or has none.
Buffer* checked_buffer(Context& context, GLenum target);

// Unmaps the buffer, if it is mapped.
void end_mapping(Context& context, Buffer& buffer);

}  // namespace tessera::gl
