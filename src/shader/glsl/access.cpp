// Expressions that name a value or a part of one.
#include <algorithm>
#include <bit>

#include "shader/glsl/array_sizing.h"
#include "shader/glsl/builtin_variables.h"
#include "shader/glsl/expressions.h"
#include "shader/glsl/lexer.h"

namespace tessera::shader::glsl {
namespace {

using Node = Expressions::Node;

constexpr std::string_view swizzle_sets[] = {"xyzw", "rgba", "stpq"};

// An unsized array is a variable or a member of a block, and grows to hold the indices that it is given.
void note_needed_length(Node array, uint32_t length) {
  Variable& variable = *array->variable;
  const bool is_member = array->kind == ExpressionKind::part;
  const BuiltIn built_in = is_member ? array->operands.front()->type.members()[array->value].qualifiers.built_in
                                     : variable.qualifiers.built_in;
  check_built_in_length(array->location, built_in, length);
  checked_array(array->location, array->type.element(), length);
  uint32_t& needed = is_member ? variable.needed_member_lengths[array->value] : variable.needed_length;
  needed = std::max(needed, length);
}

}  // namespace

Node Expressions::literal(const Location& location, BasicType type, uint32_t bits) {
  Expression& node = make(ExpressionKind::literal, location, type);
  node.value = bits;
  return &node;
}

Node Expressions::number(const Token& token) {
  const Number number = parse_number(token);
  if (number.kind == Number::Kind::real) {
    // The suffix came with version 1.20, but shaders without a #version often have it.
    return literal(token.location, float_type, std::bit_cast<uint32_t>(number.real));
  }
  if (number.has_suffix) unit_.require(features::unsigned_integers, token.location);
  if (number.integer > UINT32_MAX && unit_.has(features::strict_integer_range)) {
    fail(token.location, "the integer {} does not fit in 32 bits", token.text);
  }
  return literal(token.location, number.has_suffix ? uint_type : int_type, static_cast<uint32_t>(number.integer));
}

Node Expressions::variable(const Location& location, Variable& variable) {
  Expression& node = make(ExpressionKind::variable, location, variable.type);
  node.is_constant = variable.is_constant;
  node.variable = &variable;
  variable.is_used = true;
  return &node;
}

Expression& Expressions::make_access(ExpressionKind kind, const Location& location, Type type, Nodes operands) {
  const Node base = operands.front();
  Expression& node = make(kind, location, std::move(type), std::move(operands));
  node.variable = base->variable;
  if (kind != ExpressionKind::dynamic_part) node.cost = base->cost;
  return node;
}

Node Expressions::member(const Location& location, Node record, uint32_t member) {
  Expression& node = make_access(ExpressionKind::part, location, record->type.members()[member].type, {record});
  node.value = member;
  return &node;
}

Node Expressions::field(const Token& name, Node base) {
  const Type& type = base->type;
  if (type.is_vector() || type.is_scalar()) return swizzle(name, base);
  const std::optional<uint32_t> found = type.is_record() ? type.find_member(name.text) : std::nullopt;
  if (!found) fail(name.location, "{} has no member '{}'", type_name(type), name.text);
  return member(name.location, base, *found);
}

Node Expressions::swizzle(const Token& name, Node base) {
  if (base->type.is_scalar()) unit_.require(features::scalar_swizzle, name.location);
  const auto* set = std::ranges::find_if(swizzle_sets, [&](std::string_view letters) {
    return name.text.find_first_not_of(letters.substr(0, base->type.rows)) == std::string_view::npos;
  });
  if (set == std::end(swizzle_sets) || name.text.size() > 4) {
    fail(name.location, "'{}' is not a swizzle of a {}", name.text, type_name(base->type));
  }
  const BasicType type = vector_type(base->type.scalar, static_cast<uint32_t>(name.text.size()));
  Expression& node = make_access(ExpressionKind::swizzle, name.location, type, {base});
  std::ranges::transform(name.text, node.swizzle.begin(),
                         [&](char letter) { return static_cast<uint8_t>(set->find(letter)); });
  return &node;
}

Node Expressions::index(const Location& location, Node base, Node index) {
  const Type& type = base->type;
  if (!type.is_array() && !type.is_vector() && !type.is_matrix())
    fail(location, "{} cannot be indexed", type_name(type));
  if (!index->type.is_scalar() || !index->type.is_integer()) {
    fail(index->location, "an index must be an integer, not {}", type_name(index->type));
  }
  if (!index->is_constant) return dynamic_index(location, base, index, part_type(type));
  const int64_t position = constant_integer(index, "an index");
  if (position < 0 || position >= (type.is_unsized_array() ? max_components : part_count(type))) {
    fail(index->location, "the index {} is out of bounds for {}", position, type_name(type));
  }
  if (type.is_unsized_array()) note_needed_length(base, static_cast<uint32_t>(position) + 1);
  Expression& node = make_access(ExpressionKind::part, location, part_type(type), {base});
  node.value = static_cast<uint32_t>(position);
  return &node;
}

Node Expressions::dynamic_index(const Location& location, Node base, Node index, Type part) {
  if (base->type.is_unsized_array())
    fail(index->location, "the index of an unsized array must be a constant expression");
  if (part.without_arrays().is_opaque()) unit_.require(features::dynamic_sampler_index, index->location);
  if (Variable* variable = base->variable) {
    if (variable->mode == Mode::uniform && part.without_arrays().is_block()) {
      fail(index->location, "the index of an array of uniform blocks must be a constant expression");
    }
    variable->longest_dynamic_range = std::max(variable->longest_dynamic_range, part_count(base->type));
  }
  return &make_access(ExpressionKind::dynamic_part, location, std::move(part), {base, index});
}

Node Expressions::length(const Location& location, Node base) {
  const Type& type = base->type;
  if (!type.is_array() && !type.is_vector() && !type.is_matrix()) fail(location, "{} has no length()", type_name(type));
  unit_.require(type.is_array() ? features::array_values : features::vector_length, location);
  if (type.is_unsized_array()) fail(location, "an unsized array has no length() yet");
  const Node count = literal(location, int_type, part_count(type));
  if (base->cost != Expression::unbounded_cost) return count;
  return sequence(location, {base, count});
}

}  // namespace tessera::shader::glsl
