#include "ir/semantics.h"

namespace tessera::ir {
namespace {

template <class To, class From>
uint64_t evaluate_as(const Operation& operation, From a, From b, From c) {
  const To bits = semantics::result<To>(operation.op, bit_width(operation.source), a, b, c, operation.immediate);
  if (computes_float(operation.op)) return semantics::float_result<To>(Op::canonicalise, bits, 0, 0);
  return bits & low_bits<To>(bit_width(operation.type));
}

template <class From>
uint64_t evaluate_from(const Operation& operation, From a, From b, From c) {
  return bit_width(operation.type) == 64 ? evaluate_as<uint64_t>(operation, a, b, c)
                                         : evaluate_as<uint32_t>(operation, a, b, c);
}

}  // namespace

uint64_t evaluate(const Operation& operation, uint64_t a, uint64_t b, uint64_t c) {
  return bit_width(operation.source) == 64 ? evaluate_from<uint64_t>(operation, a, b, c)
                                           : evaluate_from<uint32_t>(operation, a, b, c);
}

uint32_t evaluate(AtomicOp op, uint32_t old, uint32_t operand, uint32_t comparator) {
  const auto as_floats = [](Op arithmetic, uint32_t a, uint32_t b) {
    return evaluate({arithmetic, is_comparison(arithmetic) ? Type::mask : Type::f32, Type::f32}, a, b, 0);
  };
  const auto replaces_if_less = [&](uint32_t a, uint32_t b) {
    const auto is_nan = [&](uint32_t word) { return as_floats(Op::fnot_equal, word, word) != 0; };
    const auto is_quiet = [](uint32_t word) { return (word & 0x400000) != 0; };
    if (is_nan(old)) return is_quiet(old) ? operand : old;
    return (is_nan(operand) ? !is_quiet(operand) : as_floats(Op::fless, a, b) != 0) ? operand : old;
  };
  switch (op) {
    case AtomicOp::exchange: return operand;
    case AtomicOp::compare_exchange: return old == comparator ? operand : old;
    case AtomicOp::float_compare_exchange: return as_floats(Op::fequal, old, comparator) != 0 ? operand : old;
    case AtomicOp::fadd: return as_floats(Op::fadd, old, operand);
    case AtomicOp::fmin: return replaces_if_less(operand, old);
    case AtomicOp::fmax: return replaces_if_less(old, operand);
    default: return semantics::integer_result(arithmetic_of(op), 32, old, operand);
  }
}

}  // namespace tessera::ir
