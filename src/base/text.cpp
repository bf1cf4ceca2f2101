#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace tessera {

std::string printable(std::string_view text) {
  const auto is_plain = [](char c) { return (c >= ' ' && c <= '~') || c == '\n' || c == '\t'; };
  std::string result;
  for (auto next = text.begin(); next != text.end();) {
    const auto unusual = std::find_if_not(next, text.end(), is_plain);
    result.append(next, unusual);
    next = std::find_if(unusual, text.end(), is_plain);
    const std::string escaped = in_quotes({unusual, next});
    result.append(escaped, 1, escaped.size() - 2);
  }
  return result;
}

std::string in_quotes(std::string_view text) { return fmt::format("{:?}", text); }

}  // namespace tessera
