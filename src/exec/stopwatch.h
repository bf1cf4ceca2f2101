#pragma once

#include <cstdint>

#include "ir/time_limit.h"

namespace tessera::exec {

// Op::is_overdue, for one piece of work on one thread.
class Stopwatch {
 public:
  bool is_overdue(ir::TimeLimit& limit) {
    if (++polls_ % ir::TimeLimit::polls_between_looks == 0) look_at_clock(limit);
    return limit.has_passed.load(std::memory_order_relaxed) != 0;
  }

 private:
  void look_at_clock(ir::TimeLimit& limit);

  uint32_t polls_ = 0;
  int64_t start_ = 0;  // In nanoseconds of the thread's CPU time; zero before the first look.
};

}  // namespace tessera::exec
