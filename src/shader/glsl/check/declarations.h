#pragma once

#include <map>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "shader/glsl/check/expressions.h"
#include "shader/glsl/check/scopes.h"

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
  Declarations(Unit& unit, Expressions& expressions);

  // declarations.cpp
  Scopes& scopes() { return scopes_; }
  const Symbol* find(std::string_view name);
  // Returns what must run for the declaration, if anything.
  const Statement* declare_variable(const Declarator& declarator, const Expression* initializer);
  // For a type that no name follows.
  void declare_nothing(const Declarator& declarator);
  Type declare_structure(const Token& name, std::span<const Declarator> members);
  void declare_precision(const Location& location, const Type& type, Precision precision);
  // Adds `invariant` or `precise` to a variable that exists.
  void requalify(const Token& name, const WrittenQualifiers& qualifiers);

  // function_declarations.cpp
  std::span<Function* const> overloads(std::string_view name) const;
  const Function& subroutine_signature(const Type& type) const { return *subroutine_types_.at(type.record_name()); }
  Function& declare_function(const Declarator& head, std::span<const Declarator> parameters, bool is_definition);
  // Brings a definition's parameters into the current scope.
  void declare_parameters(const Function& function, std::span<const Declarator> parameters);

  // block_declarations.cpp
  // The instance's type is void, or arrays of void as long as the block's.
  void declare_block(const Token& name, std::span<const Declarator> members, const Declarator& instance);

  // stage_layouts.cpp
  // For qualifiers that stand alone, as in "layout(points) in;".
  void declare_defaults(const WrittenQualifiers& qualifiers);

 private:
  struct BlockDefaults {
    BlockPacking packing = BlockPacking::shared;
    bool row_major = false;
  };

  // declarations.cpp
  void claim(const Token& name, Symbol symbol);
  Variable& add_variable(Variable variable);
  Variable make_variable(const Declarator& declarator);
  void qualify_global(Variable& variable, const WrittenQualifiers& qualifiers);
  void initialize(Variable& variable, const Expression*& initializer);
  const Statement* initialize_again(Variable& earlier, Variable later, const Expression* initializer);
  bool resize_array(Variable& earlier, const Variable& later);
  void check_lengths(const Variable& variable) const;
  // Also checks that the type is one that a variable can have.
  Precision precision_of(const Declarator& declarator) const;

  // function_declarations.cpp
  Variable make_parameter(const Declarator& parameter) const;
  Function make_function(const Declarator& head) const;
  Function& add_function(Function function, std::span<Variable> parameters);
  void check_against_built_ins(const Token& name, std::span<const Variable> parameters) const;
  Function& declare_subroutine_type(const Declarator& head, std::span<Variable> parameters);
  void make_subroutine(Function& function, const WrittenQualifiers& qualifiers);

  // interface_declarations.cpp
  Mode global_mode(const WrittenQualifiers& qualifiers) const;
  void qualify_input_or_output(Variable& variable, const WrittenQualifiers& qualifiers);
  // For a variable, a block or a member. `type` is that of one vertex's value.
  Qualifiers qualify_interface(Mode mode, const Type& type, const WrittenQualifiers& written, const Variable* block);
  void qualify_capture(Qualifiers& qualifiers, const Type& type, const WrittenQualifiers& written,
                       const Variable* block);
  void check_interface_type(Mode mode, const Type& type, const WrittenQualifiers& qualifiers) const;
  void check_fetch(const WrittenQualifiers& qualifiers) const;
  bool can_be_invariant(Mode mode) const;

  // uniform_declarations.cpp
  void qualify_uniform(Variable& variable, const WrittenQualifiers& qualifiers);
  void qualify_image(Variable& variable, const WrittenQualifiers& qualifiers) const;
  void qualify_counter(Variable& variable, const WrittenQualifiers& qualifiers);

  // block_declarations.cpp
  Variable make_block(const Token& name, const Declarator& instance);
  Member make_block_member(const Declarator& member, const Variable& block, const WrittenQualifiers& outer);
  Qualifiers qualify_buffer_member(const Declarator& member, const Variable& block,
                                   const WrittenQualifiers& outer) const;
  void check_block_lengths(const Variable& block) const;

  // stage_layouts.cpp
  void declare_input_defaults(const WrittenQualifiers& qualifiers);
  void declare_output_defaults(const WrittenQualifiers& qualifiers);
  void declare_local_size(const WrittenQualifiers& qualifiers);
  void declare_stride(uint32_t buffer, const WrittenQualifiers& qualifiers);
  void size_by_vertices(Variable& variable);

  // builtin_declarations.cpp
  const Symbol* find_built_in(std::string_view name);
  void redeclare_built_in(const Variable& variable);
  void redeclare_per_vertex(Variable block);
  void redeclare_per_fragment(const Variable& block);
  Member redeclare_member(const Member& member, const Variable& block) const;
  void add_loose_members(const Variable& block, const Type& type);

  Unit& unit_;
  Expressions& expressions_;
  Scopes scopes_;
  std::unordered_map<std::string, Symbol> built_ins_;  // Each is made when the shader first names it.
  std::unordered_map<std::string_view, std::vector<Function*>> functions_;
  std::unordered_map<std::string_view, const Function*> subroutine_types_;
  std::set<std::pair<Mode, std::string_view>> block_names_;
  // The lengths so far of the inputs and the outputs that have an element for each vertex.
  std::optional<uint32_t> input_vertex_count_;
  std::optional<uint32_t> output_vertex_count_;
  BlockDefaults uniform_defaults_;
  BlockDefaults buffer_defaults_;
  uint32_t default_stream_ = 0;
  uint32_t default_xfb_buffer_ = 0;
  std::map<uint32_t, uint32_t> next_counter_offsets_;                 // By binding.
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> counter_ranges_;  // From a binding and an offset to the end.
};

// Checks what all members of structures and blocks have in common.
void check_members(std::span<const Declarator> members, uint32_t component_limit);
void check_name_is_free_to_declare(const Token& name);
void check_sized(const Type& type, const Location& location, std::string_view subject);
// That an array's elements all have bindings below the limit.
void check_binding(const Variable& variable, uint32_t limit);

// Fails if a layout's value is outside the limits.
void check_range(const WrittenQualifiers& qualifiers, LayoutKind kind, std::string_view name, uint32_t lowest,
                 uint32_t highest);
// Those that an output of this stage may have, for transform feedback.
LayoutKinds capture_layouts(Stage stage);

}  // namespace tessera::shader::glsl
