#pragma once

#include <unordered_map>
#include <vector>

#include "shader/spirv/binary.h"

namespace tessera::shader::spirv {

struct Block {
  std::span<const Instruction> body;  // Without the label, the merge instruction and the terminator.
  const Instruction* merge = nullptr;
  const Instruction* terminator = nullptr;
  std::vector<std::pair<Id, Id>> phi_inputs;  // Each phi of a successor, and the value that this block gives it.
  uint32_t order = 0;                         // Lower than that of any block that it leads to, other than by looping.
};

// One function, cut into blocks.
struct FlowGraph {
  FlowGraph(const Binary& binary, Id function);

  const Block& block(Id label) const;

  std::span<const Instruction> instructions;  // All of them.
  Id result_type = 0;
  std::vector<Id> parameters;
  Id entry = 0;
  std::unordered_map<Id, Block> blocks;
  std::vector<Id> phis;
  std::vector<Id> shared_values;  // Those that may be used outside their block. In order.
};

struct SwitchCase {
  uint64_t value;
  Id target;
};
std::vector<SwitchCase> switch_cases(const Binary& binary, const Instruction& terminator);

}  // namespace tessera::shader::spirv
