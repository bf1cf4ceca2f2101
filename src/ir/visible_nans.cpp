// Which NaN an operation gives depends on the instruction set and on the order of its operands in machine code. That
// matters only where the float's bits are seen, so only there do we pay to make it canonical.

#include <cmath>

#include "ir/passes.h"
#include "ir/semantics.h"

namespace tessera::ir {
namespace {

bool exposes_bits(const Instruction& instruction) {
  return (instruction.op == Op::bitcast && !instruction.has(Flags::never_nan)) || instruction.op == Op::float_to_half ||
         info(instruction.op).op_class == OpClass::store;
}

bool passes_bits_on(Op op) {
  return op == Op::fneg || op == Op::fabs || op == Op::select || op == Op::quad_swizzle ||
         info(op).op_class == OpClass::storage;
}

bool is_write(Op op) { return op == Op::write || op == Op::carry || op == Op::write_element; }

bool may_be_nan(const Function& function, ValueId id) {
  // A comparison with a NaN fails, so min and max give one only by choosing b.
  if (function[id].op != Op::fmin && function[id].op != Op::fmax) return true;
  const Instruction& b = function[function.operand(id, 1)];
  return b.op != Op::constant || b.type != Type::f32 || std::isnan(std::bit_cast<float>(uint32_t(b.immediate)));
}

std::vector<bool> find_exposed(const Function& function) {
  std::vector<bool> exposed(function.size());
  // A write later in a loop may feed an exposed read, so repeat until no more storage turns out to be exposed.
  for (bool changed = true; changed;) {
    changed = false;
    for (ValueId id = function.size(); id-- > 0;) {
      const Op op = function[id].op;
      const bool passes_on = passes_bits_on(op) && exposed[is_write(op) ? function.operand(id, 0) : id];
      if (!passes_on && !exposes_bits(function[id])) continue;
      for (const ValueId operand : function.operands(id)) {
        if (exposed[operand] || !is_float(function[operand].type)) continue;
        exposed[operand] = true;
        changed |= function[operand].op == Op::variable || function[operand].op == Op::array;
      }
    }
  }
  return exposed;
}

}  // namespace

void canonicalise_visible_nans(Function& function) {
  const std::vector<bool> exposed = find_exposed(function);
  Function result;
  result.instructions.reserve(function.size());
  result.operand_pool.reserve(function.operand_pool.size());
  std::vector<ValueId> as_computed(function.size());
  std::vector<ValueId> as_seen(function.size());
  for (ValueId id = 0; id < function.size(); ++id) {
    const Instruction& instruction = function[id];
    const bool shows_operands = exposes_bits(instruction) || passes_bits_on(instruction.op);
    as_computed[id] =
        result.append(instruction, renamed(function.operands(id), shows_operands ? as_seen : as_computed));
    as_seen[id] = as_computed[id];
    if (exposed[id] && computes_float(instruction.op) && may_be_nan(function, id)) {
      as_seen[id] = result.append({.op = Op::canonicalise, .type = instruction.type}, {&as_computed[id], 1});
    }
  }
  result.data = std::move(function.data);
  function = std::move(result);
}

}  // namespace tessera::ir
