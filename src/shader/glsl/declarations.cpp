// Variables, structures and functions.
#include "shader/glsl/declarations.h"

#include <algorithm>
#include <unordered_set>

#include "shader/glsl/array_sizing.h"
#include "shader/glsl/builtin_variables.h"

namespace tessera::shader::glsl {
namespace {

using enum QualifierKind;

void check_type(const Declarator& declarator) {
  if (declarator.type.without_arrays().is_void())
    fail(declarator.name.location, "only a function's result can be void");
  check_precision(declarator);
}

void check_sized(const Type& type, const Location& location, std::string_view subject) {
  if (contains_unsized_array(type)) fail(location, "{} cannot be an unsized array", subject);
}

// Bounds the time and stack that any walk over a type takes.
void check_complexity(const Type& type, const Location& location, uint32_t& depth, uint32_t& member_count) {
  const NestingGuard guard(depth, location);
  if (type.is_array()) check_complexity(type.element(), location, depth, member_count);
  if (!type.is_record()) return;
  for (const Member& member : type.members()) {
    if (++member_count > max_structure_members) {
      fail(location, "this type has more than the limit of {} members", max_structure_members);
    }
    check_complexity(member.type, location, depth, member_count);
  }
}

void check_same_signature(const Function& earlier, const Declarator& head, std::span<const Variable> parameters) {
  if (earlier.result != head.type) {
    fail(head.name.location, "'{}' was declared before with the result type {}", earlier.name,
         type_name(earlier.result));
  }
  const auto is_qualified_alike = [](const Variable* a, const Variable& b) {
    return a->mode == b.mode && a->is_const == b.is_const;
  };
  if (!std::ranges::equal(earlier.parameters, parameters, is_qualified_alike)) {
    fail(head.name.location, "'{}' was declared before with other qualifiers on its parameters", earlier.name);
  }
}

}  // namespace

void check_precision(const Declarator& declarator) {
  const Type& innermost = declarator.type.without_arrays();
  if (innermost.is_boolean() || innermost.is_record()) declarator.qualifiers.forbid(precision, "a bool or a structure");
}

void check_name_is_free_to_declare(const Token& name) {
  if (name.text.starts_with("gl_"))
    fail(name.location, "'{}' cannot be declared: names that start with gl_ are reserved", name.text);
}

void check_members(std::span<const Declarator> members) {
  std::unordered_set<std::string_view> names;
  uint32_t depth = 0;
  uint32_t member_count = 0;
  uint64_t component_count = 0;
  for (const Declarator& member : members) {
    const Location& location = member.name.location;
    check_type(member);
    if (!names.insert(member.name.text).second) fail(location, "there are two members called '{}'", member.name.text);
    if (member.type.is_array()) check_sized(member.type.element(), location, "an array's element");
    ++member_count;
    check_complexity(member.type, location, depth, member_count);
    component_count += member.type.component_count();
    if (component_count > max_components || member_count > max_structure_members) {
      fail(location, "this type is larger than the limits of {} members and {} components", max_structure_members,
           max_components);
    }
  }
}

const Symbol* Declarations::find(std::string_view name) {
  return name.starts_with("gl_") ? find_built_in(name) : scopes_.find(name);
}

std::span<Function* const> Declarations::overloads(std::string_view name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? std::span<Function* const>() : found->second;
}

void Declarations::claim(const Token& name, Symbol symbol) {
  check_name_is_free_to_declare(name);
  const Symbol* earlier = scopes_.find_in_innermost(name.text);
  // Blocks of different interfaces may share a name.
  const bool is_taken = earlier && (earlier->kind != Symbol::Kind::block_name || symbol.kind != earlier->kind);
  const bool may_share_with_function =
      symbol.kind == Symbol::Kind::variable && unit_.has(features::separate_function_names);
  if (is_taken || (scopes_.is_global() && !may_share_with_function && functions_.contains(name.text))) {
    fail(name.location, "'{}' is already declared in this scope", name.text);
  }
  scopes_.add(name.text, std::move(symbol));
}

Variable& Declarations::add_variable(Variable variable) {
  Variable& added = unit_.variables.emplace_back(std::move(variable));
  if (added.mode >= Mode::global) unit_.globals.push_back(&added);
  if (added.mode == Mode::input) size_geometry_input(added);
  return added;
}

const Statement* Declarations::declare_variable(const Declarator& declarator, const Expression* initializer) {
  const auto& [qualifiers, type, name] = declarator;
  check_type(declarator);
  Variable variable{
      .name = std::string(name.text), .type = type, .location = name.location, .is_const = qualifiers.has(constant)};
  if (scopes_.is_global()) {
    qualify_global(variable, qualifiers);
  } else {
    qualifiers.allow_only({constant, precision}, "a local variable");
  }
  if (variable.mode != Mode::uniform && contains_opaque(type)) {
    fail(name.location, "a sampler must be a uniform or a function's parameter");
  }
  if (initializer) {
    initialize(variable, initializer);
  } else if (variable.is_const) {
    fail(name.location, "the const variable '{}' needs an initializer", name.text);
  } else if (scopes_.is_global() && variable.is_built_in() && find_built_in(name.text)) {
    redeclare_built_in(variable);
    return nullptr;
  }
  if (variable.type.is_array()) check_sized(variable.type.element(), name.location, "an array's element");

  const Symbol* earlier = scopes_.find_in_innermost(name.text);
  if (earlier && earlier->variable && !earlier->member && resize_array(*earlier->variable, variable)) {
    return initialize_again(*earlier->variable, std::move(variable), initializer);
  }
  Variable& added = add_variable(std::move(variable));
  claim(name, {.variable = &added});
  if (added.is_constant || (scopes_.is_global() && !initializer)) return nullptr;
  return &unit_.statements.emplace_back(Statement{StatementKind::declaration, name.location, initializer, &added});
}

// The declaration that gives an unsized array its size may give it a value too.
const Statement* Declarations::initialize_again(Variable& earlier, Variable later, const Expression* initializer) {
  earlier.has_initializer = later.has_initializer;
  earlier.value = std::move(later.value);
  if (!initializer) return nullptr;
  const Token assign{
      .text = "=", .location = later.location, .kind = TokenKind::assign, .operation = TokenKind::assign};
  const Expression* assignment =
      expressions_.assignment(assign, expressions_.variable(later.location, earlier), initializer);
  return &unit_.statements.emplace_back(Statement{StatementKind::expression, later.location, assignment});
}

// Leaves `initializer` null if the variable now holds its value.
void Declarations::initialize(Variable& variable, const Expression*& initializer) {
  const Location& location = initializer->location;
  if (variable.mode == Mode::input || variable.mode == Mode::output)
    fail(location, "an input or output cannot have an initializer");
  if (variable.mode == Mode::uniform) unit_.require(features::uniform_initializers, location);
  if (contains_opaque(variable.type)) fail(location, "a sampler cannot have an initializer");
  if (variable.type.is_array()) unit_.require(features::array_values, location);
  variable.type = sized_like(variable.type, initializer->type);
  variable.has_initializer = true;
  initializer = expressions_.convert(initializer, variable.type, "the initializer");

  if (initializer->is_constant && (variable.is_const || scopes_.is_global())) {
    variable.is_constant = variable.is_const;
    variable.value = expressions_.constant_bits(std::exchange(initializer, nullptr));
  } else if (variable.mode == Mode::uniform ||
             (variable.is_const && (scopes_.is_global() || !unit_.has(features::computed_constants)))) {
    fail(location, "the initializer of '{}' must be a constant expression", variable.name);
  } else {
    variable.is_written = variable.is_declared_ahead = scopes_.is_global();
  }
}

// An unsized array may be declared again with a size. Returns false if that is not what `later` does.
bool Declarations::resize_array(Variable& earlier, const Variable& later) {
  if (!earlier.type.is_unsized_array() || !later.type.is_array() || earlier.type.element() != later.type.element() ||
      earlier.mode != later.mode || later.is_const) {
    return false;
  }
  if (later.type.is_unsized_array()) return true;
  if (later.type.length() < earlier.needed_length) {
    fail(later.location, "'{}' was indexed with {}, so it cannot have {} elements", later.name,
         earlier.needed_length - 1, later.type.length());
  }
  check_built_in_length(later.location, earlier.qualifiers.built_in, later.type.length());
  earlier.type = later.type;
  if (earlier.mode == Mode::input) size_geometry_input(earlier);
  return true;
}

Type Declarations::declare_structure(const Token& name, std::span<const Declarator> members) {
  check_members(members);
  std::vector<Member> checked;
  for (const Declarator& member : members) {
    member.qualifiers.allow_only({precision}, "a structure's member");
    check_name_is_free_to_declare(member.name);
    check_sized(member.type, member.name.location, "a structure's member");
    checked.push_back({std::string(member.name.text), member.type});
  }
  Type type = Type::structure(name.text.empty() ? "struct" : std::string(name.text), std::move(checked));
  if (!name.text.empty()) claim(name, {.kind = Symbol::Kind::structure, .structure = type});
  return type;
}

Variable Declarations::make_parameter(const Declarator& parameter) const {
  const auto& [qualifiers, type, name] = parameter;
  check_type(parameter);
  check_sized(type, name.location, "a parameter");
  qualifiers.allow_only({constant, storage, precision}, "a parameter");
  Variable variable{
      .name = std::string(name.text), .type = type, .location = name.location, .is_const = qualifiers.has(constant)};
  switch (qualifiers.storage) {
    case StorageKeyword::none:
    case StorageKeyword::in: variable.mode = Mode::in_parameter; return variable;
    case StorageKeyword::out: variable.mode = Mode::out_parameter; break;
    case StorageKeyword::inout: variable.mode = Mode::inout_parameter; break;
    default: qualifiers.forbid(storage, "a parameter");
  }
  qualifiers.forbid(constant, "an output parameter");
  if (contains_opaque(type)) fail(name.location, "a sampler cannot be an output parameter");
  if (type.is_array()) unit_.require(features::array_values, name.location);
  return variable;
}

Function& Declarations::declare_function(const Declarator& head, std::span<const Declarator> parameters,
                                         bool is_definition) {
  const auto& [qualifiers, result, name] = head;
  check_name_is_free_to_declare(name);
  qualifiers.allow_only({precision}, "a function's result");
  check_sized(result, name.location, "a function's result");
  if (result.is_array()) unit_.require(features::array_values, name.location);
  if (contains_opaque(result)) fail(name.location, "a function cannot return a sampler");
  if (name.is("main") && (!result.is_void() || !parameters.empty())) fail(name.location, "main must be 'void main()'");
  if (const Symbol* other = scopes_.find_in_innermost(name.text)) {
    if (other->kind != Symbol::Kind::variable || !unit_.has(features::separate_function_names)) {
      fail(name.location, "'{}' is already declared as something other than a function", name.text);
    }
  }
  std::vector<Variable> variables;
  for (const Declarator& parameter : parameters) variables.push_back(make_parameter(parameter));

  std::vector<Function*>& overloads = functions_[name.text];
  for (Function* earlier : overloads) {
    if (!std::ranges::equal(earlier->parameters, variables, {}, &Variable::type, &Variable::type)) continue;
    check_same_signature(*earlier, head, variables);
    if (is_definition && earlier->body) fail(name.location, "the function '{}' is already defined", name.text);
    return *earlier;
  }
  if (overloads.size() == max_overloads)
    fail(name.location, "'{}' has more than the limit of {} overloads", name.text, max_overloads);
  Function& function = unit_.functions.emplace_back(Function{std::string(name.text), name.location, result});
  for (Variable& variable : variables) function.parameters.push_back(&add_variable(std::move(variable)));
  overloads.push_back(&function);
  return function;
}

void Declarations::declare_parameters(const Function& function, std::span<const Declarator> parameters) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Token& name = parameters[i].name;
    if (name.text.empty()) fail(name.location, "in a function's definition, each parameter needs a name");
    function.parameters[i]->name = name.text;
    claim(name, {.variable = function.parameters[i]});
  }
}

}  // namespace tessera::shader::glsl
