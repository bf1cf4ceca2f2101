#pragma once

#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "shader/glsl/expressions.h"
#include "shader/glsl/scopes.h"

namespace tessera::shader::glsl {

// One variable, member or parameter, as it is written.
struct Declarator {
  WrittenQualifiers qualifiers;
  Type type;
  Token name;  // Without text, if a parameter or a block's instance has no name.
};

// Checks each kind of declaration, and keeps the names that they bring into scope.
class Declarations {
 public:
  Declarations(Unit& unit, Expressions& expressions) : unit_(unit), expressions_(expressions) {}

  // declarations.cpp
  Scopes& scopes() { return scopes_; }
  const Symbol* find(std::string_view name);
  std::span<Function* const> overloads(std::string_view name) const;
  // Returns what must run for the declaration, if anything.
  const Statement* declare_variable(const Declarator& declarator, const Expression* initializer);
  Type declare_structure(const Token& name, std::span<const Declarator> members);
  Function& declare_function(const Declarator& head, std::span<const Declarator> parameters, bool is_definition);
  // Brings a definition's parameters into the current scope.
  void declare_parameters(const Function& function, std::span<const Declarator> parameters);

  // interface_declarations.cpp
  // The instance's type is void, or arrays of void as long as the block's.
  void declare_block(const Token& name, std::span<const Declarator> members, const Declarator& instance);
  // For qualifiers that stand alone, as in "layout(points) in;".
  void declare_defaults(const WrittenQualifiers& qualifiers);
  void declare_invariant(const Token& name);

 private:
  // declarations.cpp
  void claim(const Token& name, Symbol symbol);
  Variable& add_variable(Variable variable);
  void initialize(Variable& variable, const Expression*& initializer);
  const Statement* initialize_again(Variable& earlier, Variable later, const Expression* initializer);
  bool resize_array(Variable& earlier, const Variable& later);
  Variable make_parameter(const Declarator& parameter) const;

  // interface_declarations.cpp
  Mode global_mode(const WrittenQualifiers& qualifiers) const;
  Mode block_mode(const WrittenQualifiers& qualifiers) const;
  void qualify_global(Variable& variable, const WrittenQualifiers& qualifiers) const;
  Qualifiers qualify_interface(Mode mode, const Type& type, const WrittenQualifiers& qualifiers) const;
  void check_interface_type(Mode mode, const Type& type, const WrittenQualifiers& qualifiers) const;
  Member make_block_member(const Declarator& member, const Variable& block, const WrittenQualifiers& outer) const;
  void declare_geometry_layout(const WrittenQualifiers& qualifiers);
  void size_geometry_input(Variable& variable);

  // builtin_declarations.cpp
  const Symbol* find_built_in(std::string_view name);
  void redeclare_built_in(const Variable& variable);
  void redeclare_per_vertex(Variable block);
  Member redeclare_per_vertex_member(const Member& member, const Location& location) const;

  Unit& unit_;
  Expressions& expressions_;
  Scopes scopes_;
  std::unordered_map<std::string, Symbol> built_ins_;  // Each is made when the shader first names it.
  std::unordered_map<std::string_view, std::vector<Function*>> functions_;
  std::set<std::pair<Mode, std::string_view>> block_names_;
  std::optional<uint32_t> input_vertex_count_;  // The length of a geometry shader's sized inputs so far.
  bool row_major_by_default_ = false;
};

// Checks what all members of structures and blocks have in common.
void check_members(std::span<const Declarator> members);
void check_precision(const Declarator& declarator);
void check_name_is_free_to_declare(const Token& name);

}  // namespace tessera::shader::glsl
