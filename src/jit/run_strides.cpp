#include "jit/run_strides.h"

#include <algorithm>

namespace tessera::jit {

using ir::Op;

constexpr uint32_t run_length = ir::cluster_bytes / 4;

RunStrides::RunStrides(const ir::Function& function, const ir::Analysis& analysis) : runs_(function.size()) {
  for (ir::ValueId id = 0; id < function.size(); ++id) {
    if (analysis.shape(id) == ir::Shape::uniform) {
      runs_[id] = {0};
    } else if (function[id].op == Op::item_index) {
      runs_[id] = {1, true};
    } else if (ir::info(function[id].op).op_class == ir::OpClass::arithmetic) {
      runs_[id] = of_arithmetic(function, id);
    }
  }
}

RunStrides::Run RunStrides::of_arithmetic(const ir::Function& function, ir::ValueId id) const {
  const std::span<const ir::ValueId> operands = function.operands(id);
  if (std::ranges::all_of(operands, [&](ir::ValueId operand) { return of(operand) == 0U; })) return {0};
  if (function[id].type != ir::Type::i32 || operands.size() != 2 || !of(operands[0]) || !of(operands[1])) return {};
  const Run& left = runs_[operands[0]];
  const Op op = function[id].op;
  if (op == Op::add) return {*left.stride + *of(operands[1])};
  if (op == Op::sub) return {*left.stride - *of(operands[1])};
  if (function[operands[1]].op != Op::constant) return {};

  const auto right = static_cast<uint32_t>(function[operands[1]].immediate);
  const auto if_counting = [&](bool holds, Run run) { return left.counts_lanes && holds ? run : Run{}; };
  switch (op) {
    case Op::mul: return {*left.stride * right};
    case Op::shl: return {*left.stride << right % 32};
    case Op::bit_and: return if_counting(right % run_length == run_length - 1, left);
    case Op::urem: return if_counting(right % run_length == 0, left);
    case Op::udiv: return if_counting(right % run_length == 0, {0});
    case Op::ushr: return if_counting(1U << right % 32 >= run_length, {0});
    default: return {};
  }
}

}  // namespace tessera::jit
