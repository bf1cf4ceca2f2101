#include "base/usable_cores.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace tessera {
namespace {

class CpuQuotaTest : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root); }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << text;
  }

  const std::string root = testing::TempDir() + "tessera-quota-" + std::to_string(getpid());
};

TEST_F(CpuQuotaTest, TheTightestAncestorCountsAndRoundsUp) {
  write("/proc/self/cgroup", "0::/pods/job/step\n");
  write("/sys/fs/cgroup/pods/cpu.max", "800000 100000\n");
  write("/sys/fs/cgroup/pods/job/cpu.max", "250000 100000\n");
  write("/sys/fs/cgroup/pods/job/step/cpu.max", "max 100000\n");
  EXPECT_EQ(cpu_quota(root), 3u);
}

TEST_F(CpuQuotaTest, AContainerOfVersion1SeesItsGroupAsTheRoot) {
  write("/proc/self/cgroup", "5:cpuset:/docker/abc\n4:cpu,cpuacct:/docker/abc\n0::/\n");
  write("/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write("/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(cpu_quota(root), 1u);
  write("/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cpu_quota(root), std::nullopt);
}

TEST_F(CpuQuotaTest, MissingOrDamagedFilesSetNoQuota) {
  EXPECT_EQ(cpu_quota(root), std::nullopt);
  write("/proc/self/cgroup", "\nnonsense\n0::/\n");
  write("/sys/fs/cgroup/cpu.max", "5 0");
  EXPECT_EQ(cpu_quota(root), std::nullopt);
}

}  // namespace
}  // namespace tessera
