#pragma once

#include <cmath>

#include "gl/legacy/fixed_function/matrix.h"

namespace tessera::gl {

// In double precision, since the determinant of a matrix that scales by 1e-15 is no float.
struct Vec3 {
  double x, y, z;

  Vec3 operator*(double scale) const { return {x * scale, y * scale, z * scale}; }
  Vec3 operator*(const Vec3& other) const { return {x * other.x, y * other.y, z * other.z}; }
  Vec3 operator+(const Vec3& other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vec3 operator-(const Vec3& other) const { return *this + other * -1; }
  Vec3& operator+=(const Vec3& other) { return *this = *this + other; }
  Vec4 with_w(double w) const {
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)};
  }
};

inline Vec3 xyz(const Vec4& vector) { return {vector[0], vector[1], vector[2]}; }
inline double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double length(const Vec3& vector) { return std::sqrt(dot(vector, vector)); }
inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

}  // namespace tessera::gl
