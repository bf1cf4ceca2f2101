#pragma once

// The parts of the emitter and of optimise(). Not for use outside this folder, except by tests.

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "ir/function.h"

namespace tessera::ir {

class Emitter;

constexpr uint32_t max_operands = 16;

constexpr bool begins_construct(Op op) { return op == Op::begin_if || op == Op::begin_block || op == Op::begin_loop; }
// A scope is a block, a loop or one arm of an if, so a begin_else does both.
constexpr bool opens_scope(Op op) { return begins_construct(op) || op == Op::begin_else; }
constexpr bool closes_scope(Op op) { return op == Op::begin_else || op == Op::end; }
// One that splice() replaces.
constexpr bool is_shader_op(Op op) { return op >= Op::load_input; }

// An instruction's operands, held by value.
class OperandList {
 public:
  void push_back(ValueId id) { ids_[size_++] = id; }
  operator std::span<const ValueId>() const { return {ids_.data(), size_}; }
  operator std::span<ValueId>() { return {ids_.data(), size_}; }

 private:
  std::array<ValueId, max_operands> ids_;
  size_t size_ = 0;
};

inline OperandList renamed(std::span<const ValueId> operands, const std::vector<ValueId>& new_ids) {
  OperandList list;
  for (const ValueId operand : operands) list.push_back(new_ids[operand]);
  return list;
}

// Puts the instruction in its normal form, and returns a simpler value with the same bits if there is one.
std::optional<ValueId> simplify(Emitter& emitter, Instruction& instruction, std::span<ValueId> operands);

// What is wrong with the number or the types of the operands, or null.
const char* find_type_fault(const Function& function, const Instruction& instruction,
                            std::span<const ValueId> operands);

// Whether the result is the same in every lane of every batch, if the operands are.
bool can_be_invariant(const Instruction& instruction);
uint32_t find_prologue_size(const Function& function);

// The instructions that lead to an effect. Loops always count, since an endless one must not vanish.
std::vector<bool> find_live(const Function& function);

// A function of the listed instructions, in that order.
Function reorder(const Function& function, std::span<const ValueId> order);

// Replaces variables by their values, folds branches, unrolls small loops and turns small ifs into selects.
Function rewrite(const Function& function);

// Makes variables of the arrays whose indices are all constant. False if there are none.
bool split_arrays(Function& function);

// Moves work out of loops, and into the branches that need it. The function has no dead code.
void schedule(Function& function);

// Canonicalises each computed float whose bits could be seen.
void canonicalise_visible_nans(Function& function);

}  // namespace tessera::ir
