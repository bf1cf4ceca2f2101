#include "ir/tallies.h"

#include <map>
#include <optional>

#include "ir/semantics.h"
#include "ir/shader_encoding.h"

namespace tessera::ir {

std::vector<Tally> find_tallies(const Function& shader) {
  std::vector<bool> is_used(shader.size());
  for (const ValueId operand : shader.operand_pool) is_used[operand] = true;

  std::map<uint32_t, std::optional<AtomicOp>> by_slot;
  for (ValueId id = 0; id < shader.size(); ++id) {
    if (!is_between(shader[id].op, Op::read_memory, Op::memory_atomic)) continue;
    const MemoryImmediate access = MemoryImmediate::from_bits(shader[id].immediate);
    if (access.memory.is_shared()) continue;
    std::optional<AtomicOp>& op = by_slot.try_emplace(access.memory.slot, access.atomic).first->second;
    const bool accumulates =
        shader[id].op == Op::memory_atomic && !is_used[id] && arithmetic_of(access.atomic) != Op::nop;
    if (!accumulates || op != access.atomic) op.reset();
  }
  std::vector<Tally> tallies;
  for (const auto& [slot, op] : by_slot) {
    if (op) tallies.push_back({slot, *op});
  }
  return tallies;
}

}  // namespace tessera::ir
