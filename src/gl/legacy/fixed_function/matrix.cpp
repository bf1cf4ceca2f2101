#include "gl/legacy/fixed_function/matrix.h"

#include <cmath>
#include <numbers>
#include <span>

#include "gl/legacy/fixed_function/vec3.h"

namespace tessera::gl {

// Laplace's expansion by pairs of columns: s and u hold the 2x2 minors of the first two, and t and v those of the
// others.
Matrix Matrix::inverse() const {
  const Vec3 a = xyz(columns[0]), b = xyz(columns[1]), c = xyz(columns[2]), d = xyz(columns[3]);
  const auto [x, y, z, w] = row(3);
  Vec3 s = cross(a, b), t = cross(c, d), u = a * y - b * x, v = c * w - d * z;
  const double determinant = dot(s, v) + dot(t, u);
  if (determinant == 0) return {};
  for (Vec3* minors : {&s, &t, &u, &v}) *minors = *minors * (1 / determinant);
  const Matrix rows = {{(cross(b, v) + t * y).with_w(-dot(b, t)), (cross(v, a) - t * x).with_w(dot(a, t)),
                        (cross(d, u) + s * w).with_w(-dot(d, s)), (cross(u, c) - s * z).with_w(dot(c, s))}};
  return rows.transposed();
}

Matrix rotation(double degrees, double x, double y, double z) {
  const double size = length({x, y, z});
  if (!(size > 0)) return {};
  const Vec3 axis = Vec3{x, y, z} * (1 / size);
  const double sine = std::sin(degrees * (std::numbers::pi / 180));
  const double cosine = std::cos(degrees * (std::numbers::pi / 180));
  Matrix result;
  for (Vec4& column : std::span(result.columns).first(3)) {
    const Vec3 unit = xyz(column);
    column = (unit * cosine + cross(axis, unit) * sine + axis * (dot(axis, unit) * (1 - cosine))).with_w(0);
  }
  return result;
}

}  // namespace tessera::gl
