#pragma once

#include <atomic>
#include <cstdint>

namespace tessera {

// A recursive mutex for what nearly every command looks at, and hardly two threads at once. Taking it is one atomic
// instruction and leaving it none, which is a tenth of the cost of std::mutex. In return nobody wakes a thread that
// waits for it: that one has to ask again and again.
class BriefMutex {
 public:
  void lock() {
    if (!take()) [[unlikely]]
      nest_or_wait();
  }
  void unlock() {
    if (nested_locks_ == 0) [[likely]] {
      owner_.store(nullptr, std::memory_order_release);
    } else {
      --nested_locks_;
    }
  }

 private:
  bool take() {
    void* nobody = nullptr;
    return owner_.compare_exchange_strong(nobody, __builtin_thread_pointer(), std::memory_order_acquire,
                                          std::memory_order_relaxed);
  }
  [[gnu::cold]] void nest_or_wait();

  std::atomic<void*> owner_ = nullptr;
  uint32_t nested_locks_ = 0;
};

}  // namespace tessera
