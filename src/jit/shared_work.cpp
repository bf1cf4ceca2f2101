#include "jit/shared_work.h"

#include <algorithm>

namespace tessera::jit {

using ir::Op;
using ir::OpClass;
using ir::ValueId;

SharedWork::SharedWork(const ir::Function& function) {
  const auto has = [&](Op op) { return std::ranges::count(function.instructions, op, &ir::Instruction::op) != 0; };
  if (!has(Op::begin_loop) || has(Op::array)) return;  // An array has storage for one batch only.
  const ir::Analysis analysis(function, ir::Span::call);
  is_shared_.assign(function.size(), true);
  // The counter of a divergent loop is uniform, but each batch runs the loop by itself.
  for (ValueId id = 0; id < function.size(); ++id) {
    if (function[id].op == Op::carry && analysis.is_divergent(analysis.parent(id)))
      is_shared_[function.operand(id, 0)] = false;
  }
  for (ValueId id = analysis.prologue_size(); id < function.size(); ++id) {
    is_shared_[id] = is_shared_[id] && can_share(function, analysis, id);
  }
  if (has_long_loop(function, analysis)) {
    find_lasting_variables(function);
  } else {
    is_shared_.clear();
  }
}

bool SharedWork::can_share(const ir::Function& function, const ir::Analysis& analysis, ValueId id) const {
  const ir::Instruction& instruction = function[id];
  const bool runs_for_all = analysis.parent(id) == ir::no_value || is_shared(analysis.parent(id));
  const bool is_uniform = analysis.shape(id) == ir::Shape::uniform &&
                          std::ranges::all_of(function.operands(id), [&](ValueId used) { return is_shared(used); });
  switch (ir::info(instruction.op).op_class) {
    case OpClass::control: return runs_for_all && !analysis.is_divergent(id);
    case OpClass::leaf:
    case OpClass::arithmetic:
    case OpClass::derived: return is_uniform;
    case OpClass::load: return is_uniform && (runs_for_all || instruction.has(ir::Flags::anywhere));
    case OpClass::storage: return is_uniform && (runs_for_all || instruction.op == Op::read);
    case OpClass::lane_query: return is_uniform && runs_for_all;
    default: return false;
  }
}

// The turns of a short loop overlap by themselves, and keep their values in registers.
bool SharedWork::has_long_loop(const ir::Function& function, const ir::Analysis& analysis) const {
  constexpr uint32_t least_instructions = 80;
  for (ValueId id = 0; id < function.size(); ++id) {
    if (function[id].op == Op::begin_loop && is_shared(id) && analysis.end_of(id) - id >= least_instructions)
      return true;
  }
  return false;
}

void SharedWork::find_lasting_variables(const ir::Function& function) {
  outlives_.resize(function.size());
  ValueId last_control = 0;
  for (ValueId id = 0; id < function.size(); ++id) {
    const Op op = function[id].op;
    if (is_shared(id)) {
      if (ir::info(op).op_class == OpClass::control) last_control = id;
    } else if ((op == Op::write || op == Op::carry) && function.operand(id, 0) < last_control) {
      outlives_[function.operand(id, 0)] = true;
    }
  }
}

}  // namespace tessera::jit
