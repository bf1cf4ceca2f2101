#pragma once

#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "shader/glsl/tree.h"

namespace tessera::shader::glsl {

// The shaders of one stage, joined into a whole that can run. It points into their Units.
struct Linkage {
  // Fails if the shaders conflict, lack main() or are recursive.
  explicit Linkage(std::span<const Unit* const> units);

  // Fails if no shader defines what the call names. Only a call that can run needs a definition.
  const Function& definition(const Expression& call) const;

  Stage stage;
  StageLayout layout;
  std::vector<Variable> globals;                            // Each declaration of one, merged. Every array is sized.
  std::unordered_map<const Variable*, uint32_t> global_of;  // For the units' own globals.
  std::unordered_map<const Function*, const Function*> definition_of;  // Lacks those that no shader defines.
  // Stands as the definition of each subroutine type. Its callees are the functions that a uniform may choose.
  std::unordered_map<std::string_view, Function> dispatchers;
  std::vector<Subroutine> subroutines;
  std::unordered_map<const Function*, uint32_t> subroutine_indices;
  std::unordered_set<const Expression*> precise;  // All that a precise variable's value is computed from.
  std::vector<const Statement*> initializers;
  const Function* main = nullptr;
};

// `definition_of` gives null for a function that has none.
void check_for_recursion(std::span<const Unit* const> units,
                         FunctionRef<const Function*(const Function&)> definition_of);

// Fails if the globals are outputs that a shader must choose between, and more than one is written.
void check_exclusive_outputs(std::span<const Variable* const> globals, Stage stage);

// precise.cpp
std::unordered_set<const Expression*> find_precise_expressions(const Linkage& linkage,
                                                               std::span<const Unit* const> units);

}  // namespace tessera::shader::glsl
