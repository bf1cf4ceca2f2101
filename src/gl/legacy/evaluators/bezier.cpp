#include "gl/legacy/evaluators/bezier.h"

#include <cmath>

namespace tessera::gl {
namespace {

using Weights = std::array<double, max_evaluator_order>;
using Vector = std::array<double, 4>;

// How much each control point along one axis counts in the value, and in its derivative.
struct Basis {
  Weights values;
  Weights slopes;
};

// Raises the degree one step at a time, which is exact at both ends, so that neighbouring patches meet.
Basis basis_at(const BezierPatch::Axis& axis, float coordinate) {
  const double length = double{axis.last} - axis.first;
  const double t = (double{coordinate} - axis.first) / length;
  Basis basis{.values = {1}};
  for (int degree = 1; degree < axis.order; ++degree) {
    for (int i = degree; i >= 0; --i) {
      const double before = i > 0 ? basis.values[i - 1] : 0;
      basis.slopes[i] = degree * (before - basis.values[i]) / length;
      basis.values[i] = t * before + (1 - t) * basis.values[i];
    }
  }
  return basis;
}

Vector weighted_sum(const BezierPatch& patch, const Weights& along_u, const Weights& along_v) {
  Vector sum{};
  const BezierPatch::Point* point = patch.points.data();
  for (int i = 0; i < patch.axes[0].order; ++i) {
    for (int j = 0; j < patch.axes[1].order; ++j, ++point) {
      for (size_t k = 0; k < sum.size(); ++k) sum[k] += along_u[i] * along_v[j] * (*point)[k];
    }
  }
  return sum;
}

BezierPatch::Point to_point(const Vector& vector) {
  return {static_cast<float>(vector[0]), static_cast<float>(vector[1]), static_cast<float>(vector[2]),
          static_cast<float>(vector[3])};
}

}  // namespace

BezierPatch::Point BezierPatch::value_at(float u, float v) const {
  return to_point(weighted_sum(*this, basis_at(axes[0], u).values, basis_at(axes[1], v).values));
}

BezierPatch::Point BezierPatch::normal_at(float u, float v) const {
  const Basis along_u = basis_at(axes[0], u);
  const Basis along_v = basis_at(axes[1], v);
  const Vector p = weighted_sum(*this, along_u.values, along_v.values);
  // The derivative of p / w, times w squared.
  const auto tangent = [&](const Vector& d) {
    return Vector{d[0] * p[3] - p[0] * d[3], d[1] * p[3] - p[1] * d[3], d[2] * p[3] - p[2] * d[3]};
  };
  const Vector a = tangent(weighted_sum(*this, along_u.slopes, along_v.values));
  const Vector b = tangent(weighted_sum(*this, along_u.values, along_v.slopes));
  const Vector m = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
  const double length = std::sqrt(m[0] * m[0] + m[1] * m[1] + m[2] * m[2]);
  const double scale = length > 0 ? 1 / length : 0;
  return to_point({m[0] * scale, m[1] * scale, m[2] * scale, 1});
}

}  // namespace tessera::gl
