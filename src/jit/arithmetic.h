#pragma once

#include <span>

#include "ir/function.h"
#include "jit/writer.h"

namespace tessera::jit {

// Whether write_arithmetic() takes scalars for this operation. It takes hardware vectors for all.
bool has_scalar_form(ir::Op op, const Target& target);

// An operation of OpClass::arithmetic, exactly as ir/op.h defines it. No operand makes the result poison.
Value write_arithmetic(Writer& writer, const ir::Instruction& instruction, std::span<const Value> operands);

// The three families behind write_arithmetic(). Each gives null for an operation that is not its own.
Value write_integer_arithmetic(Writer& w, const ir::Instruction& instruction, Value a, Value b);
Value write_real_arithmetic(Writer& w, const ir::Instruction& instruction, Value a, Value b, Value c);
Value write_field_arithmetic(Writer& w, const ir::Instruction& instruction, Value a, Value b);

}  // namespace tessera::jit
