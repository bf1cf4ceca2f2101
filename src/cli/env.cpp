#include <fmt/core.h>

#include <string>
#include <string_view>

#include "cli/commands.h"
#include "cli/selection.h"

namespace tessera::cli {
namespace {

// Between single quotes only the quote itself means anything to a shell.
std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string_view(&letter, 1);
  return word + "'";
}

}  // namespace

void print_environment() {
  for (const auto& [name, value] : selecting_variables()) fmt::print("export {}={}\n", name, shell_word(value));
}

}  // namespace tessera::cli
