#include "jit/arithmetic.h"

namespace tessera::jit {
namespace {

using ir::Op;

uint32_t bits_in(Value value) { return LLVMGetIntTypeWidth(Writer::element_type(value)); }

Value multiply_high(Writer& w, LLVMOpcode extend, Value a, Value b) {
  const Type wide = w.integer_type(2 * bits_in(a));
  const Value product = w.binary(LLVMMul, w.cast(extend, a, wide), w.cast(extend, b, wide));
  return w.cast(LLVMTrunc, w.binary(LLVMLShr, product, bits_in(a)), Writer::element_type(a));
}

// No processor divides vectors of integers. A quotient of doubles is never rounded across a whole number when both
// operands have 32 bits. LLVM turns a constant divisor into a multiplication.
Value divide_safe_operands(Writer& w, bool is_signed, Value a, Value b) {
  if (Writer::length(a) == 0 || bits_in(a) != 32 || LLVMIsConstant(b)) {
    return w.binary(is_signed ? LLVMSDiv : LLVMUDiv, a, b);
  }
  const auto widen = [&](Value x) {
    return w.cast(is_signed ? LLVMSIToFP : LLVMUIToFP, x, w.scalar_type(ir::Type::f64));
  };
  return w.cast(is_signed ? LLVMFPToSI : LLVMFPToUI, w.binary(LLVMFDiv, widen(a), widen(b)), Writer::element_type(a));
}

// The quotient behind `op`, which is a division or a remainder.
Value divide(Writer& w, Op op, Value a, Value b) {
  const bool is_signed = op == Op::sdiv || op == Op::srem;
  const Value all_set = w.integer_like(a, ~uint64_t{0});
  const Value by_zero = w.compare(LLVMIntEQ, b, Writer::zero_like(b));
  const Value by_minus_one = w.compare(LLVMIntEQ, b, all_set);
  const Value may_trap = is_signed ? w.binary(LLVMOr, by_zero, by_minus_one) : by_zero;
  Value quotient = divide_safe_operands(w, is_signed, a, w.choose(may_trap, w.integer_like(b, 1), b));
  if (is_signed) quotient = w.choose(by_minus_one, w.binary(LLVMSub, Writer::zero_like(a), a), quotient);
  return w.choose(by_zero, all_set, quotient);
}

Value shift(Writer& w, LLVMOpcode op, Value a, Value b) {
  return w.binary(op, a, w.binary(LLVMAnd, b, bits_in(b) - 1));
}

}  // namespace

Value write_integer_arithmetic(Writer& w, const ir::Instruction& instruction, Value a, Value b) {
  const Value never_poison = LLVMConstNull(w.integer_type(1));
  switch (instruction.op) {
    case Op::add: return w.binary(LLVMAdd, a, b);
    case Op::sub: return w.binary(LLVMSub, a, b);
    case Op::mul: return w.binary(LLVMMul, a, b);
    case Op::smul_high: return multiply_high(w, LLVMSExt, a, b);
    case Op::umul_high: return multiply_high(w, LLVMZExt, a, b);
    case Op::sdiv:
    case Op::udiv: return divide(w, instruction.op, a, b);
    case Op::srem:
    case Op::urem: return w.binary(LLVMSub, a, w.binary(LLVMMul, divide(w, instruction.op, a, b), b));
    case Op::smin: return w.same_type_intrinsic("smin", {a, b});
    case Op::umin: return w.same_type_intrinsic("umin", {a, b});
    case Op::smax: return w.same_type_intrinsic("smax", {a, b});
    case Op::umax: return w.same_type_intrinsic("umax", {a, b});
    case Op::sabs: return w.same_type_intrinsic("abs", {a, never_poison});
    case Op::bit_and: return w.binary(LLVMAnd, a, b);
    case Op::bit_or: return w.binary(LLVMOr, a, b);
    case Op::bit_xor: return w.binary(LLVMXor, a, b);
    case Op::shl: return shift(w, LLVMShl, a, b);
    case Op::sshr: return shift(w, LLVMAShr, a, b);
    case Op::ushr: return shift(w, LLVMLShr, a, b);
    case Op::popcount: return w.same_type_intrinsic("ctpop", {a});
    case Op::leading_zeros: return w.same_type_intrinsic("ctlz", {a, never_poison});
    case Op::trailing_zeros: return w.same_type_intrinsic("cttz", {a, never_poison});
    case Op::equal: return w.to_mask(w.compare(LLVMIntEQ, a, b));
    case Op::not_equal: return w.to_mask(w.compare(LLVMIntNE, a, b));
    case Op::sless: return w.to_mask(w.compare(LLVMIntSLT, a, b));
    case Op::uless: return w.to_mask(w.compare(LLVMIntULT, a, b));
    case Op::sless_equal: return w.to_mask(w.compare(LLVMIntSLE, a, b));
    case Op::uless_equal: return w.to_mask(w.compare(LLVMIntULE, a, b));
    case Op::zero_extend: return w.cast(LLVMZExt, a, w.scalar_type(instruction.type));
    case Op::sign_extend: return w.cast(LLVMSExt, a, w.scalar_type(instruction.type));
    case Op::narrow: return w.cast(LLVMTrunc, a, w.scalar_type(instruction.type));
    default: return nullptr;
  }
}

}  // namespace tessera::jit
