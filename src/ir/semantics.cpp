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

}  // namespace tessera::ir
