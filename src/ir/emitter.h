#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "ir/builder.h"
#include "ir/function.h"

namespace tessera::ir {

// Grows a function, folding, simplifying and merging expressions as they arrive. The builder and the optimiser both
// emit through it.
class Emitter {
 public:
  // Returns a value that equals the instruction's result, or no_value if it proves to have no effect.
  ValueId emit(Instruction instruction, std::span<const ValueId> operands);
  ValueId emit(Op op, Type type, std::initializer_list<ValueId> operands = {}, uint64_t immediate = 0) {
    return emit({.op = op, .type = type, .immediate = immediate}, operands);
  }
  ValueId constant(Type type, uint64_t bits);
  ValueId invert(ValueId mask) { return emit(Op::bit_xor, Type::mask, {mask, constant(Type::mask, 1)}); }
  uint32_t add_data(std::span<const uint8_t> bytes);  // Returns their offset.

  // Ends the innermost construct, a block that no exit names, as if it had never begun.
  void dissolve_block();
  // Forgets the instructions from `size` on, among which no construct may be open.
  void truncate(uint32_t size);

  const Function& function() const { return function_; }
  std::optional<uint64_t> constant_bits(ValueId id) const {
    return function_[id].op == Op::constant ? std::optional(function_[id].immediate) : std::nullopt;
  }
  // Whether the value is the same for every lane of every batch, and safe to compute before them all.
  bool is_invariant(ValueId id) const { return places_[id].is_invariant; }
  bool is_visible(ValueId id) const;
  // No lane of an i32, taken as unsigned, is above this.
  uint32_t highest(ValueId id) const { return places_[id].highest; }

  // Makes any() and all() count the inactive lanes of active quads, for code whose results those lanes will need.
  void set_counts_whole_quads(bool counts) { counts_whole_quads_ = counts; }
  bool counts_whole_quads() const { return counts_whole_quads_; }

  void set_throws_on_misuse() { throws_on_misuse_ = true; }
  bool throws_on_misuse() const { return throws_on_misuse_; }

  // Drops dead code, and moves invariant values to the front.
  Function finish();

 private:
  struct Place {
    uint32_t scope;
    uint32_t highest;
    bool is_invariant;
  };
  // The function's top level, a block, a loop or an arm of an if.
  struct Scope {
    enum State : uint8_t { open, closed, dissolved };
    ValueId begin = no_value;
    uint32_t parent = 0;
    State state = open;
  };

  struct Slot {
    ValueId id = no_value;
    uint32_t hash = 0;  // Of the instruction when it was entered.
  };

  ValueId append(const Instruction& instruction, std::span<const ValueId> operands);
  ValueId append_control(const Instruction& instruction, std::span<const ValueId> operands);
  ValueId find_or_append(const Instruction& instruction, std::span<const ValueId> operands);
  Slot& find_slot(uint32_t key, const Instruction& instruction, std::span<const ValueId> operands);
  bool is_stale(const Slot& slot) const;
  void grow_table();
  bool would_be_invariant(const Instruction& instruction, std::span<const ValueId> operands) const;
  uint64_t find_highest(const Instruction& instruction, std::span<const ValueId> operands) const;
  void leave_scope(Scope::State state);

  Function function_;
  std::vector<Place> places_;
  std::vector<Scope> scopes_{Scope{}};
  uint32_t scope_ = 0;
  std::vector<Slot> table_;  // Mergeable instructions, hashed by content with linear probing.
  uint32_t table_load_ = 0;
  bool counts_whole_quads_ = false;
  bool throws_on_misuse_ = false;
};

// The emitter of the thread's current Builder.
Emitter& current_emitter();
// Emits there, once the operands have proved visible and of the right types.
Value emit_checked(const Instruction& instruction, std::span<const Value> operands);
// The first `count` results of an instruction that has several.
Words words_of(Value tuple, uint32_t count);

}  // namespace tessera::ir
