#include "base/brief_mutex.h"

#include <gtest/gtest.h>

#include <mutex>
#include <thread>
#include <vector>

namespace tessera {
namespace {

TEST(BriefMutexTest, KeepsOtherThreadsOutUntilTheOutermostUnlock) {
  constexpr int thread_count = 4, turns = 200;
  BriefMutex mutex;
  int count = 0;
  const auto work = [&] {
    for (int turn = 0; turn < turns; ++turn) {
      const std::lock_guard outer(mutex);
      const int before = count;
      mutex.lock();
      mutex.unlock();
      if (turn % 50 == 0) std::this_thread::yield();
      count = before + 1;
    }
  };
  std::vector<std::jthread> threads;
  for (int index = 0; index < thread_count; ++index) threads.emplace_back(work);
  threads.clear();
  EXPECT_EQ(count, thread_count * turns);
}

}  // namespace
}  // namespace tessera
