#include "base/brief_mutex.h"

#include <chrono>
#include <thread>

namespace tessera {

void BriefMutex::nest_or_wait() {
  if (owner_.load(std::memory_order_relaxed) == __builtin_thread_pointer()) {
    ++nested_locks_;
    return;
  }
  // Yielding alone would never let an owner of lower priority run.
  constexpr uint32_t yields_before_sleep = 64;
  for (uint32_t tries = 0; !take(); ++tries) {
    if (tries < yields_before_sleep) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  }
}

}  // namespace tessera
