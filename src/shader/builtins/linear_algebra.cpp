#include "shader/builtins/linear_algebra.h"

#include <bit>
#include <optional>

#include "base/arithmetic.h"
#include "shader/builtins/common.h"

namespace tessera::shader::builtins {
namespace {

Number dot_of(const Call& call, size_t a, size_t b) {
  return dot_product(call.arguments[a].components, call.arguments[b].components);
}

Number length_of(Components x) { return x.size() == 1 ? abs(Number(x[0])) : sqrt(dot_product(x, x)); }

// The determinant of the chosen columns and rows, by expansion along the first of those columns. The builder merges the
// minors that several calls share.
Number minor_of(const Argument& matrix, uint32_t columns, uint32_t rows) {
  const uint32_t first = std::countr_zero(columns) * matrix.type.rows;
  if (std::has_single_bit(rows)) return matrix.at(first + std::countr_zero(rows));
  std::optional<Number> sum;
  bool negative = false;
  for_each_bit(rows, [&](unsigned row) {
    const Number element = matrix.at(first + row);
    const Number rest = minor_of(matrix, columns & (columns - 1), rows & ~(1U << row));
    sum = sum ? fma(negative ? -element : element, rest, *sum) : element * rest;
    negative = !negative;
  });
  return *sum;
}

uint32_t all_rows(const Argument& matrix) { return (1U << matrix.type.rows) - 1; }

}  // namespace

Number dot_product(Components a, Components b) {
  Number sum = Number(a[0]) * Number(b[0]);
  for (size_t i = 1; i < a.size(); ++i) sum = fma(Number(a[i]), Number(b[i]), sum);
  return sum;
}

Values dot(const Call& call) { return {dot_of(call, 0, 1)}; }
Values length(const Call& call) { return {length_of(call.arguments[0].components)}; }

Values distance(const Call& call) {
  Values difference;
  for (size_t i = 0; i < call.arguments[0].type.rows; ++i) difference.push_back(call.at(0, i) - call.at(1, i));
  return {length_of(difference)};
}

Values cross(const Call& call) {
  return call.map([&](uint32_t i) {
    const uint32_t next = (i + 1) % 3;
    const uint32_t last = (i + 2) % 3;
    // Not fused: the product of parallel vectors must be exactly zero.
    return call.at(0, next) * call.at(1, last) - call.at(0, last) * call.at(1, next);
  });
}

Values normalize(const Call& call) {
  if (call.result.is_scalar()) return {sign(call.at(0, 0))};
  const Number scale = inverse_sqrt(dot_of(call, 0, 0));
  return call.map([&](uint32_t i) { return call.at(0, i) * scale; });
}

Values face_forward(const Call& call) {
  const ir::Mask keep = less(dot_of(call, 2, 1), 0);
  return call.map([&](uint32_t i) { return select(keep, call.at(0, i), -call.at(0, i)); });
}

Values reflect(const Call& call) {
  const Number scale = dot_of(call, 1, 0) * -2;
  return call.map([&](uint32_t i) { return fma(call.at(1, i), scale, call.at(0, i)); });
}

Values refract(const Call& call) {
  const Number cosine = dot_of(call, 1, 0);
  const Number eta = call.at(2, 0).converted_like(cosine);
  const Number k = fma(eta * eta, fma(cosine, cosine, -1), 1);
  const Number scale = -fma(eta, cosine, sqrt(k));
  return call.map([&](uint32_t i) { return select(less(k, 0), 0, fma(scale, call.at(1, i), eta * call.at(0, i))); });
}

Values matrix_product(const Call& call) {
  const Argument& left = call.arguments[0];
  const Argument& right = call.arguments[1];
  const uint32_t rows = left.type.is_vector() ? 1 : left.type.rows;
  const uint32_t terms = right.type.rows;
  Values product;
  for (uint32_t column = 0; column < right.type.columns; ++column) {
    for (uint32_t row = 0; row < rows; ++row) {
      std::array<ir::Value, 4> row_values;
      for (uint32_t i = 0; i < terms; ++i) row_values[i] = left.components[i * rows + row];
      product.push_back(dot_product({row_values.data(), terms}, right.components.subspan(column * terms, terms)));
    }
  }
  return product;
}

Values outer_product(const Call& call) {
  const uint32_t rows = call.result.rows;
  return call.map([&](uint32_t i) { return call.at(0, i % rows) * call.at(1, i / rows); });
}

Values transpose(const Call& call) {
  const BasicType result = call.result;
  return call.map([&](uint32_t i) { return call.at(0, i % result.rows * result.columns + i / result.rows); });
}

Values determinant(const Call& call) {
  const Argument& matrix = call.arguments[0];
  return {minor_of(matrix, all_rows(matrix), all_rows(matrix))};
}

Values inverse(const Call& call) {
  const Argument& matrix = call.arguments[0];
  const uint32_t all = all_rows(matrix);
  const Number scale = 1 / minor_of(matrix, all, all);
  return call.map([&](uint32_t i) {
    const uint32_t column = i / call.result.rows;
    const uint32_t row = i % call.result.rows;
    return minor_of(matrix, all & ~(1U << row), all & ~(1U << column)) * ((row + column) % 2 ? -scale : scale);
  });
}

}  // namespace tessera::shader::builtins
