#pragma once

#include <cstddef>

#include "gl/object.h"

namespace tessera::render {
class Buffer;
}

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

  explicit Buffer(GLuint name);
  ~Buffer() override;

  // Never null. It is replaced when the application respecifies the buffer, which marks everything that may use a
  // buffer as dirty, so ask again rather than keep it.
  render::Buffer& storage() const { return *storage_; }
  size_t size() const { return size_; }
  void set_storage(Ref<render::Buffer> storage, size_t size);

  bool contains(size_t offset, size_t length) const { return offset <= size_ && length <= size_ - offset; }
  bool is_mapped() const { return mapping.access != 0; }
  // Whether commands that read or write the buffer must raise GL_INVALID_OPERATION (GL 4.6 core, 6.3.2).
  bool is_mapped_exclusively() const { return is_mapped() && !(mapping.access & GL_MAP_PERSISTENT_BIT); }

  GLenum usage = GL_STATIC_DRAW;
  bool immutable = false;
  GLbitfield storage_flags = 0;
  BufferMapping mapping;

 private:
  Ref<render::Buffer> storage_;
  size_t size_ = 0;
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
};

}  // namespace tessera::gl
