#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>

namespace tessera {

// Comes before code of others that crashes when an allocation fails, or fails in a way that hides the cause.
inline bool has_spare_memory(size_t bytes) {
  void* const trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

inline void require_spare_memory(size_t bytes) {
  if (!has_spare_memory(bytes)) throw std::bad_alloc();
}

}  // namespace tessera
