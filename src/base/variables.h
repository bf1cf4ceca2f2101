#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_array.h"

// The environment variables. The driver's settings, the checks of their values and the man page come from one table.
namespace tessera {

enum class Setting : uint8_t {
  debug,
  stats,
  trace,
  capture,
  threads,
  shader_timeout,
  cache_size,
  isa,
  executor,
  perf_map,
  dump_kernels,
  count
};

struct VariableInfo {
  enum class Kind : uint8_t { choice, number, path, existing_folder };

  const char* name;
  const char* effect;
  Kind kind;
  std::span<const std::string_view> choices;
  uint32_t least = 0;
  uint32_t most = 0;
};

extern const EnumArray<Setting, VariableInfo> variables;

// Such as "one of 0, 1".
std::string describe_values(const VariableInfo& variable);

// These are empty for a variable that is unset, blank or bad. A choice counts from zero, and a path is made absolute.
std::optional<uint32_t> read_number(Setting variable);
std::optional<std::string> read_path(Setting variable);

// A sentence for each bad value, and for each unknown name that starts with TESSERA_.
std::vector<std::string> find_bad_variables();

// Prints those sentences, except what `tessera run` has already said.
void warn_of_bad_variables();
// For `tessera run`: the processes that it starts will not say it again.
void hand_down_warnings();

}  // namespace tessera
