#include <algorithm>

#include "base/check.h"
#include "shader/glsl/array_sizing.h"
#include "shader/glsl/lower/lowerer.h"
#include "shader/type_parts.h"

namespace tessera::shader::glsl {
namespace {

// Up to this cost, computing an operand that may not be wanted is cheaper than a branch around it.
constexpr uint8_t max_speculated_cost = 16;

Operand as_operand(const Expression& expression, const Values& values, bool may_fuse) {
  return {expression.type, values,
          may_fuse && expression.kind == ExpressionKind::binary && expression.operation == TokenKind::star};
}

}  // namespace

Values Lowerer::evaluate(const Expression& expression) {
  const NestingGuard guard(depth_, expression.location, max_inlined_nesting);
  check_variable_size(expression.location, expression.type);  // A part of a storage block may be larger.
  spend(expression.type.component_count(), expression.location);
  switch (expression.kind) {
    case ExpressionKind::literal: return {make_constant(expression.type.scalar, expression.value)};
    case ExpressionKind::variable:
    case ExpressionKind::part:
    case ExpressionKind::dynamic_part:
    case ExpressionKind::swizzle: return locate(expression).read();
    case ExpressionKind::length: return {locate(*expression.operands[0]).length()};
    case ExpressionKind::unary:
      return apply_unary(expression.operation, {expression.type, evaluate(*expression.operands[0])});
    case ExpressionKind::binary: return evaluate_binary_chain(expression);
    case ExpressionKind::conditional: return evaluate_conditional(expression);
    case ExpressionKind::sequence:
      for (size_t i = 0; i + 1 < expression.operands.size(); ++i) evaluate(*expression.operands[i]);
      return evaluate(*expression.operands.back());
    case ExpressionKind::assignment:
    case ExpressionKind::post_assignment: return evaluate_assignment(expression);
    case ExpressionKind::construction: return evaluate_construction(expression);
    case ExpressionKind::call: return evaluate_call(expression);
    case ExpressionKind::built_in_call: return evaluate_built_in_call(expression);
  }
  unreachable();
}

// `dynamic_range` is the most parts that a computed index around this expression chooses from.
Place Lowerer::locate(const Expression& expression, uint32_t dynamic_range) {
  const ExpressionKind kind = expression.kind;
  if (kind == ExpressionKind::variable) return place_of(*expression.variable);
  if (kind != ExpressionKind::part && kind != ExpressionKind::dynamic_part && kind != ExpressionKind::swizzle) {
    return {expression.type, Cells::make(evaluate(expression), {.longest_dynamic_range = dynamic_range})};
  }
  const NestingGuard guard(depth_, expression.location, max_inlined_nesting);
  spend(1, expression.location);
  const Expression& base = *expression.operands[0];
  if (kind == ExpressionKind::dynamic_part) dynamic_range = std::max(dynamic_range, part_count(base.type));
  Place place = locate(base, dynamic_range);
  if (kind == ExpressionKind::part) {
    place.choose_part(static_cast<uint32_t>(expression.value));
  } else if (kind == ExpressionKind::dynamic_part) {
    place.choose_part(evaluate(*expression.operands[1]).front());
  } else {
    place.choose_components(std::span(expression.swizzle).first(expression.type.rows));
  }
  return place;
}

// Walks down the left operands in a loop, so that the length of a sum does not count as nesting.
Values Lowerer::evaluate_binary_chain(const Expression& expression) {
  std::vector<const Expression*> chain;
  const Expression* leftmost = &expression;
  for (; leftmost->kind == ExpressionKind::binary; leftmost = leftmost->operands[0]) chain.push_back(leftmost);
  Values values = evaluate(*leftmost);
  for (auto link = chain.rbegin(); link != chain.rend(); ++link) values = evaluate_binary(**link, values);
  return values;
}

Values Lowerer::evaluate_binary(const Expression& expression, const Values& left) {
  const TokenKind operation = expression.operation;
  const Expression& right = *expression.operands[1];
  const bool may_skip = operation == TokenKind::logical_and || operation == TokenKind::logical_or;
  if (!may_skip || right.is_constant || right.cost <= max_speculated_cost) {
    const bool fuses = may_fuse(expression);
    return apply_binary(operation, as_operand(*expression.operands[0], left, fuses),
                        as_operand(right, evaluate(right), fuses));
  }
  const ir::Mask first(left.front());
  const ir::Variable<ir::Mask> result(first);
  ir::begin_if(operation == TokenKind::logical_and ? first : !first);
  result.set(test(right));
  ir::end_if();
  return {result.get()};
}

Values Lowerer::evaluate_conditional(const Expression& expression) {
  const ir::Mask condition = test(*expression.operands[0]);
  const Expression& if_true = *expression.operands[1];
  const Expression& if_false = *expression.operands[2];
  if (const std::optional<uint64_t> known = ir::constant_bits(condition))
    return evaluate(*known != 0 ? if_true : if_false);
  if (std::max(if_true.cost, if_false.cost) <= max_speculated_cost) {
    Values values = evaluate(if_true);
    const Values others = evaluate(if_false);
    for (size_t i = 0; i < values.size(); ++i) values[i] = ir::select(condition, values[i], others[i]);
    return values;
  }
  const Place result = make_temporary(expression.type);
  ir::begin_if(condition);
  result.write(evaluate(if_true));
  ir::begin_else();
  result.write(evaluate(if_false));
  ir::end_if();
  return result.read();
}

Values Lowerer::evaluate_assignment(const Expression& expression) {
  const Place target = locate(*expression.operands[0]);
  const Expression& source = *expression.operands[1];
  Values values = evaluate(source);
  Values old_values;
  if (expression.operation != TokenKind::assign) {
    old_values = target.read();
    values = apply_binary(expression.operation, {expression.type, old_values},
                          as_operand(source, values, may_fuse(expression)));
  }
  target.write(values);
  return std::move(expression.kind == ExpressionKind::post_assignment ? old_values : values);
}

Values Lowerer::evaluate_construction(const Expression& expression) {
  const Type& type = expression.type;
  Values components;
  for (const Expression* argument : expression.operands) {
    for (const ir::Value value : evaluate(*argument)) {
      components.push_back(type.is_numeric() ? convert_scalar(value, argument->type.scalar, type.scalar) : value);
    }
  }
  if (!type.is_numeric()) return components;
  return construct_numeric(type.basic(), expression.operands.front()->type.basic(), std::move(components));
}

}  // namespace tessera::shader::glsl
