#include "shader/glsl/check/expressions.h"

#include <algorithm>

#include "shader/glsl/check/conversions.h"
#include "shader/glsl/lower/lowering.h"
#include "shader/type_parts.h"

namespace tessera::shader::glsl {

bool contains_opaque(const Type& type) {
  return type.contains([](const Type& part) { return part.is_opaque() || part.is_subroutine(); });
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

// Gives a value another kind of component, if that happens implicitly; otherwise leaves it alone.
Expressions::Node Expressions::convert_scalars(Node value, Scalar scalar) {
  const BasicType type = matrix_type(scalar, value->type.columns, value->type.rows);
  if (value->type == type || !can_convert(unit_.language, value->type, type)) return value;
  return &make(ExpressionKind::construction, value->location, type, {value});
}

Expressions::Node Expressions::convert(Node value, const Type& type, std::string_view purpose) {
  check_whole(value);
  check_readable(value);
  if (!can_convert(unit_.language, value->type, type)) {
    fail(value->location, "{} has type {}, where {} is needed", purpose, type_name(value->type), type_name(type));
  }
  return type.is_numeric() ? convert_scalars(value, type.scalar) : value;
}

Expressions::Node Expressions::condition(Node value) const {
  if (value->type != bool_type) fail(value->location, "a condition must be a bool, not {}", type_name(value->type));
  check_readable(value);
  return value;
}

std::vector<uint64_t> Expressions::constant_bits(Node value) { return evaluate_constant(*value, constant_work_); }

int64_t Expressions::constant_integer(Node value, std::string_view purpose) {
  if (!is_int_or_uint(value->type)) {
    fail(value->location, "{} must be an integer, not {}", purpose, type_name(value->type));
  }
  if (!value->is_constant) fail(value->location, "{} must be a constant expression", purpose);
  const auto bits = static_cast<uint32_t>(constant_bits(value).front());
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
  if (contains_opaque(value->type)) fail(value->location, "{} cannot be {}", type_name(value->type), action);
  unit_.require_array_values(value->type, value->location);
}

void Expressions::check_readable(Node value) const {
  if ((value->memory & memory_qualifier::writeonly) != 0 && value->variable->mode == Mode::buffer) {
    fail(value->location, "this buffer variable cannot be read, because it is writeonly");
  }
}

// GLSL 4.60, 4.3.6.
void Expressions::check_own_vertex(Node target) const {
  Node element = target;
  while (!element->operands.empty() && !element->operands.front()->operands.empty())
    element = element->operands.front();
  const Node index = element->kind == ExpressionKind::dynamic_part ? element->operands.back() : nullptr;
  if (!index || index->kind != ExpressionKind::variable ||
      index->variable->qualifiers.built_in != BuiltIn::invocation_id) {
    fail(target->location, "'{}' can be written only at the index gl_InvocationID", target->variable->name);
  }
}

void Expressions::mark_written(Node target) const {
  Variable* variable = target->variable;
  if (!variable) fail(target->location, "only a variable, or a part of one, can be assigned to");
  if (variable->is_const || variable->mode == Mode::input || variable->mode == Mode::uniform) {
    const char* kind = variable->is_const ? "const" : variable->mode == Mode::input ? "an input" : "a uniform";
    fail(target->location, "'{}' cannot be changed, because it is {}", variable->linked_name(), kind);
  }
  if ((target->memory & memory_qualifier::readonly) != 0)
    fail(target->location, "this cannot be changed, because it is readonly");
  if (variable->has_vertex_index(unit_.stage)) check_own_vertex(target);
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
