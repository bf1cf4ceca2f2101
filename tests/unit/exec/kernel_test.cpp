#include "exec/kernel.h"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "base/settings.h"
#include "exec/kernel_cache.h"
#include "unit/exec/adding_kernel.h"

namespace tessera::exec {
namespace {

// These tests watch kernels being compiled, so none may come from the disk.
[[maybe_unused]] const int cache_is_off = setenv("TESSERA_CACHE_SIZE", "0", /*overwrite=*/1);

// Runs an adding kernel until it has moved to machine code, and checks that no run was lost or doubled on the way.
bool runs_until_compiled(const Kernel& kernel) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  std::vector<int32_t> items(10'001);
  int32_t runs = 0;
  for (int compiled_runs = 0; compiled_runs < 2; ++runs) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    compiled_runs += kernel.is_compiled() ? 1 : 0;
    kernel.run(items.data(), items.size());
  }
  return items == std::vector(items.size(), runs);
}

size_t anonymous_executable_mappings() {
  std::ifstream maps("/proc/self/maps");
  size_t count = 0;
  for (std::string line; std::getline(maps, line);) {
    EXPECT_THAT(line, testing::Not(testing::HasSubstr(" rwxp ")));
    count += line.find(" r-xp ") != std::string::npos && line.find_first_of("/[") == std::string::npos ? 1 : 0;
  }
  return count;
}

class TieringTest : public testing::Test {
 protected:
  void SetUp() override {
    if (settings().executor != Executor::tiered) GTEST_SKIP() << "TESSERA_EXECUTOR is set";
  }
};

TEST_F(TieringTest, AKernelThatIsNotHotStaysInterpreted) {
  const Kernel cold("cold", adding_kernel(2));
  int32_t item = 1;
  cold.run(&item, 1);
  ASSERT_TRUE(runs_until_compiled(Kernel("hot", adding_kernel(1))));
  EXPECT_EQ(item, 3);
  EXPECT_FALSE(cold.is_compiled());
}

TEST_F(TieringTest, ThreadsShareAKernelWhileItChangesTier) {
  const Kernel kernel("shared", adding_kernel(1));
  std::vector<std::jthread> threads;
  threads.reserve(3);
  for (int count = 0; count < 3; ++count) threads.emplace_back([&] { EXPECT_TRUE(runs_until_compiled(kernel)); });
}

TEST_F(TieringTest, MachineCodeGoesWithItsKernel) {
  const size_t before = anonymous_executable_mappings();
  {
    const Kernel kernel("brief", adding_kernel(1));
    ASSERT_TRUE(runs_until_compiled(kernel));
    EXPECT_EQ(anonymous_executable_mappings(), before + 1);
  }
  // The compiling thread may hold the code for a moment longer.
  for (int turn = 0; turn < 1000 && anonymous_executable_mappings() != before; ++turn) usleep(10'000);
  EXPECT_EQ(anonymous_executable_mappings(), before);
}

TEST_F(TieringTest, BothSidesOfAForkGoOnCompiling) {
  const Kernel compiled("compiled", adding_kernel(1));
  const Kernel queued("queued", adding_kernel(1));
  ASSERT_TRUE(runs_until_compiled(compiled));
  std::vector<int32_t> items(20'000'000);
  queued.run(items.data(), items.size());  // Long enough to be hot.
  const pid_t child = fork();
  const bool works = runs_until_compiled(compiled) && runs_until_compiled(queued);
  if (child == 0) _exit(works ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_TRUE(works);
  EXPECT_EQ(status, 0);
}

TEST(KernelCacheTest, KeysAndNamesBothTellKernelsApart) {
  const auto find = [](int32_t key, std::string_view name) {
    return find_kernel(key_bytes(key), name, [&] { return adding_kernel(key); });
  };
  EXPECT_EQ(find(1, "add"), find(1, "add"));
  EXPECT_NE(find(1, "add"), find(2, "add"));
  EXPECT_NE(find(1, "add"), find(1, "other"));
}

TEST(KernelCacheTest, EqualFunctionsShareAKernel) {
  EXPECT_EQ(share_kernel("add", adding_kernel(1)), share_kernel("add", adding_kernel(1)));
  EXPECT_NE(share_kernel("add", adding_kernel(1)), share_kernel("add", adding_kernel(2)));
}

TEST(KernelCacheTest, TheLeastRecentlyFoundLeavesButLivesWhileHeld) {
  KernelCache cache(Kernel("add", adding_kernel(1)).memory_size() * 5 / 2);
  std::vector<int32_t> built;
  const auto find = [&](int32_t key) {
    return cache.find(key_bytes(key), "add", [&] { return adding_kernel(built.emplace_back(key)); });
  };
  find(1);
  const Ref<Kernel> held = find(2);
  for (const int32_t key : {1, 3, 1, 2}) find(key);
  EXPECT_THAT(built, testing::ElementsAre(1, 2, 3, 2));
  EXPECT_EQ(held->reference_count(), 1);
  int32_t item = 5;
  held->run(&item, 1);
  EXPECT_EQ(item, 7);
}

}  // namespace
}  // namespace tessera::exec
