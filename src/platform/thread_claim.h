#pragma once

#include <atomic>
#include <thread>

namespace tessera::platform {

// Keeps a context or a surface current on one thread at most.
class ThreadClaim {
 public:
  // False if another thread has the claim.
  bool take() {
    std::thread::id owner;
    return owner_.compare_exchange_strong(owner, std::this_thread::get_id()) || owner == std::this_thread::get_id();
  }
  bool is_held() const { return owner_.load() != std::thread::id(); }
  bool is_held_elsewhere() const {
    const std::thread::id owner = owner_;
    return owner != std::thread::id() && owner != std::this_thread::get_id();
  }
  // Does nothing unless the calling thread has the claim.
  void give_up() {
    std::thread::id owner = std::this_thread::get_id();
    owner_.compare_exchange_strong(owner, std::thread::id());
  }

 private:
  std::atomic<std::thread::id> owner_;
};

}  // namespace tessera::platform
