#include "base/usable_cores.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <string_view>

#include "base/file.h"

namespace tessera {
namespace {

// The numbers that a file starts with. Zero for those that it lacks.
std::array<long, 2> read_numbers(const std::string& path) {
  std::array<long, 2> numbers{};
  const File file = open_for_reading(path);
  return file && std::fscanf(file.get(), "%ld %ld", &numbers[0], &numbers[1]) > 0 ? numbers : std::array<long, 2>{};
}

// No quota is "max" in version 2, and -1 in version 1.
std::optional<uint32_t> quota_of(const std::string& group, bool is_version_2) {
  const auto [time, period] = is_version_2 ? read_numbers(group + "/cpu.max")
                                           : std::array{read_numbers(group + "/cpu.cfs_quota_us")[0],
                                                        read_numbers(group + "/cpu.cfs_period_us")[0]};
  if (time <= 0 || period <= 0) return std::nullopt;
  return static_cast<uint32_t>(std::min<long>((time - 1) / period + 1, UINT32_MAX));
}

}  // namespace

std::optional<uint32_t> cpu_quota(const std::string& root) {
  std::optional<uint32_t> least;
  const File groups = open_for_reading(root + "/proc/self/cgroup");
  // Each line is "id:controllers:path". In a container, only the last parts of that path may be mounted, as the root.
  for (std::array<char, 4096> text; groups && std::fgets(text.data(), text.size(), groups.get());) {
    std::string_view line = text.data();
    line = line.substr(0, line.find('\n')).substr(line.find(':') + 1);
    const std::string controllers(line.substr(0, line.find(':')));
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    const std::string mount = root + "/sys/fs/cgroup/" + controllers;
    const std::string path = std::string(line.substr(line.find(':') + 1)) + "/";
    for (size_t end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1)) {
      const std::optional<uint32_t> quota = quota_of(mount + path.substr(0, end), controllers.empty());
      if (quota && (!least || quota < least)) least = quota;
    }
  }
  return least;
}

uint32_t allowed_cores() {
  std::array<cpu_set_t, 8> cores;  // One is too small for the largest machines.
  return sched_getaffinity(0, sizeof cores, cores.data()) == 0 ? CPU_COUNT_S(sizeof cores, cores.data()) : 1;
}

uint32_t usable_cores() {
  const uint32_t count = allowed_cores();
  return count == 1 ? 1 : std::min(count, cpu_quota().value_or(count));
}

}  // namespace tessera
