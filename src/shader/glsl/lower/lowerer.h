#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "shader/glsl/combine/linkage.h"
#include "shader/glsl/lower/arithmetic.h"
#include "shader/variables/place.h"

namespace tessera::shader::glsl {

// Walks the tree and emits its IR. GLSL has no recursion, so each variable has one place at a time.
class Lowerer {
 public:
  // For constant expressions only.
  Lowerer(ir::Builder& builder, size_t& work) : builder_(builder), work_(work) {}
  Lowerer(ir::Builder& builder, size_t& work, const Linkage& linkage, StageStorage& storage)
      : builder_(builder), work_(work), linkage_(&linkage), storage_(&storage) {}

  void run_stage();
  Values evaluate(const Expression& expression);

 private:
  using Statements = std::span<const Statement* const>;

  // Where the jumps in the function being inlined go.
  struct Targets {
    ir::Label on_break;
    ir::Label on_continue;
    ir::Label on_return;
    const Place* result = nullptr;
  };

  struct Argument {
    Values values;               // What the parameter starts with.
    std::optional<Place> place;  // Of an output, or of an input that cannot change and so has no `values`.
  };

  // lowering.cpp
  Place make_global(const Variable& variable, uint32_t interface_index);
  void store_outputs();
  Place allocate(const Variable& variable, const Type& type, Values initial);
  void declare(const Variable& variable, const Expression* initializer);
  Place place_of(const Variable& variable);
  Place make_temporary(const Type& type);
  void spend(size_t work, const Location& location);

  // expressions.cpp
  Place locate(const Expression& expression, uint32_t dynamic_range = 0);
  Values evaluate_binary_chain(const Expression& expression);
  Values evaluate_binary(const Expression& expression, const Values& left);
  Values evaluate_conditional(const Expression& expression);
  Values evaluate_assignment(const Expression& expression);
  Values evaluate_construction(const Expression& expression);
  bool may_fuse(const Expression& operation) const { return !linkage_ || !linkage_->precise.contains(&operation); }
  ir::Mask test(const Expression& condition) { return ir::Mask(evaluate(condition).front()); }

  // calls.cpp
  Argument evaluate_argument(const Expression& argument, const Variable& parameter);
  Values invoke(const Function& function, const Expression& call, std::span<const Argument> arguments);
  Values evaluate_call(const Expression& call);
  Values evaluate_built_in_call(const Expression& call);
  // Stores what a function left in an output parameter, converting it as the argument needs.
  static void write_back(const Place& place, const Type& argument, const Type& parameter, Values values);

  // statements.cpp
  Values run_function(const Function& function);
  // These return false if no lane reaches their end.
  bool run(Statements statements);
  bool run(const Statement& statement);
  void run_declaration(const Statement& declaration);
  ir::Mask test_arm(const Statement& arm) { return arm.expression ? test(*arm.expression) : ir::Mask(true); }
  void run_choice(Statements arms);
  void run_long_choice(Statements arms);
  void run_loop(const Statement& loop);
  void run_switch(const Statement& statement);
  void run_return(const Statement& statement);

  ir::Builder& builder_;
  size_t& work_;  // Counts what takes time but may emit nothing.
  const Linkage* linkage_ = nullptr;
  StageStorage* storage_ = nullptr;
  std::vector<Place> globals_;
  std::vector<std::pair<uint32_t, uint32_t>> outputs_;  // Each written one's index in `globals_` and in the interface.
  std::unordered_map<const Variable*, Place> places_;
  Targets targets_;
  uint32_t depth_ = 0;
};

}  // namespace tessera::shader::glsl
