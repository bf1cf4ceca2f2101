#include "shader/spirv/entry_point.h"

#include <algorithm>

#include "shader/limits.h"
#include "shader/type_parts.h"

namespace tessera::shader::spirv {
namespace {

using enum spv::Op;

bool is_access_chain(Op op) { return op == OpAccessChain || op == OpInBoundsAccessChain; }

// The operands that may name a variable.
std::span<const Id> pointer_operands(const Instruction& instruction) {
  const Op op = instruction.op;
  if (op == OpFunctionCall) return instruction.from(1);
  if (op == OpExtInst) return instruction.from(2);
  if (op == OpCopyMemory) return instruction.operands.first(std::min<size_t>(instruction.operands.size(), 2));
  const bool takes_pointer = is_access_chain(op) || op == OpLoad || op == OpStore || op == OpCopyObject ||
                             op == OpArrayLength || op == OpImageTexelPointer ||
                             (op >= OpAtomicLoad && op <= OpAtomicXor);
  return instruction.operands.first(takes_pointer && !instruction.operands.empty() ? 1 : 0);
}

// Follows the calls from main, and notes what the code does with variables.
class UseFinder {
 public:
  UseFinder(const Declarations& declarations, Stage stage, EntryPoint& entry)
      : declarations_(declarations), stage_(stage), entry_(entry) {}

  void run() {
    for (std::vector<Id> waiting = {entry_.main}; !waiting.empty();) {
      const Id function = waiting.back();
      waiting.pop_back();
      const auto [graph, is_new] = entry_.functions.try_emplace(function, declarations_.binary(), function);
      if (!is_new) continue;
      for (const Instruction& instruction : graph->second.instructions) {
        if (instruction.op == OpFunctionCall) waiting.push_back(instruction[0]);
        note(instruction);
      }
    }
  }

 private:
  void note(const Instruction& instruction) {
    for (const Id id : pointer_operands(instruction)) note_use(id, instruction);
    if (is_access_chain(instruction.op)) note_indices(instruction);
    if (instruction.op == OpEmitStreamVertex || instruction.op == OpEndStreamPrimitive) {
      const uint32_t stream = declarations_.constant_index(instruction[0]);
      if (stream >= limits::max_vertex_streams)
        fail("stream {} is past the limit of {} streams", stream, limits::max_vertex_streams);
      entry_.layout.emitted_streams |= 1 << stream;
    }
  }

  void note_use(Id id, const Instruction& user) {
    const Instruction& declaration = declarations_.binary().definition(id);
    if (declaration.op != OpVariable || static_cast<spv::StorageClass>(declaration[0]) == spv::StorageClass::Function)
      return;
    if (!entry_.globals.contains(id)) declare_global(declarations_, declaration, stage_, entry_);
    Global& global = entry_.globals.at(id);
    global.is_used = true;
    const bool names_member = global.is_split && is_access_chain(user.op) && user.operands.size() > 1;
    for (uint32_t i = 0; i < global.variable_count; ++i) {
      if (!names_member || i == declarations_.constant_index(user[1]))
        entry_.variables[global.first_variable + i].used = true;
    }
  }

  void note_indices(const Instruction& chain) {
    const auto base = root_types_.find(chain[0]);
    const Id root_type = base != root_types_.end() ? base->second : declarations_.binary().definition(chain[0]).type;
    root_types_[chain.result] = root_type;
    Type type = declarations_.type_of(chain[0]);
    for (const Id index : chain.from(1)) {
      if (type.is_record()) {
        type = part_type(type, std::min(declarations_.constant_index(index), part_count(type) - 1));
        continue;
      }
      uint32_t& range = entry_.dynamic_ranges[root_type];
      if (!declarations_.is_constant(index)) range = std::max(range, part_count(type));
      type = part_type(type);
    }
  }

  const Declarations& declarations_;
  Stage stage_;
  EntryPoint& entry_;
  std::unordered_map<Id, Id> root_types_;  // For each access chain, the type of the pointer that it started from.
};

}  // namespace

EntryPoint::EntryPoint(const Declarations& declarations, const Instruction& instruction, Stage stage)
    : main(instruction[1]) {
  read_execution_modes(declarations, stage, *this);
  // Inputs and outputs count even if they are not used: they match those of other stages, and may be captured.
  for (const Id id : instruction.from(3 + instruction.string_at(2).size() / 4)) {
    const Instruction& declaration = declarations.binary().definition(id);
    if (declaration.op != OpVariable) fail("the entry point lists %{}, which is no variable", id);
    if (!globals.contains(id)) declare_global(declarations, declaration, stage, *this);
  }
  UseFinder(declarations, stage, *this).run();
}

}  // namespace tessera::shader::spirv
