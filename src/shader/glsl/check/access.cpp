// Expressions that name a value or a part of one.
#include <algorithm>

#include "shader/glsl/array_sizing.h"
#include "shader/glsl/check/expressions.h"
#include "shader/glsl/library/builtin_variables.h"
#include "shader/glsl/literal.h"
#include "shader/type_parts.h"

namespace tessera::shader::glsl {
namespace {

using Node = Expressions::Node;

constexpr std::string_view swizzle_sets[] = {"xyzw", "rgba", "stpq"};

// An unsized array is a variable or a member of a block, and grows to hold the indices that it is given.
void note_needed_length(Node array, uint32_t length) {
  Variable& variable = *array->variable;
  const bool is_member = array->kind == ExpressionKind::part;
  if (variable.mode == Mode::buffer && array->value + 1 == variable.needed_member_lengths.size()) return;
  const BuiltIn built_in = is_member ? array->operands.front()->type.members()[array->value].qualifiers.built_in
                                     : variable.qualifiers.built_in;
  check_built_in_length(array->location, built_in, length);
  check_variable_size(array->location, checked_array(array->location, array->type.element(), length));
  uint32_t& needed = is_member ? variable.needed_member_lengths[array->value] : variable.needed_length;
  needed = std::max(needed, length);
}

}  // namespace

Node Expressions::literal(const Location& location, BasicType type, uint64_t bits) {
  Expression& node = make(ExpressionKind::literal, location, type);
  node.value = bits;
  return &node;
}

Node Expressions::number(const Token& token) {
  const Literal number = parse_number(token);
  const BasicType type = scalar_type(number.scalar);
  if (type.is_wide()) {
    unit_.require(type.is_floating() ? features::doubles : features::wide_integers, token.location);
    return literal(token.location, type, number.bits);
  }
  if (number.has_suffix)
    unit_.require(type.is_floating() ? features::float_suffix : features::unsigned_integers, token.location);
  if (number.bits > UINT32_MAX && unit_.has(features::strict_integer_range)) {
    fail(token.location, "the integer {} does not fit in 32 bits", token.text);
  }
  return literal(token.location, type, static_cast<uint32_t>(number.bits));
}

Node Expressions::variable(const Location& location, Variable& variable) {
  Expression& node = make(ExpressionKind::variable, location, variable.type);
  node.is_constant = variable.is_constant;
  node.variable = &variable;
  node.memory = variable.qualifiers.memory;
  variable.is_used = true;
  ++variable.access_count;
  return &node;
}

Expression& Expressions::make_access(ExpressionKind kind, const Location& location, Type type, Nodes operands) {
  const Node base = operands.front();
  Expression& node = make(kind, location, std::move(type), std::move(operands));
  node.variable = base->variable;
  node.memory = base->memory;
  if (kind != ExpressionKind::dynamic_part) node.cost = base->cost;
  return node;
}

Node Expressions::member(const Location& location, Node record, uint32_t member) {
  Expression& node = make_access(ExpressionKind::part, location, record->type.members()[member].type, {record});
  node.value = member;
  node.memory |= record->type.members()[member].qualifiers.memory;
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
  if (!is_int_or_uint(index->type)) {
    fail(index->location, "an index must be an integer, not {}", type_name(index->type));
  }
  check_readable(index);
  if (!index->is_constant) return dynamic_index(location, base, index, part_type(type));
  const int64_t position = constant_integer(index, "an index");
  if (position < 0 || position >= (type.is_unsized_array() ? INT32_MAX : part_count(type))) {
    fail(index->location, "the index {} is out of bounds for {}", position, type_name(type));
  }
  if (type.is_unsized_array()) note_needed_length(base, static_cast<uint32_t>(position) + 1);
  Expression& node = make_access(ExpressionKind::part, location, part_type(type), {base});
  node.value = static_cast<uint32_t>(position);
  return &node;
}

void Expressions::check_dynamic_index(const Location& location, Node base, const Type& part) const {
  const Mode mode = base->variable ? base->variable->mode : Mode::local;
  if (base->type.is_unsized_array() && mode != Mode::buffer) {
    // A tessellation control shader's layout may come from another shader, and still it must write its own vertex.
    const bool is_patch = base->kind == ExpressionKind::variable && unit_.stage == Stage::tess_control &&
                          base->variable->has_vertex_index(unit_.stage);
    if (!is_patch) fail(location, "the index of an unsized array must be a constant expression");
  }
  const Type& innermost = part.without_arrays();
  if (innermost.is_sampler() && !unit_.has(features::unrolled_sampler_index)) {
    unit_.require(features::dynamic_sampler_index, location);
  }
  if (innermost.is_image()) unit_.require(features::dynamic_image_index, location);
  if (innermost.is_block() && mode == Mode::uniform) unit_.require(features::dynamic_uniform_block_index, location);
  if (innermost.is_block() && mode == Mode::buffer) unit_.require(features::dynamic_storage_block_index, location);
  if (mode == Mode::output && unit_.stage == Stage::fragment && base->type.is_array() &&
      !base->variable->is_built_in()) {
    unit_.require(features::dynamic_output_index, location);
  }
}

Node Expressions::dynamic_index(const Location& location, Node base, Node index, Type part) {
  check_dynamic_index(index->location, base, part);
  if (Variable* variable = base->variable) {
    variable->longest_dynamic_range = std::max(variable->longest_dynamic_range, part_count(base->type));
  }
  return &make_access(ExpressionKind::dynamic_part, location, std::move(part), {base, index});
}

Node Expressions::length(const Location& location, Node base) {
  const Type& type = base->type;
  if (!type.is_array() && !type.is_vector() && !type.is_matrix()) fail(location, "{} has no length()", type_name(type));
  unit_.require(type.is_array() ? features::array_values : features::vector_length, location);
  if (type.is_unsized_array()) {
    const bool counts_vertices =
        base->kind == ExpressionKind::variable && base->variable->has_vertex_index(unit_.stage);
    if (counts_vertices) fail(location, "length() needs the layout that gives the number of vertices first");
    if (base->variable->mode != Mode::buffer) unit_.require(features::linked_length, location);
    return &make(ExpressionKind::length, location, int_type, {base});
  }
  const Node count = literal(location, int_type, part_count(type));
  if (base->cost == Expression::unbounded_cost) return sequence(location, {base, count});
  if (base->variable) --base->variable->access_count;
  return count;
}

}  // namespace tessera::shader::glsl
