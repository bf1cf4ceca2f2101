#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "base/memory_block.h"

namespace tessera {

// An array for intermediate results, which only grows. Unlike a vector, it costs nothing to make room in again.
template <class T>
  requires std::is_trivially_copyable_v<T>
class Scratch {
 public:
  static constexpr size_t padding = 64;  // Vector code may use this many elements more than were asked for.

  // Growing loses the contents.
  T* with_room_for(size_t count) {
    const size_t bytes = (count + padding) * sizeof(T);
    if (bytes > memory_.size()) memory_ = MemoryBlock(std::max(bytes, 2 * memory_.size()));
    return data();
  }

  T* data() const { return reinterpret_cast<T*>(memory_.data()); }
  T& operator[](size_t index) const { return data()[index]; }

 private:
  MemoryBlock memory_;
};

}  // namespace tessera
