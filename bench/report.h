#pragma once

#include <fmt/core.h>

#include <cstdio>

namespace tessera::bench {

// One line for the tool that runs the benchmark.
template <class Value>
void report(const char* word, const Value& value) {
  fmt::print("{} {}\n", word, value);
  std::fflush(stdout);
}

}  // namespace tessera::bench
