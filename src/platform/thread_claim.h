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
  bool is_held_here() const { return owner_.load() == std::this_thread::get_id(); }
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

// Keeps other threads away for the length of one call. A claim that this thread had already stays with it.
class BriefClaim {
 public:
  explicit BriefClaim(ThreadClaim& claim) : claim_(claim), was_ours_(claim.is_held_here()), is_taken_(claim.take()) {}
  BriefClaim(const BriefClaim&) = delete;
  BriefClaim& operator=(const BriefClaim&) = delete;
  ~BriefClaim() {
    if (!was_ours_) claim_.give_up();
  }

  bool is_taken() const { return is_taken_; }

 private:
  ThreadClaim& claim_;
  const bool was_ours_;
  const bool is_taken_;
};

}  // namespace tessera::platform
