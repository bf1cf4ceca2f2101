#include "base/variables.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <utility>

#include "base/log.h"
#include "base/settings.h"
#include "base/text.h"

namespace tessera {
namespace {

using Kind = VariableInfo::Kind;

constexpr std::string_view prefix = "TESSERA_";
// The project's own tests read the variables that start with these.
constexpr std::string_view test_prefixes[] = {"TESSERA_TEST_", "TESSERA_BUILD", "TESSERA_LONG_TESTS",
                                              "TESSERA_UPDATE_HASHES"};
constexpr const char* handed_down_warnings = "__TESSERA_WARNED";

constexpr std::string_view switch_names[] = {"0", "1"};
constexpr std::string_view isa_names[] = {"baseline", "avx2", "avx512"};
constexpr std::string_view executor_names[] = {"tiered", "interpreter", "jit"};

// Files of variables are often saved with Windows line ends.
std::string_view value_of(const char* name) {
  constexpr std::string_view blanks = " \t\r\n";
  const char* text = std::getenv(name);
  std::string_view value = text ? text : "";
  value.remove_prefix(std::min(value.find_first_not_of(blanks), value.size()));
  return value.substr(0, value.find_last_not_of(blanks) + 1);
}

char upper_case(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }
bool equal_in_any_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, upper_case, upper_case);
}

bool is_folder(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

bool has_bad_value(Setting variable) {
  const VariableInfo& info = variables[variable];
  if (value_of(info.name).empty()) return false;
  return info.kind == Kind::choice || info.kind == Kind::number ? !read_number(variable) : !read_path(variable);
}

// The fewest characters to insert, remove or replace, whatever their case.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t index = 0; index < b.size(); ++index) {
      const size_t replaced = diagonal + (upper_case(letter) != upper_case(b[index]));
      diagonal = std::exchange(row[index + 1], std::min({replaced, row[index] + 1, row[index + 1] + 1}));
    }
  }
  return row.back();
}

bool is_unknown(std::string_view name) {
  return equal_in_any_case(name.substr(0, prefix.size()), prefix) &&
         std::ranges::none_of(variables, [&](const VariableInfo& known) { return name == known.name; }) &&
         std::ranges::none_of(test_prefixes, [&](std::string_view start) { return name.starts_with(start); });
}

// The value is left out: if the variable is another program's, it may be a secret.
std::string explain_unknown(std::string_view name) {
  constexpr size_t most_slips = 4;
  const auto distance = [&](const VariableInfo& known) { return edit_distance(name, known.name); };
  const VariableInfo& nearest = *std::ranges::min_element(variables, {}, distance);
  const bool is_near = distance(nearest) <= std::min(most_slips, (name.size() - prefix.size()) / 2);
  std::string names;
  for (const VariableInfo& known : variables) names += fmt::format("{}{}", names.empty() ? "" : ", ", known.name);
  return fmt::format("ignoring {}: there is no such variable; {}", printable(name),
                     is_near ? fmt::format("did you mean {}?", nearest.name) : "the choices are " + names);
}

}  // namespace

constinit const EnumArray<Setting, VariableInfo> variables = {{{
    {"TESSERA_DEBUG", "1 prints GL errors, failed shaders and warnings about slow paths", Kind::choice, switch_names},
    {"TESSERA_STATS", "1 prints where the time went, when the program ends", Kind::choice, switch_names},
    {"TESSERA_TRACE", "A timeline for Perfetto is added to this file", Kind::path},
    {"TESSERA_CAPTURE", "Frames that are presented or read back are saved in this folder", Kind::path},
    {"TESSERA_THREADS",
     "The threads that render; by default, the cores that the affinity and the CPU quota allow",
     Kind::number,
     {},
     1,
     max_threads},
    {"TESSERA_SHADER_TIMEOUT",
     "The seconds of CPU time after which an endless shader loses its contexts",
     Kind::number,
     {},
     1,
     1'000'000},
    {"TESSERA_CACHE_SIZE",
     "The MiB that compiled shaders may take on disk; 0 switches that cache off",
     Kind::number,
     {},
     0,
     1 << 20},
    {"TESSERA_ISA", "Caps the instruction set", Kind::choice, isa_names},
    {"TESSERA_EXECUTOR", "How shaders run; by default, in the interpreter at first and then as machine code",
     Kind::choice, executor_names},
    {"TESSERA_PERF_MAP", "1 names generated code for perf, in /tmp/perf-PID.map", Kind::choice, switch_names},
    {"TESSERA_DUMP_KERNELS", "Each kernel is saved in this folder", Kind::existing_folder},
}}};

std::string describe_values(const VariableInfo& variable) {
  if (variable.kind == Kind::path) return "a path";
  if (variable.kind == Kind::existing_folder) return "a folder that exists";
  if (variable.kind == Kind::number) return fmt::format("a whole number from {} to {}", variable.least, variable.most);
  std::string list;
  for (const std::string_view choice : variable.choices) list.append(list.empty() ? "one of " : ", ").append(choice);
  return list;
}

std::optional<uint32_t> read_number(Setting variable) {
  const VariableInfo& info = variables[variable];
  const std::string_view value = value_of(info.name);
  for (uint32_t index = 0; index < info.choices.size(); ++index) {
    if (equal_in_any_case(value, info.choices[index])) return index;
  }
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  const bool is_number = info.kind == Kind::number && error == std::errc{} && end == value.data() + value.size();
  return is_number && number >= info.least && number <= info.most ? std::optional(number) : std::nullopt;
}

// The host may change its working directory later. A set-user-ID program must not write where its caller says.
std::optional<std::string> read_path(Setting variable) {
  const VariableInfo& info = variables[variable];
  if (value_of(info.name).empty() || !secure_getenv(info.name)) return std::nullopt;
  std::string path = secure_getenv(info.name);  // Other blanks may be part of a name.
  if (path.ends_with('\r')) path.pop_back();
  if (info.kind == Kind::existing_folder && !is_folder(path)) return std::nullopt;
  if (path.starts_with('/')) return path;
  const std::unique_ptr<char, void (*)(void*)> folder(getcwd(nullptr, 0), std::free);
  return folder ? fmt::format("{}/{}", folder.get(), path) : path;
}

std::vector<std::string> find_bad_variables() {
  std::vector<std::string> sentences;
  for (size_t index = 0; index < variables.size(); ++index) {
    const auto variable = static_cast<Setting>(index);
    if (!has_bad_value(variable)) continue;
    const VariableInfo& info = variables[variable];
    sentences.push_back(
        fmt::format("ignoring {}={}: it must be {}", info.name, printable(value_of(info.name)), describe_values(info)));
  }
  for (char** entry = environ; entry && *entry; ++entry) {
    const std::string_view assignment = *entry;
    const std::string_view name = assignment.substr(0, assignment.find('='));
    if (is_unknown(name)) sentences.push_back(explain_unknown(name));
  }
  return sentences;
}

void warn_of_bad_variables() {
  for (const std::string& sentence : find_bad_variables()) {
    if (value_of(handed_down_warnings).find(sentence) == std::string_view::npos) log_message(sentence);
  }
}

void hand_down_warnings() {
  std::string warnings;
  for (const std::string& sentence : find_bad_variables()) warnings += sentence + "\n";
  if (!warnings.empty()) setenv(handed_down_warnings, warnings.c_str(), /*overwrite=*/1);
}

}  // namespace tessera
