#include "ir/function.h"

#include "ir/passes.h"

namespace tessera::ir {

ValueId Function::append(Instruction instruction, std::span<const ValueId> operands) {
  instruction.first_operand = operand_pool.size();
  instruction.operand_count = operands.size();
  for (const ValueId operand : operands) operand_pool.push_back(operand);
  instructions.push_back(instruction);
  return size() - 1;
}

Function reorder(const Function& function, std::span<const ValueId> order) {
  Function result;
  result.instructions.reserve(order.size());
  result.operand_pool.reserve(2 * order.size());
  std::vector<ValueId> new_ids(function.size(), no_value);
  for (const ValueId id : order) new_ids[id] = result.append(function[id], function.operands(id));
  for (ValueId& operand : result.operand_pool) operand = new_ids[operand];
  result.data = function.data;
  return result;
}

}  // namespace tessera::ir
