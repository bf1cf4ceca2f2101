#include "jit/arithmetic.h"

#include "base/check.h"

namespace tessera::jit {

using ir::Op;

bool has_scalar_form(Op op, const Target& target) {
  if (op >= Op::add_16x2 && op <= Op::shuffle_bytes) return false;
  const bool is_x86_intrinsic = op == Op::fmin || op == Op::fmax || op == Op::truncate_in_range ||
                                op == Op::round_in_range || op == Op::float_to_sint;
  return !(target.is_x86 && is_x86_intrinsic);
}

Value write_arithmetic(Writer& writer, const ir::Instruction& instruction, std::span<const Value> operands) {
  const Value a = operands[0];
  const Value b = operands.size() > 1 ? operands[1] : nullptr;
  const Value c = operands.size() > 2 ? operands[2] : nullptr;
  if (instruction.op == Op::select) return writer.select(a, b, c);
  if (instruction.op == Op::bitcast) return writer.cast(LLVMBitCast, a, writer.scalar_type(instruction.type));
  Value result = write_real_arithmetic(writer, instruction, a, b, c);
  if (!result) result = write_integer_arithmetic(writer, instruction, a, b);
  if (!result) result = write_field_arithmetic(writer, instruction, a, b);
  TESSERA_CHECK(result != nullptr);
  return result;
}

}  // namespace tessera::jit
