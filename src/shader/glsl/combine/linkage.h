#pragma once

#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "shader/glsl/tree.h"

namespace tessera::shader::glsl {

using Units = std::span<const Unit* const>;

// The shaders of one stage, joined into a whole that can run. It points into their Units.
struct Linkage {
  // Fails if the shaders conflict, lack main() or are recursive.
  explicit Linkage(Units units);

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

// Takes a setting that at least one shader gives. Fails if two give different ones.
template <class T>
void merge_setting(std::optional<T>& merged, const std::optional<T>& other, const Location& location,
                   std::string_view subject) {
  if (merged && other && merged != other) fail(location, "the shaders disagree on {}", subject);
  if (other) merged = other;
}

// globals.cpp
void link_globals(Linkage& linkage, Units units);
// Fails if the globals are outputs that a shader must choose between, and more than one is written.
void check_exclusive_outputs(std::span<const Variable* const> globals, Stage stage);

// functions.cpp
void link_functions(Linkage& linkage, Units units);
// `definition_of` gives null for a function that has none.
void check_for_recursion(Units units, FunctionRef<const Function*(const Function&)> definition_of);

// precise.cpp
std::unordered_set<const Expression*> find_precise_expressions(const Linkage& linkage, Units units);

}  // namespace tessera::shader::glsl
