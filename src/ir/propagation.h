#pragma once

#include "base/function_ref.h"
#include "ir/function.h"

// For facts about values that only ever grow, such as that a value may differ between lanes. A loop carries them
// backwards, and a shader may hand a value down through thousands of variables, one in each turn. So repeating whole
// passes until nothing changes would take quadratic time.
namespace tessera::ir {

// What ends up with the value that an instruction passes on: the variable or array that it writes, or else itself.
inline ValueId holder_of(const Function& function, ValueId id) {
  const Op op = function[id].op;
  return op == Op::write || op == Op::carry || op == Op::write_element ? function.operand(id, 0) : id;
}

// `update` works out an instruction's fact from those of its operands, and returns whether that of its holder grew.
// It is called for each instruction in order, and again whenever the fact of an operand has grown since.
void propagate_to_users(const Function& function, FunctionRef<bool(ValueId)> update);

}  // namespace tessera::ir
