// Constructors, and the choice among a function's overloads (GLSL 3.30, 5.4 and 6.1).
#include <algorithm>

#include "shader/glsl/array_sizing.h"
#include "shader/glsl/expressions.h"
#include "shader/glsl/keywords.h"
#include "shader/limits.h"

namespace tessera::shader::glsl {
namespace {

using Node = Expressions::Node;
using Nodes = Expressions::Nodes;

constexpr uint8_t arithmetic_call_cost = 6;

struct Parameter {
  Type type;
  Mode mode;
};

size_t parameter_count(const Function* function) { return function->parameters.size(); }
size_t parameter_count(const BuiltInFunction& function) { return function.parameter_count; }
Parameter parameter_of(const Function* function, size_t i) {
  return {function->parameters[i]->type, function->parameters[i]->mode};
}
Parameter parameter_of(const BuiltInFunction& function, size_t i) {
  const BuiltInParameter& parameter = function.parameters()[i];
  return {parameter.type, parameter.is_output ? Mode::out_parameter : Mode::in_parameter};
}

std::string describe_call(const Token& name, const Nodes& arguments) {
  return spell_call(name.text, arguments.size(), [&](size_t i) { return arguments[i]->type; });
}

// The one overload whose parameters all pass `fits(from, to)`, if there is one.
template <class Overload, class Fits>
const Overload* find_overload(const Token& name, std::span<const Overload> overloads, const Nodes& arguments,
                              Fits fits) {
  const Overload* found = nullptr;
  for (const Overload& overload : overloads) {
    bool matches = parameter_count(overload) == arguments.size();
    for (size_t i = 0; matches && i < arguments.size(); ++i) {
      const Parameter parameter = parameter_of(overload, i);
      matches = (parameter.mode == Mode::out_parameter || fits(arguments[i]->type, parameter.type)) &&
                (parameter.mode == Mode::in_parameter || fits(parameter.type, arguments[i]->type));
    }
    if (!matches) continue;
    if (found) fail(name.location, "the call {} fits more than one overload", describe_call(name, arguments));
    found = &overload;
  }
  return found;
}

[[noreturn]] void refuse_unknown_function(const Token& name, const Language& language, Stage stage) {
  if (const std::optional<Availability> availability = keyword_availability(name.text)) {
    fail(name.location, "'{}' needs {}", name.text, describe(*availability, language));
  }
  for (const uint16_t version : known_versions(language.is_es)) {
    if (version > language.version &&
        !find_built_in_functions(name.text, {version, {}, language.is_es}, stage).empty()) {
      fail(name.location, "the function '{}' needs #version {}", name.text, version);
    }
  }
  fail(name.location, "the function '{}' is not declared", name.text);
}

}  // namespace

void Expressions::check_numeric_construction(const Location& location, const Type& type, const Nodes& arguments) const {
  uint32_t given = 0;
  for (const Node argument : arguments) {
    if (!argument->type.is_numeric()) {
      fail(argument->location, "{} cannot be made from {}", type_name(type), type_name(argument->type));
    }
    if (given >= type.component_count()) fail(argument->location, "too many arguments to make a {}", type_name(type));
    given += argument->type.component_count();
    if (type.is_matrix() && argument->type.is_matrix()) {
      unit_.require(features::matrix_from_matrix, argument->location);
      if (arguments.size() > 1) fail(argument->location, "a matrix made from a matrix takes no other arguments");
      return;
    }
  }
  if (given != 1 && given < type.component_count()) {
    fail(location, "a {} needs {} components, not {}", type_name(type), type.component_count(), given);
  }
}

Node Expressions::construction(const Location& location, Type type, Nodes arguments) {
  if (type.is_void() || contains_opaque(type)) fail(location, "{} has no constructor", type_name(type));
  if (arguments.empty()) fail(location, "the constructor of {} needs arguments", type_name(type));
  if (type.is_numeric()) {
    check_numeric_construction(location, type, arguments);
    return &make(ExpressionKind::construction, location, std::move(type), std::move(arguments));
  }
  const auto count = static_cast<uint32_t>(arguments.size());
  if (type.is_array()) {
    const Type element = sized_like(type.element(), arguments.front()->type);
    type = checked_array(location, element, type.is_unsized_array() ? count : type.length());
  }
  const size_t needed = type.is_array() ? type.length() : type.members().size();
  if (count != needed) fail(location, "{} needs {} values, not {}", type_name(type), needed, count);
  for (uint32_t i = 0; i < count; ++i) {
    arguments[i] = convert(arguments[i], type.is_array() ? type.element() : type.members()[i].type, "this value");
  }
  return &make(ExpressionKind::construction, location, std::move(type), std::move(arguments));
}

Node Expressions::call(const Token& name, std::span<Function* const> overloads, Nodes arguments) {
  for (const Node argument : arguments) check_whole(argument);
  const auto is_same = [](const Type& from, const Type& to) { return from == to; };
  const auto converts = [this](const Type& from, const Type& to) { return can_convert(from, to); };
  if (const auto* found = find_overload(name, overloads, arguments, is_same)) {
    return user_call(name.location, **found, std::move(arguments));
  }
  std::vector<BuiltInFunction> built_ins;
  if (overloads.empty() || !unit_.has(features::functions_hide_built_ins)) {
    built_ins = find_built_in_functions(name.text, unit_.language, unit_.stage);
  }
  const BuiltInFunction* built_in = find_overload<BuiltInFunction>(name, built_ins, arguments, is_same);
  if (!built_in) {
    if (const auto* found = find_overload(name, overloads, arguments, converts)) {
      return user_call(name.location, **found, std::move(arguments));
    }
    built_in = find_overload<BuiltInFunction>(name, built_ins, arguments, converts);
  }
  if (built_in) return built_in_call(name, *built_in, std::move(arguments));

  if (unit_.stage == Stage::geometry && arguments.empty()) {
    if (name.is("EmitVertex")) return &make_effect(ExpressionKind::emit_vertex, name.location, void_type, {});
    if (name.is("EndPrimitive")) return &make_effect(ExpressionKind::end_primitive, name.location, void_type, {});
  }
  if (overloads.empty() && built_ins.empty()) refuse_unknown_function(name, unit_.language, unit_.stage);
  fail(name.location, "no overload fits the call {}", describe_call(name, arguments));
}

Node Expressions::user_call(const Location& location, const Function& function, Nodes arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Variable& parameter = *function.parameters[i];
    if (parameter.mode == Mode::in_parameter) {
      arguments[i] = convert(arguments[i], parameter.type, "this argument");
    } else {
      mark_written(arguments[i]);
    }
  }
  Expression& node = make_effect(ExpressionKind::call, location, function.result, std::move(arguments));
  node.function = &function;
  return &node;
}

void Expressions::check_texel_offset(Node offset) {
  if (!offset->is_constant) fail(offset->location, "a texel offset must be a constant expression");
  for (const uint32_t bits : constant_bits(offset)) {
    const auto value = static_cast<int32_t>(bits);
    if (value < limits::min_texel_offset || value > limits::max_texel_offset) {
      fail(offset->location, "the texel offset {} is outside the limits of {} to {}", value, limits::min_texel_offset,
           limits::max_texel_offset);
    }
  }
}

Node Expressions::built_in_call(const Token& name, const BuiltInFunction& function, Nodes arguments) {
  bool is_cheap = true;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const BuiltInParameter& parameter = function.parameters()[i];
    if (parameter.is_output) {
      mark_written(arguments[i]);
    } else {
      arguments[i] = convert(arguments[i], parameter.type, "this argument");
    }
    if (parameter.is_texel_offset) check_texel_offset(arguments[i]);
    is_cheap &= !parameter.is_output && !parameter.type.is_opaque();
  }
  Expression& node = make(ExpressionKind::built_in_call, name.location, function.result, std::move(arguments));
  node.built_in = &unit_.built_in_functions.emplace_back(function);
  node.is_constant &= function.is_constant && unit_.has(features::constant_built_in_calls);
  node.add_cost(is_cheap ? arithmetic_call_cost : Expression::unbounded_cost);
  return &node;
}

}  // namespace tessera::shader::glsl
