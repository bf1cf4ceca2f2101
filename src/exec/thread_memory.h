#pragma once

#include <cstddef>
#include <cstdint>

namespace tessera::exec {

// What a thread needs while it runs a kernel. One of each may be in use at a time.
enum class ThreadMemory : uint8_t { scratch, frame, shared, count };

// At least `size` bytes, aligned to 64, which hold whatever their last user left. They last until the next call.
std::byte* thread_memory(ThreadMemory use, size_t size);

}  // namespace tessera::exec
