// Constructors, and the choice among a function's overloads (GLSL 3.30, 5.4 and 6.1).
#include <algorithm>

#include "shader/glsl/array_sizing.h"
#include "shader/glsl/check/conversions.h"
#include "shader/glsl/check/expressions.h"
#include "shader/glsl/keywords.h"
#include "shader/type_parts.h"

namespace tessera::shader::glsl {
namespace {

using Node = Expressions::Node;
using Nodes = Expressions::Nodes;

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
  return {parameter.full_type(), parameter.is_output ? Mode::out_parameter : Mode::in_parameter};
}

std::string describe_call(const Token& name, const Nodes& arguments) {
  return spell_call(name.text, arguments.size(), [&](size_t i) { return arguments[i]->type; });
}

// Chooses among the overloads of one name for one call.
template <class Overload>
class OverloadSet {
 public:
  OverloadSet(std::span<const Overload> overloads, const Nodes& arguments)
      : overloads_(overloads), arguments_(arguments) {}

  const Overload* find_exact() const {
    const auto is_same = [](const Type& from, const Type& to) { return from == to; };
    const auto found =
        std::ranges::find_if(overloads_, [&](const Overload& overload) { return fits(overload, is_same); });
    return found == overloads_.end() ? nullptr : &*found;
  }

  // Fails if several fit, and none is better than all the others.
  const Overload* find_converting(const Token& name, const Language& language) const {
    const auto converts = [&](const Type& from, const Type& to) { return can_convert(language, from, to); };
    std::vector<const Overload*> fitting;
    const Overload* best = nullptr;
    for (const Overload& overload : overloads_) {
      if (!fits(overload, converts)) continue;
      fitting.push_back(&overload);
      if (!best || beats(overload, *best)) best = &overload;
    }
    const bool may_rank = language.has(features::ranked_overloads.availability);
    for (const Overload* other : fitting) {
      if (other != best && !(may_rank && beats(*best, *other))) {
        fail(name.location, "the call {} fits more than one overload", describe_call(name, arguments_));
      }
    }
    return best;
  }

 private:
  template <class Passes>
  bool fits(const Overload& overload, Passes passes) const {
    bool matches = parameter_count(overload) == arguments_.size();
    for (size_t i = 0; matches && i < arguments_.size(); ++i) {
      const Parameter parameter = parameter_of(overload, i);
      matches = (parameter.mode == Mode::out_parameter || passes(arguments_[i]->type, parameter.type)) &&
                (parameter.mode == Mode::in_parameter || passes(parameter.type, arguments_[i]->type));
    }
    return matches;
  }

  Conversion conversion(const Overload& overload, size_t i) const {
    const Parameter parameter = parameter_of(overload, i);
    const Scalar argument = arguments_[i]->type.scalar;
    return parameter.mode == Mode::out_parameter ? Conversion{parameter.type.scalar, argument}
                                                 : Conversion{argument, parameter.type.scalar};
  }

  bool beats(const Overload& first, const Overload& second) const {
    bool is_better_somewhere = false;
    for (size_t i = 0; i < arguments_.size(); ++i) {
      if (is_better(conversion(second, i), conversion(first, i))) return false;
      is_better_somewhere |= is_better(conversion(first, i), conversion(second, i));
    }
    return is_better_somewhere;
  }

  std::span<const Overload> overloads_;
  const Nodes& arguments_;
};

[[noreturn]] void refuse_unknown_function(const Token& name, const Language& language, Stage stage) {
  refuse_keyword_of_other_dialects(name, language);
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
    check_readable(argument);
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
    unit_.require(features::array_values, location);
    const Type element = sized_like(type.element(), arguments.front()->type);
    type = checked_array(location, element, type.is_unsized_array() ? count : type.length());
  }
  const uint32_t needed = part_count(type);
  if (count != needed) fail(location, "{} needs {} values, not {}", type_name(type), needed, count);
  for (uint32_t i = 0; i < count; ++i) arguments[i] = convert(arguments[i], part_type(type, i), "this value");
  return &make(ExpressionKind::construction, location, std::move(type), std::move(arguments));
}

Node Expressions::call(const Token& name, std::span<Function* const> overloads, Nodes arguments) {
  for (const Node argument : arguments) check_whole(argument);
  const OverloadSet<Function*> declared(overloads, arguments);
  if (const auto* found = declared.find_exact()) return &user_call(name.location, **found, std::move(arguments));
  std::span<const BuiltInFunction> built_ins;
  if (overloads.empty() || !unit_.has(features::functions_hide_built_ins)) {
    const auto [known, is_new] = built_ins_.try_emplace(name.text);
    if (is_new) known->second = find_built_in_functions(name.text, unit_.language, unit_.stage);
    if (known->second.empty() && overloads.empty() && unit_.language.is_es) {
      known->second = find_removed_es_lookups(name.text, unit_.stage);
    }
    built_ins = known->second;
  }
  const OverloadSet<BuiltInFunction> provided(built_ins, arguments);
  const BuiltInFunction* built_in = provided.find_exact();
  if (!built_in) {
    if (const auto* found = declared.find_converting(name, unit_.language)) {
      return &user_call(name.location, **found, std::move(arguments));
    }
    built_in = provided.find_converting(name, unit_.language);
  }
  if (built_in) return built_in_call(name, *built_in, std::move(arguments));
  if (overloads.empty() && built_ins.empty()) refuse_unknown_function(name, unit_.language, unit_.stage);
  fail(name.location, "no overload fits the call {}", describe_call(name, arguments));
}

Node Expressions::subroutine_call(const Location& location, Node uniform, const Function& signature, Nodes arguments) {
  const Token name = {.text = signature.name, .location = location};
  const std::array overloads = {&signature};
  if (!OverloadSet<const Function*>(overloads, arguments).find_converting(name, unit_.language)) {
    fail(location, "the call {} does not fit {}", describe_call(name, arguments), signature.signature());
  }
  Expression& node = user_call(location, signature, std::move(arguments));
  node.operands.push_back(uniform);
  return &node;
}

Expression& Expressions::user_call(const Location& location, const Function& function, Nodes arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Variable& parameter = *function.parameters[i];
    if (parameter.mode != Mode::out_parameter) arguments[i] = convert(arguments[i], parameter.type, "this argument");
    if (parameter.mode != Mode::in_parameter) mark_written(arguments[i]);
    const auto dropped =
        parameter.type.without_arrays().is_image() ? arguments[i]->memory & ~parameter.qualifiers.memory : 0;
    if ((dropped & ~memory_qualifier::is_restrict) != 0) {
      fail(arguments[i]->location, "the parameter lacks a memory qualifier that this image has");
    }
    if (dropped != 0) unit_.require(features::dropped_restrict, arguments[i]->location);
  }
  Expression& node = make_effect(ExpressionKind::call, location, function.result, std::move(arguments));
  node.function = &function;
  return node;
}

}  // namespace tessera::shader::glsl
