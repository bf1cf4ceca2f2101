#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

#include "base/memory_block.h"

namespace tessera {

// Hands out uninitialised memory that is all given back at once. Blocks are recycled between arenas, so that a frame
// does not pay for page faults that the one before it already took.
class Arena {
 public:
  static constexpr size_t alignment = 16;

  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { reset(); }

  std::byte* allocate(size_t size) {
    size = (size + alignment - 1) & ~(alignment - 1);
    if (size > static_cast<size_t>(end_ - next_)) start_block(size);
    std::byte* const start = next_;
    next_ += size;
    return start;
  }

  template <class T>
    requires std::is_trivially_destructible_v<T>
  T* allocate_array(size_t count) {
    return reinterpret_cast<T*>(allocate(count * sizeof(T)));
  }

  template <class T>
    requires std::is_trivially_destructible_v<T>
  T* copy(const T& value) {
    return new (allocate(sizeof(T))) T(value);
  }

  // Gives back the end of the latest allocation, from `position` on, if it lies in the current block.
  void rewind(std::byte* position);

  // The start of the block that holds the latest allocation.
  std::byte* block_start() const { return blocks_.back().data(); }
  size_t bytes_used() const { return blocks_.empty() ? 0 : full_bytes_ + static_cast<size_t>(next_ - block_start()); }

  void reset();

 private:
  void start_block(size_t least_size);

  std::vector<MemoryBlock> blocks_;
  size_t full_bytes_ = 0;  // Of every block but the last.
  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
};

}  // namespace tessera
