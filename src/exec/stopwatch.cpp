#include "exec/stopwatch.h"

#include "exec/clocks.h"

namespace tessera::exec {

void Stopwatch::look_at_clock(ir::TimeLimit& limit) {
  constexpr int64_t second = 1'000'000'000;
  const int64_t now = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
  if (start_ == 0) start_ = now;
  if (now - start_ > limit.seconds * second) limit.has_passed = 1;
}

}  // namespace tessera::exec
