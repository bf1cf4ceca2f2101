// Which NaN an operation gives depends on the instruction set and on the order of its operands in machine code. That
// matters only where the float's bits are seen, so only there do we pay to make it canonical.

#include <algorithm>
#include <cmath>
#include <utility>

#include "ir/passes.h"
#include "ir/propagation.h"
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

// Which NaNs a value may hold, by the IR's definitions.
enum class Nans : uint8_t { none, canonical, any };

bool is_nan(const Instruction& constant) {
  return constant.type == Type::f32 ? std::isnan(std::bit_cast<float>(static_cast<uint32_t>(constant.immediate)))
                                    : std::isnan(std::bit_cast<double>(constant.immediate));
}

Nans nans_of(const Function& function, ValueId id, const std::vector<Nans>& known) {
  const Op op = function[id].op;
  // A comparison with a NaN fails, so min and max give one only by choosing b.
  if (op == Op::fmin || op == Op::fmax) return std::min(known[function.operand(id, 1)], Nans::canonical);
  if (computes_float(op)) return Nans::canonical;
  if (op == Op::constant) return is_nan(function[id]) ? Nans::any : Nans::none;
  if (op == Op::sint_to_float || op == Op::uint_to_float) return Nans::none;
  if (!passes_bits_on(op)) return Nans::any;
  Nans nans = Nans::none;
  for (const ValueId operand : function.operands(id)) nans = std::max(nans, known[operand]);
  return op == Op::fneg && nans != Nans::none ? Nans::any : nans;
}

std::vector<Nans> find_nans(const Function& function) {
  std::vector<Nans> known(function.size(), Nans::none);
  propagate_to_users(function, [&](ValueId id) {
    const ValueId holder = holder_of(function, id);
    if (!is_float(function[holder].type)) return false;
    const Nans before = known[holder];
    known[holder] = std::max(before, nans_of(function, id, known));
    return known[holder] != before;
  });
  return known;
}

// The search goes back only through values that may hold other NaNs. So a sum that a loop builds up is canonicalised
// once, afterwards.
std::vector<bool> find_exposed(const Function& function, const std::vector<Nans>& nans) {
  std::vector<bool> exposed(function.size());
  std::vector<ValueId> next_write(function.size(), no_value);  // Chains each variable or array to its writes.
  std::vector<ValueId> pending;
  for (ValueId id = 0; id < function.size(); ++id) {
    if (const ValueId holder = holder_of(function, id); holder != id) {
      next_write[id] = std::exchange(next_write[holder], id);
    }
    if (exposes_bits(function[id])) pending.push_back(id);
  }
  while (!pending.empty()) {
    const ValueId id = pending.back();
    pending.pop_back();
    for (const ValueId operand : function.operands(id)) {
      if (exposed[operand] || !is_float(function[operand].type)) continue;
      exposed[operand] = true;
      if (!passes_bits_on(function[operand].op) || nans[operand] != Nans::any) continue;
      for (ValueId source = operand; source != no_value; source = next_write[source]) pending.push_back(source);
    }
  }
  return exposed;
}

}  // namespace

void canonicalise_visible_nans(Function& function) {
  const std::vector<Nans> nans = find_nans(function);
  const std::vector<bool> exposed = find_exposed(function, nans);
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
    if (exposed[id] && nans[id] == Nans::canonical) {
      as_seen[id] = result.append({.op = Op::canonicalise, .type = instruction.type}, {&as_computed[id], 1});
    }
  }
  result.data = std::move(function.data);
  function = std::move(result);
}

}  // namespace tessera::ir
