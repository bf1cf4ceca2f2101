#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace tessera::test {

// The same sequence with every compiler and library, which the standard's distributions do not promise. C++ does not
// order the arguments of a call either, so give each draw a statement of its own, or a place in a braced list.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint32_t below(size_t count) { return static_cast<uint32_t>(engine_() % count); }
  bool one_in(uint32_t count) { return below(count) == 0; }
  float between(float low, float high) { return low + (high - low) * (static_cast<float>(below(1 << 16)) / (1 << 16)); }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace tessera::test
