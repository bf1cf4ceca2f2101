#pragma once

#include <cstddef>
#include <memory>

namespace tessera::platform {

// A descriptor of memory that another process can map.
class MemoryFile {
 public:
  explicit MemoryFile(size_t bytes);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  bool is_open() const { return descriptor_ >= 0; }  // False if memory or descriptors have run out.
  int descriptor() const { return descriptor_; }
  int release();  // The caller is then to close it.

 private:
  int descriptor_;
};

struct Unmap {
  size_t bytes;
  void operator()(std::byte* memory) const;
};
using MappedMemory = std::unique_ptr<std::byte, Unmap>;

// With no file, the memory is private. Throws std::bad_alloc.
MappedMemory map_memory(size_t bytes, const MemoryFile* file);

}  // namespace tessera::platform
