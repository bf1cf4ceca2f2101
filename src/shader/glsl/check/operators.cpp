// The types of operators (GLSL 3.30, 5.8 and 5.9).
#include "shader/glsl/check/expressions.h"
#include "shader/type_parts.h"

namespace tessera::shader::glsl {
namespace {

using Node = Expressions::Node;
using enum TokenKind;

bool is_arithmetic(const Type& type) { return type.is_integer() || type.is_floating(); }

bool takes_only_integers(TokenKind operation) {
  return operation == percent || operation == ampersand || operation == bar || operation == caret ||
         operation == shift_left || operation == shift_right || operation == tilde;
}

// A scalar applies to each component of the other operand.
std::optional<BasicType> componentwise_type(const Type& left, const Type& right) {
  if (!is_arithmetic(left) || !is_arithmetic(right) || left.scalar != right.scalar) return std::nullopt;
  if (left.is_scalar()) return right.basic();
  if (right.is_scalar() || left == right) return left.basic();
  return std::nullopt;
}

std::optional<BasicType> product_type(const Type& left, const Type& right) {
  if (left.is_scalar() || right.is_scalar() || (!left.is_matrix() && !right.is_matrix())) {
    return componentwise_type(left, right);
  }
  if (!left.is_floating() || !right.is_floating() || left.scalar != right.scalar) return std::nullopt;
  if ((left.is_vector() ? left.rows : left.columns) != right.rows) return std::nullopt;
  return left.is_vector() ? vector_type(left.scalar, right.columns)
                          : matrix_type(left.scalar, right.columns, left.rows);
}

std::optional<BasicType> result_type(TokenKind operation, const Type& left, const Type& right) {
  const auto bool_if = [](bool is_valid) { return is_valid ? std::optional(bool_type) : std::nullopt; };
  switch (operation) {
    case logical_and:
    case logical_or:
    case logical_xor: return bool_if(left == bool_type && right == bool_type);
    case equal:
    case not_equal: return bool_if(left == right);
    case less:
    case greater:
    case less_equal:
    case greater_equal: return bool_if(left == right && left.is_scalar() && is_arithmetic(left));
    case shift_left:
    case shift_right: return right.is_scalar() || right.rows == left.rows ? std::optional(left.basic()) : std::nullopt;
    case star: return product_type(left, right);
    default: return componentwise_type(left, right);
  }
}

}  // namespace

Node Expressions::unary(const Token& operation, Node operand) {
  const Type& type = operand->type;
  if (operation.is(tilde)) unit_.require(features::integer_operators, operation.location);
  const bool is_valid = operation.is(bang)    ? type == bool_type
                        : operation.is(tilde) ? type.is_integer()
                                              : is_arithmetic(type);
  if (!is_valid) fail(operation.location, "'{}' cannot be applied to {}", operation.text, type_name(type));
  check_readable(operand);
  Expression& node = make(ExpressionKind::unary, operation.location, type, {operand});
  node.operation = operation.kind;
  return &node;
}

Node Expressions::increment(const Token& operation, Node target, bool yields_old_value) {
  const Type& type = target->type;
  if (!is_arithmetic(type)) fail(operation.location, "'{}' cannot be applied to {}", operation.text, type_name(type));
  mark_written(target);
  check_readable(target);
  const Node one =
      construction(operation.location, scalar_type(type.scalar), {literal(operation.location, int_type, 1)});
  const ExpressionKind kind = yields_old_value ? ExpressionKind::post_assignment : ExpressionKind::assignment;
  Expression& node = make_effect(kind, operation.location, type, {target, one});
  node.operation = operation.is(TokenKind::increment) ? plus : minus;
  return &node;
}

// Converts the operands as needed.
Type Expressions::binary_type(const Token& token, TokenKind operation, Node& left, Node& right) {
  const Type& left_type = left->type;
  const Type& right_type = right->type;
  check_readable(left);
  check_readable(right);
  bool is_valid = true;
  if (takes_only_integers(operation)) {
    unit_.require(features::integer_operators, token.location);
    is_valid = left_type.is_integer() && right_type.is_integer();
  }
  if (left_type.is_numeric() && right_type.is_numeric()) {
    if (operation != shift_left && operation != shift_right) {
      left = convert_scalars(left, right_type.scalar);
      right = convert_scalars(right, left_type.scalar);
    }
  } else if (operation == equal || operation == not_equal) {
    check_copyable(left, "compared");
    if (has_part<&Type::is_array>(left_type)) unit_.require(features::array_values, token.location);
  }
  const std::optional<BasicType> type = is_valid ? result_type(operation, left->type, right->type) : std::nullopt;
  if (!type) {
    fail(token.location, "'{}' cannot be applied to {} and {}", token.text, type_name(left_type),
         type_name(right_type));
  }
  return *type;
}

Node Expressions::binary(const Token& operation, Node left, Node right) {
  Type type = binary_type(operation, operation.kind, left, right);
  Expression& node = make(ExpressionKind::binary, operation.location, std::move(type), {left, right});
  node.operation = operation.kind;
  return &node;
}

Node Expressions::assignment(const Token& operation, Node target, Node value) {
  mark_written(target);
  check_copyable(target, "assigned");
  if (operation.is(assign)) {
    value = convert(value, target->type, "the assigned value");
  } else if (Node left = target; binary_type(operation, operation.operation, left, value) != target->type) {
    fail(operation.location, "the result of '{}' is not a {}", operation.text, type_name(target->type));
  }
  Expression& node = make_effect(ExpressionKind::assignment, operation.location, target->type, {target, value});
  node.operation = operation.operation;
  return &node;
}

Node Expressions::conditional(const Location& location, Node test, Node if_true, Node if_false) {
  check_readable(if_true);
  check_readable(if_false);
  if (if_true->type.is_numeric() && if_false->type.is_numeric()) {
    if_true = convert_scalars(if_true, if_false->type.scalar);
    if_false = convert_scalars(if_false, if_true->type.scalar);
  }
  if (if_true->type != if_false->type) {
    fail(location, "the choices of '?:' differ in type: {} and {}", type_name(if_true->type),
         type_name(if_false->type));
  }
  if (!if_true->type.is_void()) check_copyable(if_true, "chosen by '?:'");
  return &make(ExpressionKind::conditional, location, if_true->type, {condition(test), if_true, if_false});
}

Node Expressions::sequence(const Location& location, Nodes operands) {
  for (const Node operand : operands) {
    if (!operand->type.is_void()) check_whole(operand);
  }
  Type type = operands.back()->type;
  Expression& node = make(ExpressionKind::sequence, location, std::move(type), std::move(operands));
  node.is_constant &= unit_.has(features::constant_sequences);
  return &node;
}

}  // namespace tessera::shader::glsl
