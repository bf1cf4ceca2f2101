#include "ir/analysis.h"

#include <algorithm>

#include "ir/passes.h"
#include "ir/propagation.h"

namespace tessera::ir {

bool can_be_invariant(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::constant:
    case Op::arguments:
    case Op::data:
    case Op::result:
    case Op::offset_pointer:
    case Op::storage_size:
    case Op::load_uniform: return true;
    case Op::load:
    case Op::load_record: return instruction.has(Flags::constant);
    default: return info(instruction.op).op_class == OpClass::arithmetic;
  }
}

uint32_t find_prologue_size(const Function& function) {
  return std::ranges::find_if_not(function.instructions, can_be_invariant) - function.instructions.begin();
}

Analysis::Analysis(const Function& function, Span span)
    : facts_(function.size()), prologue_size_(find_prologue_size(function)), span_(span) {
  find_constructs(function);
  const auto widen_shape = [&](ValueId id) {
    if (info(function[id].op).op_class == OpClass::control) return false;
    Shape& held = facts_[holder_of(function, id)].shape;
    const Shape before = held;
    held = std::max(before, result_shape(function, id));
    return held != before;
  };
  // A few passes settle nearly every function. One that needs more hands values down a long chain of variables.
  constexpr uint32_t usual_passes = 4;
  for (uint32_t passes = 1; propagate(function); ++passes) {
    if (passes >= usual_passes) propagate_to_users(function, widen_shape);
  }
}

void Analysis::find_constructs(const Function& function) {
  ValueId innermost = no_value;
  for (ValueId id = 0; id < function.size(); ++id) {
    facts_[id].parent = innermost;
    switch (function[id].op) {
      case Op::begin_if:
      case Op::begin_block:
      case Op::begin_loop: innermost = id; break;
      case Op::begin_else: facts_[innermost].begin_else = id; break;
      case Op::end:
        facts_[innermost].end = id;
        innermost = facts_[innermost].parent;
        break;
      default: break;
    }
  }
}

// One pass in program order. Returns whether it changed a fact that earlier instructions depend on.
bool Analysis::propagate(const Function& function) {
  bool changed = false;
  std::vector<ValueId> divergent;  // The divergent constructs around the current instruction.
  // A construct that began after `id` and is still open does not contain it.
  const auto diverged_since = [&](ValueId id) { return !divergent.empty() && divergent.back() > id; };

  for (ValueId id = prologue_size_; id < function.size(); ++id) {
    Facts& facts = facts_[id];
    const Op op = function[id].op;
    if (begins_construct(op)) {
      if (op == Op::begin_if) facts.is_divergent = shape(function.operand(id, 0)) != Shape::uniform;
      if (facts.is_divergent) divergent.push_back(id);
    } else if (op == Op::exit) {
      const ValueId target = function.operand(id, 0);
      facts.is_divergent = shape(function.operand(id, 1)) != Shape::uniform || diverged_since(target);
      changed |= facts.is_divergent && !is_divergent(target);
      facts_[target].is_divergent |= facts.is_divergent;
    } else if (op == Op::write || op == Op::carry) {
      const ValueId variable = function.operand(id, 0);
      facts.is_divergent = op == Op::write && diverged_since(variable);
      const Shape written = facts.is_divergent ? Shape::varying : shape(function.operand(id, 1));
      changed |= written > shape(variable);
      facts_[variable].shape = std::max(shape(variable), written);
    } else {
      facts.is_divergent = !divergent.empty();
      facts.shape = std::max(facts.shape, result_shape(function, id));
      if (op == Op::end && !divergent.empty() && divergent.back() == facts.parent) divergent.pop_back();
    }
  }
  return changed;
}

Shape Analysis::result_shape(const Function& function, ValueId id) const {
  Shape widest = Shape::uniform;
  for (const ValueId operand : function.operands(id)) widest = std::max(widest, shape(operand));

  switch (function[id].op) {
    case Op::any: return span_ == Span::batch ? Shape::uniform : Shape::varying;
    case Op::load:
    case Op::load_record: return span_ == Span::batch || function[id].has(Flags::constant) ? widest : Shape::varying;
    case Op::load_quad_item: return Shape::quad;
    case Op::quad_swizzle: {
      const bool is_broadcast = function[id].immediate == (function[id].immediate & 3) * 0b01'01'01'01;
      return is_broadcast ? std::min(widest, Shape::quad) : widest;
    }
    case Op::item_index:
    case Op::active:
    case Op::load_quad:
    case Op::load_item:
    case Op::array:
    case Op::atomic: return Shape::varying;
    case Op::load_uniform:
    case Op::storage_size: return widest;
    default: return is_shader_op(function[id].op) ? Shape::varying : widest;
  }
}

}  // namespace tessera::ir
