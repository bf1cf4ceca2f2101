#pragma once

#include <atomic>
#include <cstdint>

namespace tessera::ir {

// What ends endless shaders. Executors count how often a batch of lanes asks is_overdue(), and look at the thread's CPU
// clock after each `polls_between_looks`. Time counts from the first look, so a short batch never reads the clock.
struct TimeLimit {
  static constexpr uint32_t polls_between_looks = 1 << 14;

  std::atomic<uint32_t> has_passed{0};  // Once one batch has run for too long, all that share the limit give up.
  uint32_t seconds = 0;
};

}  // namespace tessera::ir
