#include "exec/thread_memory.h"

#include <pthread.h>

#include <memory>
#include <new>

#include "base/enum_array.h"
#include "base/memory_block.h"

namespace tessera::exec {

// Not a thread_local, which would be destroyed before the host's exit handlers, and those may still draw.
std::byte* thread_memory(ThreadMemory use, size_t size) {
  using Blocks = EnumArray<ThreadMemory, MemoryBlock>;
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    if (pthread_key_create(&created, [](void* blocks) { delete static_cast<Blocks*>(blocks); }) != 0) {
      throw std::bad_alloc();
    }
    return created;
  }();
  auto* blocks = static_cast<Blocks*>(pthread_getspecific(key));
  if (!blocks) {
    auto fresh = std::make_unique<Blocks>();
    if (pthread_setspecific(key, fresh.get()) != 0) throw std::bad_alloc();
    blocks = fresh.release();
  }
  MemoryBlock& block = (*blocks)[use];
  if (block.size() < size) block = MemoryBlock(size);
  return block.data();
}

}  // namespace tessera::exec
