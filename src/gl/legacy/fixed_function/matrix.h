#pragma once

#include <array>
#include <cstddef>

namespace tessera::gl {

using Vec4 = std::array<float, 4>;

struct Matrix {
  std::array<Vec4, 4> columns = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

  Vec4 row(size_t index) const { return {columns[0][index], columns[1][index], columns[2][index], columns[3][index]}; }
  Matrix transposed() const { return {{row(0), row(1), row(2), row(3)}}; }
  Matrix inverse() const;  // The identity, for a matrix that has none.
  bool operator==(const Matrix&) const = default;
};

inline Vec4 operator*(const Matrix& matrix, const Vec4& vector) {
  const auto& [x, y, z, w] = matrix.columns;
  Vec4 result;
  for (size_t i = 0; i < 4; ++i) result[i] = x[i] * vector[0] + y[i] * vector[1] + z[i] * vector[2] + w[i] * vector[3];
  return result;
}

inline Matrix operator*(const Matrix& left, const Matrix& right) {
  return {{left * right.columns[0], left * right.columns[1], left * right.columns[2], left * right.columns[3]}};
}

// The identity, if the axis has no direction.
Matrix rotation(double degrees, double x, double y, double z);

}  // namespace tessera::gl
