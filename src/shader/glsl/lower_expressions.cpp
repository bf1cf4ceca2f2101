#include <algorithm>

#include "base/check.h"
#include "ir/shader_ops.h"
#include "shader/glsl/expressions.h"
#include "shader/glsl/lowerer.h"

namespace tessera::shader::glsl {
namespace {

// Up to this cost, computing an operand that may not be wanted is cheaper than a branch around it.
constexpr uint8_t max_speculated_cost = 16;

void append(Values& values, const Values& more) { values.insert(values.end(), more.begin(), more.end()); }

Operand as_operand(const Expression& expression, const Values& values) {
  return {expression.type, values,
          expression.kind == ExpressionKind::binary && expression.operation == TokenKind::star};
}

// Stores what a function left in an output parameter, converting it as the argument needs.
void write_back(const Place& place, const Type& argument, const Type& parameter, Values values) {
  if (argument.is_numeric()) {
    for (ir::Value& value : values) value = convert_scalar(value, parameter.scalar, argument.scalar);
  }
  place.write(values);
}

}  // namespace

Values Lowerer::evaluate(const Expression& expression) {
  const NestingGuard guard(depth_, expression.location, max_inlined_nesting);
  spend(expression.type.component_count(), expression.location);
  switch (expression.kind) {
    case ExpressionKind::literal: return {make_constant(expression.type.scalar, expression.value)};
    case ExpressionKind::variable:
    case ExpressionKind::part:
    case ExpressionKind::dynamic_part:
    case ExpressionKind::swizzle: return evaluate_access(expression);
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
    case ExpressionKind::emit_vertex:
      store_outputs();
      ir::emit_vertex();
      return {};
    case ExpressionKind::end_primitive: ir::end_primitive(); return {};
  }
  unreachable();
}

Values Lowerer::evaluate_access(const Expression& expression) { return locate(expression).read(); }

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
    place.choose_part(expression.value);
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
    return apply_binary(operation, as_operand(*expression.operands[0], left), as_operand(right, evaluate(right)));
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
    for (size_t i = 0; i < values.size(); ++i) values[i] = select_value(condition, values[i], others[i]);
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
    values = apply_binary(expression.operation, {expression.type, old_values}, as_operand(source, values));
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

Place Lowerer::pass_input(const Expression& argument, const Variable& parameter) {
  // What can change on neither side needs no copy, which for a large array would cost more than the call.
  const Variable* source = argument.variable;
  if (source && (source->mode == Mode::uniform || source->is_constant) && !parameter.is_written)
    return locate(argument);
  return allocate(parameter, parameter.type, evaluate(argument));
}

Values Lowerer::evaluate_call(const Expression& call) {
  const Function& function = linkage_->definition(call);
  std::vector<Place> parameters;
  std::vector<Place> outputs;
  for (size_t i = 0; i < call.operands.size(); ++i) {
    const Variable& parameter = *function.parameters[i];
    if (parameter.mode == Mode::in_parameter) {
      parameters.push_back(pass_input(*call.operands[i], parameter));
      continue;
    }
    outputs.push_back(locate(*call.operands[i]));
    const bool is_read = parameter.mode == Mode::inout_parameter;
    parameters.push_back(
        allocate(parameter, parameter.type, is_read ? outputs.back().read() : make_zeros(parameter.type)));
  }
  // Bound only now, because an argument may call the same function.
  for (size_t i = 0; i < parameters.size(); ++i) places_.insert_or_assign(function.parameters[i], parameters[i]);
  Values result = run_function(function);
  auto output = outputs.begin();
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Variable& parameter = *function.parameters[i];
    if (parameter.mode != Mode::in_parameter)
      write_back(*output++, call.operands[i]->type, parameter.type, parameters[i].read());
  }
  return result;
}

Values Lowerer::evaluate_built_in_call(const Expression& call) {
  const std::span<const BuiltInParameter> parameters = call.built_in->parameters();
  Values inputs;
  std::vector<Place> outputs;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].is_output) {
      outputs.push_back(locate(*call.operands[i]));
    } else {
      append(inputs, evaluate(*call.operands[i]));
    }
  }
  Values results = emit_built_in_function(*call.built_in, inputs, storage_);
  for (size_t i = parameters.size(); i-- > 0;) {
    if (!parameters[i].is_output) continue;
    const auto first = results.end() - parameters[i].type.component_count();
    write_back(outputs.back(), call.operands[i]->type, parameters[i].type, {first, results.end()});
    outputs.pop_back();
    results.erase(first, results.end());
  }
  return results;
}

}  // namespace tessera::shader::glsl
