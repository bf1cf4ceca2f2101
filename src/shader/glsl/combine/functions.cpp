// Which definition each call of a stage reaches, and what its subroutine uniforms can choose (GLSL 4.60, 6.1).

#include <algorithm>
#include <bitset>

#include "shader/glsl/combine/linkage.h"
#include "shader/limits.h"

namespace tessera::shader::glsl {
namespace {

bool is_declared_alike(const Function& prototype, const Function& definition) {
  return prototype.result.matches(definition.result) &&
         std::ranges::equal(prototype.parameters, definition.parameters, [](const Variable* a, const Variable* b) {
           return a->type.matches(b->type) && a->mode == b->mode;
         });
}

void resolve_functions(Linkage& linkage, Units units) {
  std::unordered_map<std::string, const Function*> definitions;
  for (const Unit* unit : units) {
    for (const Function& function : unit->functions) {
      if (!function.body) continue;
      linkage.definition_of[&function] = &function;
      if (!definitions.emplace(function.signature(), &function).second) {
        fail(function.location, "{} is defined in more than one shader", function.signature());
      }
    }
  }
  for (const Unit* unit : units) {
    for (const Function& function : unit->functions) {
      const auto found =
          function.body || function.is_subroutine_type ? definitions.end() : definitions.find(function.signature());
      if (found == definitions.end()) continue;
      if (!is_declared_alike(function, *found->second))
        fail(function.location, "the shaders disagree on {}", found->first);
      linkage.definition_of[&function] = found->second;
    }
  }
  if (!definitions.contains("main()")) fail({}, "there is no main()");
  linkage.main = definitions["main()"];
}

void number_subroutines(Linkage& linkage, std::span<const Function* const> functions) {
  if (functions.size() > limits::max_subroutines)
    fail({}, "there are more than the limit of {} subroutines", limits::max_subroutines);
  std::bitset<limits::max_subroutines> is_taken;
  for (const Function* function : functions) {
    if (!function->subroutine_index) continue;
    if (is_taken[*function->subroutine_index])
      fail(function->location, "another subroutine has the index {}", *function->subroutine_index);
    is_taken.set(*function->subroutine_index);
  }
  uint32_t next = 0;
  for (const Function* function : functions) {
    while (!function->subroutine_index && is_taken[next]) ++next;
    const uint32_t index = function->subroutine_index.value_or(next);
    is_taken.set(index);
    linkage.subroutine_indices[function] = index;
    linkage.subroutines.push_back({function->name, index, function->subroutine_types});
  }
}

void resolve_subroutines(Linkage& linkage, Units units) {
  std::vector<const Function*> subroutines;
  std::unordered_map<std::string_view, uint32_t> definition_counts;
  for (const Unit* unit : units) {
    for (const Function& function : unit->functions) {
      if (function.body) ++definition_counts[function.name];
      if (!function.subroutine_types.empty()) subroutines.push_back(&function);
      if (!function.is_subroutine_type) continue;
      const Function& dispatcher = linkage.dispatchers.try_emplace(function.name, function).first->second;
      if (!is_declared_alike(function, dispatcher))
        fail(function.location, "the shaders disagree on {}", function.signature());
      linkage.definition_of[&function] = &dispatcher;
    }
  }
  for (const Function* function : subroutines) {
    if (definition_counts[function->name] > 1)
      fail(function->location, "the subroutine '{}' cannot be overloaded", function->name);
    for (const std::string& type : function->subroutine_types) linkage.dispatchers.at(type).callees.push_back(function);
  }
  number_subroutines(linkage, subroutines);
  for (const Variable& variable : linkage.globals) {
    const Type& type = variable.type.without_arrays();
    if (type.is_subroutine() && variable.is_used && linkage.dispatchers.at(type.record_name()).callees.empty()) {
      fail(variable.location, "no function has the subroutine type of '{}'", variable.name);
    }
  }
}

}  // namespace

void link_functions(Linkage& linkage, Units units) {
  resolve_functions(linkage, units);
  resolve_subroutines(linkage, units);
  check_for_recursion(units, [&](const Function& callee) {
    const auto found = linkage.definition_of.find(&callee);
    return found == linkage.definition_of.end() ? nullptr : found->second;
  });
}

// Walks the call graph depth first, with a stack of its own.
void check_for_recursion(Units units, FunctionRef<const Function*(const Function&)> definition_of) {
  std::vector<std::pair<const Function*, size_t>> path;  // Each function, and its next callee.
  std::unordered_map<const Function*, bool> is_on_path;  // Holds each function that has been entered.
  const auto enter = [&](const Function& callee) {
    const Function* definition = definition_of(callee);
    if (!definition) return;
    if (const auto [entry, is_new] = is_on_path.emplace(definition, true); is_new) {
      path.emplace_back(definition, 0);
    } else if (entry->second) {
      fail(callee.location, "{} is recursive, which GLSL does not allow", callee.signature());
    }
  };
  for (const Unit* unit : units) {
    for (const Function& root : unit->functions) {
      for (enter(root); !path.empty();) {
        auto& [function, next_callee] = path.back();
        if (next_callee < function->callees.size()) {
          enter(*function->callees[next_callee++]);
        } else {
          is_on_path[function] = false;
          path.pop_back();
        }
      }
    }
  }
}

}  // namespace tessera::shader::glsl
