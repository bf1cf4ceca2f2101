#pragma once

#include <cstddef>

namespace tessera {

// Zeroed, cache-line-aligned memory. Large blocks cost nothing until their pages are touched.
class MemoryBlock {
 public:
  static constexpr size_t alignment = 64;
  // Vector code may read, but not use, this many bytes before the start and past the end.
  static constexpr size_t slack = 64;

  MemoryBlock() = default;
  explicit MemoryBlock(size_t size);  // Throws std::bad_alloc.
  MemoryBlock(MemoryBlock&& other) noexcept { swap(other); }
  MemoryBlock& operator=(MemoryBlock other) noexcept {
    swap(other);
    return *this;
  }
  ~MemoryBlock();

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }

  // Gives the pages back to the system. The block stays where it is, with any contents.
  void discard();

 private:
  void swap(MemoryBlock& other) noexcept;

  void* allocation_ = nullptr;
  std::byte* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace tessera
