// Variables, structures and precisions.
#include "shader/glsl/check/declarations.h"

#include <unordered_set>

#include "shader/glsl/array_sizing.h"
#include "shader/glsl/library/builtin_variables.h"
#include "shader/type_parts.h"

namespace tessera::shader::glsl {
namespace {

using enum QualifierKind;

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

void check_takes_precision(const Declarator& declarator) {
  const Type& innermost = declarator.type.without_arrays();
  if (innermost.is_boolean() || innermost.is_record()) declarator.qualifiers.forbid(precision, "a bool or a structure");
}

void check_counter_precision(const Location& location, const Type& type, Precision precision) {
  if (type.is_atomic_counter() && precision != Precision::high) fail(location, "an atomic counter can only be highp");
}

}  // namespace

void check_sized(const Type& type, const Location& location, std::string_view subject) {
  if (has_part<&Type::is_unsized_array>(type)) fail(location, "{} cannot be an unsized array", subject);
}

void check_name_is_free_to_declare(const Token& name) {
  if (name.text.starts_with("gl_"))
    fail(name.location, "'{}' cannot be declared: names that start with gl_ are reserved", name.text);
}

void check_members(std::span<const Declarator> members, uint32_t component_limit) {
  std::unordered_set<std::string_view> names;
  uint32_t depth = 0;
  uint32_t member_count = 0;
  uint64_t component_count = 0;
  for (const Declarator& member : members) {
    const Location& location = member.name.location;
    if (!names.insert(member.name.text).second) fail(location, "there are two members called '{}'", member.name.text);
    if (member.type.is_array()) check_sized(member.type.element(), location, "an array's element");
    ++member_count;
    check_complexity(member.type, location, depth, member_count);
    component_count += member.type.component_count();
    if (component_count > component_limit || member_count > max_structure_members) {
      fail(location, "this type is larger than the limits of {} members and {} components", max_structure_members,
           component_limit);
    }
  }
}

// The defaults are those of GLSL ES 3.20, 4.7.4.
Declarations::Declarations(Unit& unit, Expressions& expressions) : unit_(unit), expressions_(expressions) {
  if (!unit.language.is_es) return;
  const bool is_fragment = unit.stage == Stage::fragment;
  if (!is_fragment) scopes_.set_default_precision(float_type, Precision::high);
  scopes_.set_default_precision(int_type, is_fragment ? Precision::medium : Precision::high);
  scopes_.set_default_precision(atomic_counter_type, Precision::high);
  for (const Dimension dimension : {Dimension::d2, Dimension::cube, Dimension::external}) {
    scopes_.set_default_precision(sampler_type(Scalar::float32, dimension), Precision::low);
  }
  if (unit.language.version > 100) return;
  // The extensions that bring these two to version 1.00 give them defaults.
  scopes_.set_default_precision(sampler_type(Scalar::float32, Dimension::d3), Precision::low);
  scopes_.set_default_precision(sampler_type(Scalar::float32, Dimension::d2, /*layered=*/false, /*shadow=*/true),
                                Precision::low);
}

const Symbol* Declarations::find(std::string_view name) {
  return name.starts_with("gl_") ? find_built_in(name) : scopes_.find(name);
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
  size_by_vertices(added);
  return added;
}

void Declarations::declare_precision(const Location& location, const Type& type, Precision precision) {
  if (type != float_type && type != int_type && !type.is_opaque()) {
    fail(location, "only float, int and opaque types have a default precision, not {}", type_name(type));
  }
  check_counter_precision(location, type, precision);
  scopes_.set_default_precision(type, precision);
}

// Every precision computes with 32 bits. It matters only to GLSL ES's checks, and to its rules for linking.
Precision Declarations::precision_of(const Declarator& declarator) const {
  const Type& type = declarator.type.without_arrays();
  const Location& location = declarator.name.location;
  if (type.is_void()) fail(location, "only a function's result can be void");
  if (type.is_subroutine() && !declarator.qualifiers.has(subroutine)) {
    fail(location, "only a 'subroutine uniform' can have the type {}", type_name(type));
  }
  check_takes_precision(declarator);
  if (!unit_.language.is_es || type.is_boolean() || type.is_record()) return Precision::unspecified;
  Precision chosen = declarator.qualifiers.precision;
  if (chosen == Precision::unspecified) {
    chosen = scopes_.default_precision(type.is_floating() ? float_type : type.is_integer() ? int_type : type.basic());
  }
  if (chosen == Precision::unspecified) {
    fail(location, "this {} needs a precision, as its type has no default here", type_name(type));
  }
  check_counter_precision(location, type, chosen);
  return chosen;
}

Variable Declarations::make_variable(const Declarator& declarator) {
  const auto& [qualifiers, type, name] = declarator;
  Variable variable{.name = std::string(name.text),
                    .type = type,
                    .location = name.location,
                    .is_const = qualifiers.has(constant),
                    .is_precise = qualifiers.has(precise)};
  if (scopes_.is_global()) {
    qualify_global(variable, qualifiers);
  } else {
    qualifiers.allow_only({precise, constant, precision}, "a local variable");
  }
  if (variable.mode != Mode::uniform && contains_opaque(type)) {
    fail(name.location, "a sampler, an image or a counter must be a uniform or a function's parameter");
  }
  return variable;
}

void Declarations::qualify_global(Variable& variable, const WrittenQualifiers& qualifiers) {
  variable.mode = global_mode(qualifiers);
  switch (variable.mode) {
    case Mode::global:
      if (variable.name != "gl_LastFragData") {
        return qualifiers.allow_only({precise, constant, precision}, "an ordinary global variable");
      }
      qualifiers.allow_only({layout, precision}, variable.name);
      qualifiers.allow_layouts({LayoutKind::noncoherent}, variable.name);
      return check_fetch(qualifiers);
    case Mode::uniform: return qualify_uniform(variable, qualifiers);
    case Mode::buffer: fail(qualifiers.location, "a buffer variable must be a member of a block");
    case Mode::shared: return qualifiers.allow_only({precise, storage, precision}, "a shared variable");
    default: return qualify_input_or_output(variable, qualifiers);
  }
}

void Declarations::declare_nothing(const Declarator& declarator) {
  check_takes_precision(declarator);
  if (declarator.type.is_unsized_array()) unit_.require(features::implicit_sizes, declarator.name.location);
  if (declarator.qualifiers.storage == StorageKeyword::buffer)
    declarator.qualifiers.forbid(storage, "anything but a block");
  if (declarator.type.is_atomic_counter()) {
    make_variable(declarator);  // Sets the default offset of a binding.
  } else {
    declarator.qualifiers.forbid(layout, "a declaration without a name");
  }
}

void Declarations::check_lengths(const Variable& variable) const {
  const Type& type = variable.type;
  if (type.is_array()) check_sized(type.element(), variable.location, "an array's element");
  if (type.is_unsized_array() && !variable.has_vertex_index(unit_.stage)) {
    unit_.require(features::implicit_sizes, variable.location);
  }
  if (variable.mode != Mode::local || variable.has_initializer) check_variable_size(variable.location, type);
}

const Statement* Declarations::declare_variable(const Declarator& declarator, const Expression* initializer) {
  const Token& name = declarator.name;
  const Precision chosen_precision = precision_of(declarator);
  Variable variable = make_variable(declarator);
  variable.qualifiers.precision = chosen_precision;
  if (initializer) {
    initialize(variable, initializer);
  } else if (variable.is_const) {
    fail(name.location, "the const variable '{}' needs an initializer", name.text);
  } else if (scopes_.is_global() && variable.is_built_in() && find_built_in(name.text)) {
    redeclare_built_in(variable);
    return nullptr;
  }
  check_lengths(variable);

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
  if (variable.mode > Mode::global && variable.mode != Mode::uniform) {
    fail(location, "an input, an output or a shared variable cannot have an initializer");
  }
  if (variable.mode == Mode::uniform) unit_.require(features::uniform_initializers, location);
  if (contains_opaque(variable.type)) fail(location, "{} cannot have an initializer", type_name(variable.type));
  unit_.require_array_values(variable.type, location);
  variable.type = sized_like(variable.type, initializer->type);
  variable.has_initializer = true;
  initializer = expressions_.convert(initializer, variable.type, "the initializer");

  if (initializer->is_constant && (variable.is_const || scopes_.is_global())) {
    variable.is_constant = variable.is_const;
    variable.value = expressions_.constant_bits(std::exchange(initializer, nullptr));
  } else if (variable.mode == Mode::uniform ||
             (variable.is_const && (scopes_.is_global() || !unit_.has(features::computed_constants)))) {
    fail(location, "the initializer of '{}' must be a constant expression", variable.name);
  } else if (scopes_.is_global()) {
    unit_.require(features::computed_globals, location);
    variable.is_written = variable.is_declared_ahead = true;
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
  size_by_vertices(earlier);
  return true;
}

Type Declarations::declare_structure(const Token& name, std::span<const Declarator> members) {
  check_members(members, max_buffer_components);
  std::vector<Member> checked;
  for (const Declarator& member : members) {
    member.qualifiers.allow_only({precise, precision}, "a structure's member");
    check_name_is_free_to_declare(member.name);
    check_sized(member.type, member.name.location, "a structure's member");
    if (member.type.without_arrays().is_atomic_counter()) {
      fail(member.name.location, "a structure cannot hold an atomic counter");
    }
    unit_.has_precise_members |= member.qualifiers.has(precise);
    checked.push_back({std::string(member.name.text), member.type, {.precision = precision_of(member)}});
  }
  Type type = Type::structure(name.text.empty() ? "struct" : std::string(name.text), std::move(checked));
  if (!name.text.empty()) claim(name, {.kind = Symbol::Kind::type, .type = type});
  return type;
}

void Declarations::requalify(const Token& name, const WrittenQualifiers& qualifiers) {
  qualifiers.allow_only({precise, invariant}, "a redeclaration");
  const Symbol* symbol = find(name.text);
  if (!symbol || !symbol->variable) fail(name.location, "'{}' is not a declared variable", name.text);
  Variable& variable = *symbol->variable;
  if (!scopes_.is_global() && (qualifiers.has(invariant) || !scopes_.find_in_innermost(name.text))) {
    fail(name.location, "'{}' cannot be qualified again in this scope", name.text);
  }
  if (variable.is_used && !symbol->member) fail(name.location, "'{}' must be qualified before it is used", name.text);
  variable.is_precise |= qualifiers.has(precise);
  if (!qualifiers.has(invariant)) return;
  const bool is_facing = unit_.language.is_es && variable.qualifiers.built_in == BuiltIn::front_facing;
  if (!can_be_invariant(variable.mode) || is_facing) fail(name.location, "'{}' cannot be invariant", name.text);
  if (!symbol->member) variable.qualifiers.invariant = true;
}

}  // namespace tessera::shader::glsl
