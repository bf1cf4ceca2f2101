#include "exec/stopwatch.h"

#include <ctime>

namespace tessera::exec {

void Stopwatch::look_at_clock(ir::TimeLimit& limit) {
  constexpr int64_t second = 1'000'000'000;
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  const int64_t now = time.tv_sec * second + time.tv_nsec;
  if (start_ == 0) start_ = now;
  if (now - start_ > limit.seconds * second) limit.has_passed = 1;
}

}  // namespace tessera::exec
