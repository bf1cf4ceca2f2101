#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace tessera::gl {

inline constexpr int max_evaluator_order = 30;

// A patch of Bernstein polynomials (GL 3.3 compatibility, 5.1). A curve is a patch of order one in v.
struct BezierPatch {
  using Point = std::array<float, 4>;

  struct Axis {
    float first = 0;
    float last = 1;
    int order = 1;
  };

  Point value_at(float u, float v) const;
  // The unit normal of a surface, whose points have w = 1 unless it is rational.
  Point normal_at(float u, float v) const;

  std::array<Axis, 2> axes;
  std::vector<Point> points;  // v varies fastest.
};

}  // namespace tessera::gl
