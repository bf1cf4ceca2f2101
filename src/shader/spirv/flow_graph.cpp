#include "shader/spirv/flow_graph.h"

#include <algorithm>
#include <unordered_set>

namespace tessera::shader::spirv {
namespace {

using enum spv::Op;

bool is_terminator(Op op) { return op >= OpBranch && op <= OpUnreachable; }

std::vector<Id> successors(const Binary& binary, const Instruction& terminator) {
  if (terminator.op == OpBranch) return {terminator[0]};
  if (terminator.op == OpBranchConditional) return {terminator[1], terminator[2]};
  if (terminator.op != OpSwitch) return {};
  std::vector<Id> targets = {terminator[1]};
  for (const SwitchCase& entry : switch_cases(binary, terminator)) targets.push_back(entry.target);
  return targets;
}

void cut_into_blocks(FlowGraph& graph) {
  const Instruction* label = nullptr;
  const Instruction* merge = nullptr;
  for (const Instruction& instruction : graph.instructions) {
    if (instruction.op == OpFunctionParameter) graph.parameters.push_back(instruction.result);
    if (instruction.op == OpLabel) label = &instruction;
    if (instruction.op == OpSelectionMerge || instruction.op == OpLoopMerge) merge = &instruction;
    if (!label || !is_terminator(instruction.op)) continue;
    if (merge < label) merge = nullptr;
    if (graph.entry == 0) graph.entry = label->result;
    graph.blocks[label->result] = {{label + 1, merge ? merge : &instruction}, merge, &instruction};
    label = nullptr;
  }
}

void connect_phis(FlowGraph& graph) {
  for (const Instruction& phi : graph.instructions) {
    if (phi.op != OpPhi) continue;
    graph.phis.push_back(phi.result);
    for (size_t i = 0; i < phi.operands.size(); i += 2) {
      const auto predecessor = graph.blocks.find(phi[i + 1]);
      if (predecessor != graph.blocks.end()) predecessor->second.phi_inputs.emplace_back(phi.result, phi[i]);
    }
  }
}

// In reverse postorder.
void order_blocks(const Binary& binary, FlowGraph& graph) {
  std::unordered_set<Id> seen;
  std::vector<std::pair<Id, std::vector<Id>>> path;
  const auto visit = [&](Id label) {
    if (seen.insert(label).second) path.emplace_back(label, successors(binary, *graph.block(label).terminator));
  };
  auto order = static_cast<uint32_t>(graph.blocks.size());
  for (visit(graph.entry); !path.empty();) {
    auto& [label, waiting] = path.back();
    if (waiting.empty()) {
      graph.blocks[label].order = order--;
      path.pop_back();
      continue;
    }
    const Id next = waiting.back();
    waiting.pop_back();
    visit(next);
  }
}

// Any word may be an id, since finding too many costs only time. A pointer is worked out afresh at each use, so its
// indices go wherever it goes. Definitions come before their uses, apart from phis', so one pass backwards finds all.
void find_shared_values(const Binary& binary, FlowGraph& graph) {
  std::unordered_map<Id, Id> block_of;
  std::unordered_set<Id> shared;
  Id label = 0;
  for (const Instruction& instruction : graph.instructions) {
    if (instruction.op == OpLabel) label = instruction.result;
    if (instruction.type != 0 && label != 0) block_of[instruction.result] = label;
    for (const Id id : instruction.operands) {
      const auto found = block_of.find(id);
      if (instruction.op == OpPhi || (found != block_of.end() && found->second != label)) shared.insert(id);
    }
  }
  for (size_t i = graph.instructions.size(); i-- > 0;) {
    const Instruction& instruction = graph.instructions[i];
    if (!shared.contains(instruction.result) || !block_of.contains(instruction.result)) continue;
    if (binary.definition(instruction.type).op == OpTypePointer) {
      shared.insert(instruction.operands.begin(), instruction.operands.end());
    } else {
      graph.shared_values.push_back(instruction.result);
    }
  }
  std::ranges::sort(graph.shared_values);
}

}  // namespace

FlowGraph::FlowGraph(const Binary& binary, Id function) {
  const Instruction& first = binary.definition(function);
  if (first.op != OpFunction) fail("%{} is not a function", function);
  const std::span<const Instruction> rest = binary.instructions().subspan(&first - binary.instructions().data());
  instructions = {rest.begin(), std::ranges::find(rest, OpFunctionEnd, &Instruction::op)};
  result_type = first.type;
  cut_into_blocks(*this);
  connect_phis(*this);
  order_blocks(binary, *this);
  find_shared_values(binary, *this);
}

const Block& FlowGraph::block(Id label) const {
  const auto found = blocks.find(label);
  if (found == blocks.end()) fail("%{} is not a block of its function", label);
  return found->second;
}

std::vector<SwitchCase> switch_cases(const Binary& binary, const Instruction& terminator) {
  const bool is_wide = binary.definition(binary.definition(terminator[0]).type)[0] == 64;
  std::vector<SwitchCase> cases;
  for (size_t i = 2; i < terminator.operands.size(); i += is_wide ? 3 : 2) {
    cases.push_back({terminator[i] | (is_wide ? uint64_t{terminator[i + 1]} << 32 : 0), terminator[i + 1 + is_wide]});
  }
  return cases;
}

}  // namespace tessera::shader::spirv
