#pragma once

#include <time.h>

#include <cstdint>

namespace tessera::exec {

inline int64_t nanoseconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * int64_t{1'000'000'000} + time.tv_nsec;
}

}  // namespace tessera::exec
