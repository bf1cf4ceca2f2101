#pragma once

#include <cstddef>

#include "gl/object.h"
#include "render/buffer.h"

namespace tessera::gl {

struct BufferMapping {
  std::byte* pointer = nullptr;
  size_t offset = 0;
  size_t length = 0;
  GLbitfield access = 0;  // Zero when the buffer is not mapped.
};

class Buffer : public Object {
 public:
  static constexpr NameSpace name_space = NameSpace::buffer;

  explicit Buffer(GLuint name) : Object(GL_BUFFER, name) {}

  // The same for the life of the buffer. A change of size marks as dirty all that keeps ranges of buffers.
  render::Buffer& storage() const { return *storage_; }
  size_t size() const { return storage_->size(); }

  bool contains(size_t offset, size_t length) const { return offset <= size() && length <= size() - offset; }
  bool is_mapped() const { return mapping.access != 0; }
  // Whether commands that read or write the buffer must raise GL_INVALID_OPERATION (GL 4.6 core, 6.3.2).
  bool is_mapped_exclusively() const { return is_mapped() && !(mapping.access & GL_MAP_PERSISTENT_BIT); }

  GLenum usage = GL_STATIC_DRAW;
  bool immutable = false;
  GLbitfield storage_flags = 0;
  BufferMapping mapping;

 private:
  Ref<render::Buffer> storage_ = make_ref<render::Buffer>();
};

// An indexed binding point.
struct BufferBinding {
  Ref<Buffer> buffer;
  size_t offset = 0;
  size_t size = 0;  // Zero after glBindBufferBase, which follows the buffer's size.

  // The part of the bound range that the buffer has now.
  size_t available_size() const {
    const size_t rest = buffer && offset < buffer->size() ? buffer->size() - offset : 0;
    return size != 0 && size < rest ? size : rest;
  }
  render::BufferRange range() const { return {buffer ? &buffer->storage() : nullptr, offset, available_size()}; }
};

}  // namespace tessera::gl
