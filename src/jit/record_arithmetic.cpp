#include "jit/record_arithmetic.h"

#include <algorithm>

#include "jit/arithmetic.h"

namespace tessera::jit {

using ir::Op;

bool RecordArithmetic::can_compute(ir::ValueId id) const {
  const ir::Function& function = batch_.function();
  if (function[id].op != Op::fsub && function[id].op != Op::bitcast) return false;
  const uint32_t word = batch_.forms(function.operand(id, 0)).word;
  return std::ranges::all_of(function.operands(id), [&](ir::ValueId operand) {
    return !batch_.forms(operand).records.empty() && batch_.forms(operand).word == word;
  });
}

Forms RecordArithmetic::compute(ir::ValueId id) {
  const ir::Instruction& instruction = batch_.function()[id];
  const std::span<const ir::ValueId> operands = batch_.function().operands(id);
  const Forms& first = batch_.forms(operands.front());
  Values& result = results_[{instruction.op, first.records[0], batch_.forms(operands.back()).records[0]}];
  if (result.empty()) {
    result = make_values(batch_.part_count(), [&](uint32_t part) {
      const auto records_of = [&](uint32_t index) { return batch_.forms(operands[index]).records[part]; };
      return write_arithmetic(writer_, instruction, make_values(operands.size(), records_of));
    });
  }
  return {.records = result, .word = first.word};
}

}  // namespace tessera::jit
