#include "render/buffer.h"

#include <new>

namespace tessera::render {

BufferStorage::BufferStorage(size_t size) : memory_(size <= max_storage_size ? size : throw std::bad_alloc()) {}

}  // namespace tessera::render
