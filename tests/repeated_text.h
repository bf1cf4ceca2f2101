#pragma once

#include <string>

namespace tessera::test {

inline std::string repeat(const std::string& text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

// `pattern` for each number from 1 to `count`, with that number for @ and the one before it for $.
inline std::string chain(const std::string& pattern, int count) {
  std::string result;
  for (int i = 1; i <= count; ++i) {
    for (const char c : pattern)
      result += c == '@' ? std::to_string(i) : c == '$' ? std::to_string(i - 1) : std::string(1, c);
  }
  return result;
}

}  // namespace tessera::test
