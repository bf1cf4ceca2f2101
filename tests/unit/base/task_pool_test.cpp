#include "base/task_pool.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <new>
#include <thread>
#include <vector>

namespace tessera {
namespace {

uint64_t sum_below(uint32_t count) {
  std::atomic<uint64_t> sum = 0;
  parallel_for(count, [&](uint32_t index) { sum += index; });
  return sum;
}

TEST(TaskPoolTest, NestedLoopsOnManyThreadsRunEachIndexOnce) {
  std::atomic<int> right = 0;
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&] { parallel_for(50, [&](uint32_t) { right += sum_below(100) == 4950; }); });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(right, 200);
}

TEST(TaskPoolTest, AnExceptionReachesTheCaller) {
  const auto fail_late = [](uint32_t index) {
    if (index == 700) throw std::bad_alloc();
  };
  EXPECT_THROW(parallel_for(1000, fail_late), std::bad_alloc);
  EXPECT_EQ(sum_below(10), 45);
}

TEST(TaskPoolTest, BodiesRoundToNearestAndTheCallersModeComesBack) {
  std::fesetround(FE_UPWARD);
  volatile float tiny = 1e-10f;
  float inside = 0;
  parallel_for(1, [&](uint32_t) { inside = 1 + tiny; });
  const volatile float outside = 1 + tiny;
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(inside, 1);
  EXPECT_GT(outside, 1);
}

TEST(TaskPoolTest, AForkedChildStartsItsOwnWorkers) {
  ASSERT_EQ(sum_below(1000), 499500);
  const pid_t child = fork();
  if (child == 0) _exit(sum_below(1000) == 499500 ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace tessera
