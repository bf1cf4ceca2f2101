#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tessera {

// The smaller of the process's CPU affinity and its quota.
uint32_t usable_cores();

// The cores that its affinity allows.
uint32_t allowed_cores();

// The tightest CPU quota of the process's control groups (v1 and v2) and their ancestors, rounded up to whole cores.
// `root` goes before the paths of /proc and /sys.
std::optional<uint32_t> cpu_quota(const std::string& root = "");

}  // namespace tessera
