#pragma once

#include <mutex>

namespace tessera {

// From the first call on, a fork brings the driver to rest first.
void watch_for_forks();

// A mutex for what all contexts of a process have in common. A fork waits until no thread holds one, so the child finds
// each unlocked, and what it guards whole.
class ProcessMutex {
 public:
  void lock();
  void unlock();

 private:
  std::mutex mutex_;
};

}  // namespace tessera
