#include "base/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "base/log.h"
#include "base/usable_cores.h"

namespace tessera {
namespace {

constexpr std::array<std::string_view, 3> isa_names = {"baseline", "avx2", "avx512"};
constexpr std::array<std::string_view, 3> executor_names = {"tiered", "interpreter", "jit"};
constexpr std::array<std::string_view, 2> switch_names = {"0", "1"};

std::string_view read_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

template <class Choice>
std::optional<Choice> read_choice(const char* name, std::span<const std::string_view> choices) {
  const std::string_view value = read_variable(name);
  if (value.empty()) return std::nullopt;
  const auto found = std::ranges::find(choices, value);
  if (found != choices.end()) return static_cast<Choice>(found - choices.begin());
  std::string list;
  for (const std::string_view choice : choices) list += fmt::format("{}{}", list.empty() ? "" : ", ", choice);
  log_message(fmt::format("ignoring {}={}: the choices are {}", name, value, list));
  return std::nullopt;
}

std::optional<uint32_t> read_count(const char* name, uint32_t most, uint32_t least = 1) {
  const std::string_view value = read_variable(name);
  if (value.empty()) return std::nullopt;
  uint32_t count = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), count);
  if (error == std::errc{} && end == value.data() + value.size() && count >= least && count <= most) return count;
  log_message(fmt::format("ignoring {}={}: it must be a whole number from {} to {}", name, value, least, most));
  return std::nullopt;
}

// A lasting copy, or null.
const char* read_text(const char* name) {
  const std::string_view value = read_variable(name);
  return value.empty() ? nullptr : strdup(value.data());
}

// Relative paths do not count (XDG Base Directory Specification), and a set-user-ID program has no cache.
const char* find_cache_folder() {
  for (const auto& [variable, rest] : {std::pair{"XDG_CACHE_HOME", "tessera"}, {"HOME", ".cache/tessera"}}) {
    const char* base = secure_getenv(variable);
    if (base && base[0] == '/') return strdup(fmt::format("{}/{}", base, rest).c_str());
  }
  return nullptr;
}

Isa best_isa() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2")) {
    return Isa::baseline;
  }
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
  return avx512 ? Isa::avx512 : Isa::avx2;
#else
  return Isa::baseline;
#endif
}

Settings read_settings() {
  return {
      .executor = read_choice<Executor>("TESSERA_EXECUTOR", executor_names).value_or(Executor::tiered),
      .isa = std::min(best_isa(), read_choice<Isa>("TESSERA_ISA", isa_names).value_or(Isa::avx512)),
      .threads = read_count("TESSERA_THREADS", max_threads).value_or(std::min(usable_cores(), max_threads)),
      .shader_timeout = read_count("TESSERA_SHADER_TIMEOUT", 1'000'000).value_or(Settings{}.shader_timeout),
      .debug = read_choice<bool>("TESSERA_DEBUG", switch_names).value_or(false),
      .stats = read_choice<bool>("TESSERA_STATS", switch_names).value_or(false),
      .perf_map = read_choice<bool>("TESSERA_PERF_MAP", switch_names).value_or(false),
      .dump_kernels = read_text("TESSERA_DUMP_KERNELS"),
      .cache_folder = find_cache_folder(),
      .cache_megabytes = read_count("TESSERA_CACHE_SIZE", 1 << 20, 0).value_or(Settings{}.cache_megabytes),
  };
}

}  // namespace

std::string_view isa_name(Isa isa) { return isa_names[static_cast<size_t>(isa)]; }
std::string_view executor_name(Executor executor) { return executor_names[static_cast<size_t>(executor)]; }

const Settings& settings() {
  static const Settings values = read_settings();
  return values;
}

}  // namespace tessera
