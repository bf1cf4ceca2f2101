// Finds what `precise` reaches (GLSL 4.60, 4.9), so that only there a product and a sum round separately. It ignores
// the order of statements: every value that a variable is ever given counts.
#include <algorithm>

#include "shader/glsl/combine/linkage.h"
#include "shader/type_parts.h"

namespace tessera::shader::glsl {
namespace {

// A variable, or a function, which stands for its result.
using Holder = const void*;

class DataFlow {
 public:
  explicit DataFlow(const Linkage& linkage) : linkage_(linkage) {}

  void add(const Unit& unit) {
    for (const Expression& expression : unit.expressions) {
      if (expression.kind == ExpressionKind::assignment || expression.kind == ExpressionKind::post_assignment) {
        values_.emplace(holder(*expression.operands[0]->variable), &expression);
      }
      if (expression.kind == ExpressionKind::call) add_call(expression);
    }
    for (const Statement& statement : unit.statements) {
      if (statement.variable && statement.expression)
        values_.emplace(holder(*statement.variable), statement.expression);
    }
    for (const Function& function : unit.functions) {
      for (const Expression* value : function.returned_values) values_.emplace(&function, value);
      if (function.is_precise) reach(&function);
    }
    for (const Variable& variable : unit.variables) {
      const bool has_structure = unit.has_precise_members && has_part<&Type::is_structure>(variable.type);
      if (variable.is_precise || has_structure) reach(holder(variable));
    }
  }

  std::unordered_set<const Expression*> follow() {
    std::unordered_set<const Expression*> reached;
    while (!new_holders_.empty() || !new_values_.empty()) {
      if (new_values_.empty()) {
        expand_holder();
        continue;
      }
      const Expression* value = new_values_.back();
      new_values_.pop_back();
      if (!reached.insert(value).second) continue;
      if (value->kind == ExpressionKind::variable) reach(holder(*value->variable));
      if (value->kind == ExpressionKind::call) {
        for (const Function* callee : callees(*value)) reach(callee);
      }
      new_values_.insert(new_values_.end(), value->operands.begin(), value->operands.end());
    }
    return reached;
  }

 private:
  Holder holder(const Variable& variable) const {
    return variable.mode >= Mode::global ? &linkage_.globals[linkage_.global_of.at(&variable)] : &variable;
  }

  std::span<const Function* const> callees(const Expression& call) const {
    const auto found = linkage_.definition_of.find(call.function);
    if (found == linkage_.definition_of.end()) return {};
    return found->second->is_subroutine_type ? found->second->callees : std::span(&found->second, 1);
  }

  void add_call(const Expression& call) {
    for (const Function* callee : callees(call)) {
      for (size_t i = 0; i < callee->parameters.size(); ++i) {
        const Variable* parameter = callee->parameters[i];
        if (parameter->mode != Mode::out_parameter) values_.emplace(parameter, call.operands[i]);
        if (parameter->mode != Mode::in_parameter) copies_.emplace(holder(*call.operands[i]->variable), parameter);
      }
    }
  }

  void reach(Holder target) {
    if (reached_holders_.insert(target).second) new_holders_.push_back(target);
  }

  void expand_holder() {
    const Holder next = new_holders_.back();
    new_holders_.pop_back();
    for (auto [value, end] = values_.equal_range(next); value != end; ++value) new_values_.push_back(value->second);
    for (auto [copy, end] = copies_.equal_range(next); copy != end; ++copy) reach(copy->second);
  }

  const Linkage& linkage_;
  std::unordered_multimap<Holder, const Expression*> values_;  // What each is given.
  std::unordered_multimap<Holder, Holder> copies_;             // The output parameters that each is given.
  std::unordered_set<Holder> reached_holders_;
  std::vector<Holder> new_holders_;
  std::vector<const Expression*> new_values_;
};

}  // namespace

std::unordered_set<const Expression*> find_precise_expressions(const Linkage& linkage, Units units) {
  if (std::ranges::none_of(units, &Unit::says_precise)) return {};
  DataFlow flow(linkage);
  for (const Unit* unit : units) flow.add(*unit);
  return flow.follow();
}

}  // namespace tessera::shader::glsl
