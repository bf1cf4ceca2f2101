// Global code motion (Click, 1995) for nested constructs. An instruction without effects may stand anywhere between its
// operands and its first use. It goes outside as many loops as it can, and then inside as many branches.

#include <algorithm>
#include <numeric>
#include <tuple>

#include "ir/passes.h"
#include "ir/phases.h"

namespace tessera::ir {
namespace {

// Whether the result is the same in every lane, active or not, wherever the instruction runs.
bool is_movable(const Instruction& instruction) {
  switch (info(instruction.op).op_class) {
    case OpClass::leaf:
    case OpClass::arithmetic:
    case OpClass::derived: return instruction.op != Op::result;
    case OpClass::load: return instruction.has(Flags::constant) && instruction.has(Flags::all_lanes);
    case OpClass::shader_read: return instruction.op != Op::texture;
    default: return false;
  }
}

// The top level, a block, a loop or an arm of an if.
struct Scope {
  ValueId construct = no_value;  // The begin instruction, which stands in the parent.
  ValueId end = no_value;
  uint32_t parent = 0;
  bool is_loop = false;
};

class Scheduler {
 public:
  explicit Scheduler(const Function& function)
      : function_(function), values_(function.size()), prologue_size_(find_prologue_size(function)) {}

  std::vector<ValueId> run() {
    find_scopes();
    for (ValueId id = function_.size(); id-- > 0;) place(id);

    std::vector<ValueId> order(function_.size());
    std::iota(order.begin(), order.end(), 0);
    const auto key = [&](ValueId id) {
      const ValueId leader = leader_of(id);
      return std::tuple(values_[leader].anchor, values_[leader].anchor == leader, id);
    };
    std::sort(order.begin() + prologue_size_, order.end(), [&](ValueId a, ValueId b) { return key(a) < key(b); });
    return order;
  }

 private:
  struct ValueInfo {
    uint32_t scope = 0;      // Where it stands now.
    uint32_t outermost = 0;  // Where it could stand. Scopes are numbered as they begin, so outer ones come first.
    ValueId anchor = 0;      // It goes just before the place where this instruction is now.
    ValueId first_use = no_value;
    ValueId last_use = 0;
  };

  // The words of a load stay with it.
  ValueId leader_of(ValueId id) const { return function_[id].op == Op::result ? function_.operand(id, 0) : id; }

  void find_scopes() {
    uint32_t current = 0;
    for (ValueId id = 0; id < function_.size(); ++id) {
      const Op op = function_[id].op;
      const ValueId construct = op == Op::begin_else ? scopes_[current].construct : id;
      if (closes_scope(op)) {
        scopes_[current].end = id;
        current = scopes_[current].parent;
      }
      values_[id].scope = current;
      values_[id].outermost = find_outermost(id);
      if (opens_scope(op)) {
        scopes_.push_back({.construct = construct, .parent = current, .is_loop = op == Op::begin_loop});
        current = scopes_.size() - 1;
      }
    }
  }

  uint32_t find_outermost(ValueId id) const {
    const Instruction& instruction = function_[id];
    const bool may_fault = info(instruction.op).op_class == OpClass::load && !instruction.has(Flags::anywhere);
    if (may_fault || (!is_movable(instruction) && instruction.op != Op::result)) return values_[id].scope;
    uint32_t outermost = 0;
    for (const ValueId operand : function_.operands(id)) outermost = std::max(outermost, values_[operand].outermost);
    return outermost;
  }

  // Its users have been placed.
  void place(ValueId id) {
    if (function_[id].op == Op::result) return;
    ValueInfo& value = values_[id];
    // Inactive lanes keep no values across a barrier, so what reads them must not pass one.
    const bool stays = id < prologue_size_ || (has_barriers_ && function_[id].op == Op::quad_swizzle);
    value.anchor = !stays && is_movable(function_[id]) ? choose_anchor(id) : id;
    for (const ValueId operand : function_.operands(id)) {
      ValueInfo& used = values_[leader_of(operand)];
      used.first_use = std::min(used.first_use, value.anchor);
      used.last_use = std::max(used.last_use, value.anchor);
    }
  }

  ValueId choose_anchor(ValueId id) const {
    const ValueInfo& value = values_[id];
    // Climbs from the first use, stopping where the last use is in sight, and again outside each loop.
    ValueId anchor = value.first_use;
    for (uint32_t scope = values_[anchor].scope; scope > value.outermost; scope = scopes_[scope].parent) {
      if (scopes_[scope].is_loop || value.last_use >= scopes_[scope].end) anchor = scopes_[scope].construct;
    }
    return values_[anchor].scope == value.scope && !is_best_late(id) ? id : anchor;
  }

  // Waiting frees the result's register, and keeps no other busy.
  bool is_best_late(ValueId id) const {
    if (function_[id].op == Op::bitcast) return true;
    return std::ranges::all_of(function_.operands(id), [&](ValueId operand) { return operand < prologue_size_; });
  }

  const Function& function_;
  std::vector<ValueInfo> values_;
  std::vector<Scope> scopes_{Scope{}};
  const uint32_t prologue_size_;
  const bool has_barriers_ = has_barriers(function_);
};

}  // namespace

void schedule(Function& function) { function = reorder(function, Scheduler(function).run()); }

}  // namespace tessera::ir
