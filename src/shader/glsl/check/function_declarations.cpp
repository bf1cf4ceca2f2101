// Functions, their parameters, and subroutines (GLSL 4.60, 6.1).
#include <algorithm>

#include "shader/glsl/array_sizing.h"
#include "shader/glsl/check/declarations.h"
#include "shader/limits.h"

namespace tessera::shader::glsl {
namespace {

using enum QualifierKind;

bool is_qualified_alike(const Variable& a, const Variable& b) {
  return a.mode == b.mode && a.is_const == b.is_const && a.qualifiers.memory == b.qualifiers.memory;
}

void check_same_signature(const Function& earlier, const Function& later, std::span<const Variable> parameters) {
  if (earlier.result != later.result) {
    fail(later.location, "'{}' was declared before with the result type {}", earlier.name, type_name(earlier.result));
  }
  const auto agree = [](const Variable* a, const Variable& b) {
    return is_qualified_alike(*a, b) && a->qualifiers.precision == b.qualifiers.precision;
  };
  if (earlier.precision != later.precision || !std::ranges::equal(earlier.parameters, parameters, agree)) {
    fail(later.location, "'{}' was declared before with other qualifiers", earlier.name);
  }
}

bool fits_subroutine_type(const Function& function, const Function& type) {
  return function.result == type.result &&
         std::ranges::equal(function.parameters, type.parameters, [](const Variable* a, const Variable* b) {
           return a->type == b->type && a->mode == b->mode;
         });
}

}  // namespace

std::span<Function* const> Declarations::overloads(std::string_view name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? std::span<Function* const>() : found->second;
}

Variable Declarations::make_parameter(const Declarator& parameter) const {
  const auto& [qualifiers, type, name] = parameter;
  check_sized(type, name.location, "a parameter");
  check_variable_size(name.location, type);
  qualifiers.allow_only({precise, constant, storage, precision, memory}, "a parameter");
  if (!type.without_arrays().is_image()) qualifiers.forbid(memory, "a parameter that is not an image");
  Variable variable{.name = std::string(name.text),
                    .type = type,
                    .location = name.location,
                    .qualifiers = {.precision = precision_of(parameter), .memory = qualifiers.memory},
                    .is_const = qualifiers.has(constant),
                    .is_precise = qualifiers.has(precise)};
  switch (qualifiers.storage) {
    case StorageKeyword::none:
    case StorageKeyword::in: variable.mode = Mode::in_parameter; return variable;
    case StorageKeyword::out: variable.mode = Mode::out_parameter; break;
    case StorageKeyword::inout: variable.mode = Mode::inout_parameter; break;
    default: qualifiers.forbid(storage, "a parameter");
  }
  qualifiers.forbid(constant, "an output parameter");
  if (contains_opaque(type)) fail(name.location, "{} cannot be an output parameter", type_name(type));
  if (type.is_array()) unit_.require(features::array_outputs, name.location);
  return variable;
}

// All but the parameters.
Function Declarations::make_function(const Declarator& head) const {
  const auto& [qualifiers, result, name] = head;
  check_name_is_free_to_declare(name);
  qualifiers.allow_only({layout, precise, subroutine, precision}, "a function");
  if (qualifiers.subroutine_types.empty()) qualifiers.forbid(layout, "a function that is not a subroutine");
  if (result.is_void()) qualifiers.forbid(precision, "void");
  check_sized(result, name.location, "a function's result");
  check_variable_size(name.location, result);
  unit_.require_array_values(result, name.location);
  if (contains_opaque(result)) fail(name.location, "a function cannot return {}", type_name(result));
  return {.name = std::string(name.text),
          .location = name.location,
          .result = result,
          .precision = result.is_void() ? Precision::unspecified : precision_of(head),
          .is_precise = qualifiers.has(precise)};
}

Function& Declarations::add_function(Function function, std::span<Variable> parameters) {
  for (Variable& parameter : parameters) function.parameters.push_back(&add_variable(std::move(parameter)));
  return unit_.functions.emplace_back(std::move(function));
}

void Declarations::check_against_built_ins(const Token& name, std::span<const Variable> parameters) const {
  if (unit_.has(features::redefined_built_ins)) return;
  for (const BuiltInFunction& built_in : find_built_in_functions(name.text, unit_.language, unit_.stage)) {
    unit_.require(features::overloaded_built_ins, name.location);
    const auto has_same_type = [](const BuiltInParameter& a, const Variable& b) { return b.type == a.type; };
    if (std::ranges::equal(built_in.parameters(), parameters, has_same_type)) {
      unit_.require(features::redefined_built_ins, name.location);
    }
  }
}

Function& Declarations::declare_function(const Declarator& head, std::span<const Declarator> parameters,
                                         bool is_definition) {
  const auto& [qualifiers, result, name] = head;
  std::vector<Variable> variables;
  for (const Declarator& parameter : parameters) variables.push_back(make_parameter(parameter));
  if (qualifiers.has(subroutine) && qualifiers.subroutine_types.empty()) {
    if (is_definition) fail(name.location, "a subroutine type cannot have a body");
    return declare_subroutine_type(head, variables);
  }
  if (qualifiers.has(subroutine) && !is_definition) fail(name.location, "a subroutine function needs a body");
  Function declared = make_function(head);
  if (name.is("main") && (!result.is_void() || !parameters.empty())) fail(name.location, "main must be 'void main()'");
  if (const Symbol* other = scopes_.find_in_innermost(name.text)) {
    if (other->kind != Symbol::Kind::variable || !unit_.has(features::separate_function_names)) {
      fail(name.location, "'{}' is already declared as something other than a function", name.text);
    }
  }
  check_against_built_ins(name, variables);

  std::vector<Function*>& overloads = functions_[name.text];
  const auto earlier = std::ranges::find_if(overloads, [&](const Function* overload) {
    return std::ranges::equal(overload->parameters, variables, {}, &Variable::type, &Variable::type);
  });
  Function* function = earlier == overloads.end() ? nullptr : *earlier;
  if (function) {
    check_same_signature(*function, declared, variables);
    if (is_definition && function->body) fail(name.location, "the function '{}' is already defined", name.text);
    if (!is_definition && !function->body) unit_.require(features::repeated_prototypes, name.location);
    function->is_precise |= declared.is_precise;
  } else if (overloads.size() == max_overloads) {
    fail(name.location, "'{}' has more than the limit of {} overloads", name.text, max_overloads);
  } else {
    function = overloads.emplace_back(&add_function(std::move(declared), variables));
  }
  if (qualifiers.has(subroutine)) make_subroutine(*function, qualifiers);
  return *function;
}

Function& Declarations::declare_subroutine_type(const Declarator& head, std::span<Variable> parameters) {
  Function& signature = add_function(make_function(head), parameters);
  signature.is_subroutine_type = true;
  claim(head.name, {.kind = Symbol::Kind::type, .type = Type::subroutine(signature.name)});
  subroutine_types_[signature.name] = &signature;
  return signature;
}

void Declarations::make_subroutine(Function& function, const WrittenQualifiers& qualifiers) {
  qualifiers.allow_layouts({LayoutKind::index}, "a subroutine");
  if (qualifiers.has(LayoutKind::index)) unit_.require(features::uniform_locations, qualifiers.location);
  check_range(qualifiers, LayoutKind::index, "a subroutine's index", 0, limits::max_subroutines - 1);
  function.subroutine_index = qualifiers.layout[LayoutKind::index];
  for (const Token& name : qualifiers.subroutine_types) {
    if (name.is(TokenKind::comma)) continue;
    const auto type = subroutine_types_.find(name.text);
    if (type == subroutine_types_.end()) fail(name.location, "'{}' is not a subroutine type", name.text);
    if (!fits_subroutine_type(function, *type->second)) {
      fail(name.location, "{} does not fit the subroutine type {}", function.signature(), type->second->signature());
    }
    if (std::ranges::count(function.subroutine_types, name.text) == 0)
      function.subroutine_types.emplace_back(name.text);
  }
}

void Declarations::declare_parameters(const Function& function, std::span<const Declarator> parameters) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Token& name = parameters[i].name;
    if (name.text.empty() && unit_.language.is_es) continue;
    if (name.text.empty()) fail(name.location, "in a function's definition, each parameter needs a name");
    function.parameters[i]->name = name.text;
    function.parameters[i]->is_precise |= parameters[i].qualifiers.has(precise);
    claim(name, {.variable = function.parameters[i]});
  }
}

}  // namespace tessera::shader::glsl
