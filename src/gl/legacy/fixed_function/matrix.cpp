#include "gl/legacy/fixed_function/matrix.h"

#include <cmath>
#include <numbers>
#include <span>

namespace tessera::gl {
namespace {

// In double precision, since the determinant of a matrix that scales by 1e-15 is no float.
struct Vec3 {
  double x, y, z;

  Vec3 operator*(double scale) const { return {x * scale, y * scale, z * scale}; }
  Vec3 operator+(const Vec3& other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vec3 operator-(const Vec3& other) const { return *this + other * -1; }
  Vec4 with_w(double w) const {
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)};
  }
};

double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
Vec3 xyz(const Vec4& vector) { return {vector[0], vector[1], vector[2]}; }

}  // namespace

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
  const double length = std::sqrt(x * x + y * y + z * z);
  if (!(length > 0)) return {};
  const Vec3 axis = Vec3{x, y, z} * (1 / length);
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
