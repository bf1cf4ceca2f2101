#include "base/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>
#include <utility>

#include "base/usable_cores.h"
#include "base/variables.h"

namespace tessera {
namespace {

template <class Value>
Value read(Setting variable, Value otherwise) {
  const std::optional<uint32_t> number = read_number(variable);
  return number ? static_cast<Value>(*number) : otherwise;
}

// Null if there is none.
const char* lasting_path(Setting variable) {
  const std::optional<std::string> path = read_path(variable);
  return path ? strdup(path->c_str()) : nullptr;
}

// Relative paths do not count (XDG Base Directory Specification), and a set-user-ID program has no cache.
const char* find_cache_folder() {
  for (const auto& [variable, rest] : {std::pair{"XDG_CACHE_HOME", "tessera"}, {"HOME", ".cache/tessera"}}) {
    const char* base = secure_getenv(variable);
    if (base && base[0] == '/') return strdup(fmt::format("{}/{}", base, rest).c_str());
  }
  return nullptr;
}

Settings read_settings() {
  warn_of_bad_variables();
  Settings values = {
      .executor = read(Setting::executor, Executor::tiered),
      .isa = std::min(best_isa(), read(Setting::isa, Isa::avx512)),
      .threads = read(Setting::threads, std::min(usable_cores(), max_threads)),
      .shader_timeout = read(Setting::shader_timeout, Settings{}.shader_timeout),
      .trace_file = lasting_path(Setting::trace),
      .capture_folder = lasting_path(Setting::capture),
      .debug = read(Setting::debug, false),
      .stats = read(Setting::stats, false),
      .perf_map = read(Setting::perf_map, false),
      .dump_kernels = lasting_path(Setting::dump_kernels),
      .cache_folder = find_cache_folder(),
      .cache_megabytes = read(Setting::cache_size, Settings{}.cache_megabytes),
  };
  values.times_stages = values.stats || values.trace_file || values.debug;
  return values;
}

}  // namespace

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

std::string_view isa_name(Isa isa) { return variables[Setting::isa].choices[static_cast<size_t>(isa)]; }

std::string_view executor_name(Executor executor) {
  return variables[Setting::executor].choices[static_cast<size_t>(executor)];
}

const Settings& settings() {
  static const Settings values = read_settings();
  return values;
}

}  // namespace tessera
