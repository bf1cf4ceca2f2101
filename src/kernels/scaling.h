#pragma once

#include <array>

namespace tessera::kernels {

// value * scale + bias, with each step rounded.
struct Scaling {
  float scale = 1;
  float bias = 0;

  bool operator==(const Scaling&) const = default;
};
using ColorScaling = std::array<Scaling, 4>;

}  // namespace tessera::kernels
