#include "shader/glsl/expressions.h"

#include <algorithm>

#include "shader/glsl/lowering.h"

namespace tessera::shader::glsl {

Type part_type(const Type& type) {
  if (type.is_array()) return type.element();
  return vector_type(type.scalar, type.is_matrix() ? type.rows : 1);
}

uint32_t part_count(const Type& type) {
  if (type.is_array()) return type.length();
  return type.is_matrix() ? type.columns : type.rows;
}

bool contains_opaque(const Type& type) {
  return type.contains([](const Type& part) { return part.is_opaque(); });
}

bool contains_unsized_array(const Type& type) {
  return type.contains([](const Type& part) { return part.is_unsized_array(); });
}

Expression& Expressions::make(ExpressionKind kind, const Location& location, Type type, Nodes operands) {
  Expression& node =
      unit_.expressions.emplace_back(Expression{.kind = kind, .location = location, .type = std::move(type)});
  node.cost = !operands.empty();
  for (const Node operand : operands) node.add_cost(operand->cost);
  node.is_constant = std::ranges::all_of(operands, &Expression::is_constant);
  node.operands = std::move(operands);
  return node;
}

Expression& Expressions::make_effect(ExpressionKind kind, const Location& location, Type type, Nodes operands) {
  Expression& node = make(kind, location, std::move(type), std::move(operands));
  node.is_constant = false;
  node.cost = Expression::unbounded_cost;
  return node;
}

bool Expressions::can_convert(const Type& from, const Type& to) const {
  return from == to || (unit_.has(features::implicit_conversion) && from.is_integer() && to.is_floating() &&
                        from.rows == to.rows && from.columns == to.columns);
}

// Gives a value another kind of component, if that happens implicitly; otherwise leaves it alone.
Expressions::Node Expressions::convert_scalars(Node value, Scalar scalar) {
  const BasicType type = matrix_type(scalar, value->type.columns, value->type.rows);
  if (value->type == type || !can_convert(value->type, type)) return value;
  return &make(ExpressionKind::construction, value->location, type, {value});
}

Expressions::Node Expressions::convert(Node value, const Type& type, std::string_view purpose) {
  check_whole(value);
  if (!can_convert(value->type, type)) {
    fail(value->location, "{} has type {}, where {} is needed", purpose, type_name(value->type), type_name(type));
  }
  return type.is_numeric() ? convert_scalars(value, type.scalar) : value;
}

Expressions::Node Expressions::condition(Node value) const {
  if (value->type != bool_type) fail(value->location, "a condition must be a bool, not {}", type_name(value->type));
  return value;
}

std::vector<uint32_t> Expressions::constant_bits(Node value) { return evaluate_constant(*value, constant_work_); }

int64_t Expressions::constant_integer(Node value, std::string_view purpose) {
  if (!value->type.is_scalar() || !value->type.is_integer()) {
    fail(value->location, "{} must be an integer, not {}", purpose, type_name(value->type));
  }
  if (!value->is_constant) fail(value->location, "{} must be a constant expression", purpose);
  const uint32_t bits = constant_bits(value).front();
  return value->type == int_type ? int64_t{static_cast<int32_t>(bits)} : int64_t{bits};
}

void Expressions::check_whole(Node value) const {
  const Type& type = value->type;
  if (type.is_void()) fail(value->location, "this expression is void, so it has no value");
  if (type.without_arrays().is_block()) fail(value->location, "a block can only be used through its members");
  if (type.is_unsized_array()) fail(value->location, "an unsized array cannot be used as a whole");
}

void Expressions::check_copyable(Node value, std::string_view action) const {
  check_whole(value);
  if (value->type.is_numeric()) return;
  if (contains_opaque(value->type)) fail(value->location, "samplers cannot be {}", action);
  if (value->type.is_array()) unit_.require(features::array_values, value->location);
}

void Expressions::mark_written(Node target) const {
  Variable* variable = target->variable;
  if (!variable) fail(target->location, "only a variable, or a part of one, can be assigned to");
  if (variable->is_const || variable->mode == Mode::input || variable->mode == Mode::uniform) {
    const char* kind = variable->is_const ? "const" : variable->mode == Mode::input ? "an input" : "a uniform";
    fail(target->location, "'{}' cannot be changed, because it is {}", variable->linked_name(), kind);
  }
  for (Node node = target; node->kind != ExpressionKind::variable; node = node->operands.front()) {
    if (node->kind != ExpressionKind::swizzle) continue;
    const auto chosen = std::span(node->swizzle).first(node->type.rows);
    if (std::ranges::any_of(chosen, [&](uint8_t component) { return std::ranges::count(chosen, component) > 1; })) {
      fail(node->location, "a swizzle that repeats a component cannot be assigned to");
    }
  }
  variable->is_written = true;
  if (variable->location.column == 0) variable->location = target->location;  // A built-in one has no declaration.
}

}  // namespace tessera::shader::glsl
