#include "jit/gather_plan.h"

#include <optional>

namespace tessera::jit {
namespace {

using ir::Op;
using ir::ValueId;

// Whether the instruction is a load that runs in every lane, and may do so earlier than it stands.
bool is_free_load(const ir::Instruction& instruction) {
  return (instruction.op == Op::load || instruction.op == Op::load_record) && instruction.has(ir::Flags::constant) &&
         instruction.has(ir::Flags::all_lanes);
}

std::optional<ValueId> other_addend(const ir::Function& function, ValueId sum, ValueId addend) {
  if (function[sum].op != Op::add) return std::nullopt;
  if (function.operand(sum, 0) == addend) return function.operand(sum, 1);
  return function.operand(sum, 1) == addend ? std::optional(function.operand(sum, 0)) : std::nullopt;
}

}  // namespace

std::vector<Gather> gathers_with(const ir::Function& function, const ir::Analysis& analysis, ValueId first) {
  constexpr size_t most_gathers = 4;
  std::vector<Gather> gathers{{.load = first}};
  if (!is_free_load(function[first])) return gathers;
  const ValueId offset = function.operand(first, 1);
  for (ValueId id = first + 1; id < function.size() && gathers.size() < most_gathers; ++id) {
    if (function[id].op == Op::result || ir::info(function[id].op).op_class == ir::OpClass::arithmetic) continue;
    if (!is_free_load(function[id]) || function.operand(id, 0) != function.operand(first, 0)) break;
    if (function.operand(id, 1) == offset) {
      gathers.push_back({.load = id});
      continue;
    }
    const std::optional<ValueId> distance = other_addend(function, function.operand(id, 1), offset);
    if (!distance || *distance > first || analysis.shape(*distance) == ir::Shape::varying) break;
    gathers.push_back({.load = id, .distance = *distance});
  }
  return gathers;
}

// In a loop, the next turn comes long before the next pixels.
bool is_worth_prefetching(const ir::Function& function, const ir::Analysis& analysis, ValueId load) {
  for (ValueId around = analysis.parent(load); around != ir::no_value; around = analysis.parent(around)) {
    if (function[around].op == Op::begin_loop) return false;
  }
  constexpr uint32_t texel_pair_size = 8;
  return is_free_load(function[load]) && function[load].op == Op::load_record &&
         function[load].size() == texel_pair_size;
}

}  // namespace tessera::jit
