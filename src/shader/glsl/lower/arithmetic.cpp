#include "shader/glsl/lower/arithmetic.h"

#include "base/check.h"
#include "shader/builtins/common.h"
#include "shader/builtins/linear_algebra.h"
#include "shader/builtins/number.h"

namespace tessera::shader::glsl {
namespace {

using enum TokenKind;
using builtins::Number;
using ir::Float;
using ir::Mask;
using ir::Value;

Number to_number(Value value, Scalar scalar) { return {value, !is_unsigned_integer(scalar)}; }

// GLSL need not make a NaN of zero times infinity (4.7.1), so a filter's taps that have no weight are never sampled.
bool cancels(Value factor, Value other) {
  return factor.type() == ir::Type::f32 && constant_bits(factor) == 0 && !constant_bits(other);
}

Value apply_to_numbers(TokenKind operation, Number left, Number right) {
  switch (operation) {
    case star: return cancels(left, right) || cancels(right, left) ? Number(Float(0)) : left * right;
    case slash: return left / right;
    case percent: return left % right;
    case shift_left: return left << right;
    case shift_right: return left >> right;
    case ampersand:
    case logical_and: return left & right;
    case bar:
    case logical_or: return left | right;
    case caret:
    case logical_xor: return left ^ right;
    case less: return builtins::less(left, right);
    case greater: return builtins::greater(left, right);
    case less_equal: return builtins::less_equal(left, right);
    case greater_equal: return builtins::greater_equal(left, right);
    default: unreachable();
  }
}

Mask are_equal(std::span<const Value> left, std::span<const Value> right) {
  Mask all_equal = true;
  for (size_t i = 0; i < left.size(); ++i) all_equal &= builtins::equal(Number(left[i]), Number(right[i]));
  return all_equal;
}

}  // namespace

Values apply_unary(TokenKind operation, Operand operand) {
  Values result(operand.values.begin(), operand.values.end());
  for (Value& value : result) {
    if (operation == bang) value = !Mask(value);
    if (operation == tilde) value = ~to_number(value, operand.type.scalar);
    if (operation == minus) value = -to_number(value, operand.type.scalar);
  }
  return result;
}

Values apply_binary(TokenKind operation, Operand left, Operand right) {
  if (operation == equal) return {are_equal(left.values, right.values)};
  if (operation == not_equal) return {!are_equal(left.values, right.values)};
  const bool has_scalar = left.type.is_scalar() || right.type.is_scalar();
  if (operation == star && !has_scalar && (left.type.is_matrix() || right.type.is_matrix())) {
    return builtins::matrix_product({.arguments = {{{left.type, left.values}, {right.type, right.values}}}});
  }
  Values result(std::max(left.values.size(), right.values.size()));
  for (size_t i = 0; i < result.size(); ++i) {
    const Number a = to_number(left.values[left.type.is_scalar() ? 0 : i], left.type.scalar);
    const Number b = to_number(right.values[right.type.is_scalar() ? 0 : i], right.type.scalar);
    result[i] = operation == plus    ? builtins::sum({a, left.is_product}, {b, right.is_product})
                : operation == minus ? builtins::difference({a, left.is_product}, {b, right.is_product})
                                     : apply_to_numbers(operation, a, b);
  }
  return result;
}

Values construct_numeric(BasicType type, BasicType first_argument, Values components) {
  const bool is_one_scalar = components.size() == 1;
  if (!type.is_matrix() || (!is_one_scalar && !first_argument.is_matrix())) {
    components.resize(type.component_count(), components.front());
    return components;
  }
  // What the argument does not cover comes from a diagonal matrix.
  const Value diagonal = is_one_scalar ? components.front() : convert_scalar(ir::Int(1), Scalar::int32, type.scalar);
  Values matrix;
  for (uint32_t column = 0; column < type.columns; ++column) {
    for (uint32_t row = 0; row < type.rows; ++row) {
      const bool is_covered = column < first_argument.columns && row < first_argument.rows;
      matrix.push_back(is_covered      ? components[column * first_argument.rows + row]
                       : column == row ? diagonal
                                       : make_constant(type.scalar, 0));
    }
  }
  return matrix;
}

}  // namespace tessera::shader::glsl
