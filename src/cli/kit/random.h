#pragma once

#include <cstdint>

#include "cli/kit/opengl.h"

namespace tessera::kit {

// The same numbers everywhere, which the standard library's distributions do not promise.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed * 0x9e3779b97f4a7c15) {}

  float between(float low, float high) {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return low + (high - low) * static_cast<float>(state_ >> 40) * 0x1p-24f;
  }
  vec3 between(const vec3& low, const vec3& high) {
    return {between(low.x, high.x), between(low.y, high.y), between(low.z, high.z)};
  }
  vec3 direction() { return glm::normalize(between(vec3(-1), vec3(1))); }

 private:
  uint64_t state_;
};

}  // namespace tessera::kit
