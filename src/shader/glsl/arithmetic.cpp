#include "shader/glsl/arithmetic.h"

#include "base/check.h"
#include "ir/shader_ops.h"
#include "shader/glsl/builtin_functions.h"

namespace tessera::shader::glsl {
namespace {

using enum TokenKind;
using ir::Float;
using ir::Mask;
using ir::Value;

ir::Type lane_type(Scalar scalar) {
  switch (scalar) {
    case Scalar::boolean: return ir::Type::mask;
    case Scalar::int32:
    case Scalar::uint32: return ir::Type::i32;
    case Scalar::float32: return ir::Type::f32;
    case Scalar::float64: return ir::Type::f64;
    case Scalar::int64:
    case Scalar::uint64: return ir::Type::i64;
  }
  unreachable();
}

void append_scalars(const Type& type, std::vector<Scalar>& scalars) {
  if (type.is_array()) {
    for (uint32_t i = 0; i < type.length(); ++i) append_scalars(type.element(), scalars);
  } else if (type.is_record()) {
    for (const Member& member : type.members()) append_scalars(member.type, scalars);
  } else if (!type.is_void()) {
    scalars.insert(scalars.end(), type.component_count(), type.is_opaque() ? Scalar::int32 : type.scalar);
  }
}

template <class T>
Value apply_to_numbers(TokenKind operation, T left, T right) {
  switch (operation) {
    case plus: return left + right;
    case minus: return left - right;
    case star: return left * right;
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
    case less: return left < right;
    case greater: return left > right;
    case less_equal: return left <= right;
    case greater_equal: return left >= right;
    default: unreachable();
  }
}

// GLSL need not make a NaN of zero times infinity (4.7.1), so a filter's taps that have no weight are never sampled.
bool cancels(Value factor, Value other) { return constant_bits(factor) == 0 && !constant_bits(other); }

Value apply_to_scalars(TokenKind operation, Scalar scalar, Value left, Value right) {
  switch (scalar) {
    case Scalar::boolean: return apply_to_numbers(operation, Mask(left), Mask(right));
    case Scalar::int32: return apply_to_numbers(operation, ir::Int(left), ir::Int(right));
    case Scalar::uint32: return apply_to_numbers(operation, ir::UInt(left), ir::UInt(right));
    default:
      if (operation == star && (cancels(left, right) || cancels(right, left))) return Float(0);
      return apply_to_numbers(operation, Float(left), Float(right));
  }
}

Float apply_fused(TokenKind operation, Float left, Float right, bool right_is_product) {
  if (!right_is_product) return ir::add_fused(left, operation == plus ? right : -right);
  return operation == plus ? ir::add_fused(right, left) : ir::subtract_fused(left, right);
}

Mask are_equal(std::span<const Value> left, std::span<const Value> right) {
  Mask all_equal = true;
  for (size_t i = 0; i < left.size(); ++i) {
    const ir::Type type = left[i].type();
    all_equal &= type == ir::Type::mask
                     ? !(Mask(left[i]) ^ Mask(right[i]))
                     : Mask(emit(is_float(type) ? ir::Op::fequal : ir::Op::equal, left[i], right[i]));
  }
  return all_equal;
}

// A vector on the left is one row, and on the right one column. Sharing dot() gives `m * v` the bits of the same
// product written out.
Values multiply_matrices(Operand left, Operand right) {
  const uint32_t rows = left.type.is_vector() ? 1 : left.type.rows;
  const uint32_t terms = right.type.rows;
  Values product;
  for (uint32_t column = 0; column < right.type.columns; ++column) {
    const std::span<const Value> factors = right.values.subspan(column * terms, terms);
    for (uint32_t row = 0; row < rows; ++row) {
      std::array<Value, 4> row_values;
      for (uint32_t i = 0; i < terms; ++i) row_values[i] = left.values[i * rows + row];
      product.push_back(emit_dot(std::span(row_values).first(terms), factors));
    }
  }
  return product;
}

}  // namespace

std::vector<Scalar> component_scalars(const Type& type) {
  std::vector<Scalar> scalars;
  append_scalars(type, scalars);
  return scalars;
}

Value make_constant(Scalar scalar, uint32_t bits) { return ir::constant(lane_type(scalar), bits); }

Values make_zeros(const Type& type) {
  Values zeros;
  for (const Scalar scalar : component_scalars(type)) zeros.push_back(make_constant(scalar, 0));
  return zeros;
}

Value convert_scalar(Value value, Scalar from, Scalar to) {
  if (lane_type(from) == lane_type(to)) return value;
  return ir::convert(value, from == Scalar::int32, lane_type(to), to == Scalar::int32);
}

Value select_value(Mask condition, Value if_true, Value if_false) {
  return emit(ir::Op::select, condition, if_true, if_false);
}

Values apply_unary(TokenKind operation, Operand operand) {
  Values result(operand.values.begin(), operand.values.end());
  for (Value& value : result) {
    if (operation == bang) value = !Mask(value);
    if (operation == tilde) value = ~ir::Int(value);
    if (operation == minus) value = operand.type.is_floating() ? Value(-Float(value)) : -ir::Int(value);
  }
  return result;
}

Values apply_binary(TokenKind operation, Operand left, Operand right) {
  if (operation == equal) return {are_equal(left.values, right.values)};
  if (operation == not_equal) return {!are_equal(left.values, right.values)};
  const bool has_scalar = left.type.is_scalar() || right.type.is_scalar();
  if (operation == star && !has_scalar && (left.type.is_matrix() || right.type.is_matrix())) {
    return multiply_matrices(left, right);
  }
  // A difference of two products stays unfused, so that equal ones cancel.
  const bool fuses = left.type.scalar == Scalar::float32 && (left.is_product || right.is_product) &&
                     (operation == plus || (operation == minus && left.is_product != right.is_product));
  Values result(std::max(left.values.size(), right.values.size()));
  for (size_t i = 0; i < result.size(); ++i) {
    const Value a = left.values[left.type.is_scalar() ? 0 : i];
    const Value b = right.values[right.type.is_scalar() ? 0 : i];
    result[i] = fuses ? apply_fused(operation, Float(a), Float(b), right.is_product)
                      : apply_to_scalars(operation, left.type.scalar, a, b);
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
  const Value diagonal = is_one_scalar ? components.front() : Float(1);
  Values matrix;
  for (uint32_t column = 0; column < type.columns; ++column) {
    for (uint32_t row = 0; row < type.rows; ++row) {
      const bool is_covered = column < first_argument.columns && row < first_argument.rows;
      matrix.push_back(is_covered      ? components[column * first_argument.rows + row]
                       : column == row ? diagonal
                                       : Float(0));
    }
  }
  return matrix;
}

}  // namespace tessera::shader::glsl
