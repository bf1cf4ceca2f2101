#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ir/op.h"

namespace tessera::ir {

// The index of an instruction in its function, which also names its result. Operands always come before their users.
using ValueId = uint32_t;
constexpr ValueId no_value = ~ValueId{0};

// Executors run a kernel's items in batches. The number of lanes in a batch is a multiple of 4 that divides this.
constexpr uint32_t max_lanes = 64;

constexpr uint32_t cluster_bytes = 32;

struct Flags {
  // On a load: the memory does not change while the kernel runs. Other loads are never merged or moved, and another
  // thread may change what a uniform one reads.
  static constexpr uint8_t constant = 1;
  // On a load or store: the address is valid in inactive lanes too.
  // On `any`: inactive lanes may count.
  // On a barrier: the count of every call is a multiple of max_lanes.
  static constexpr uint8_t all_lanes = 2;
  // On a load: the address is valid even when the branches around it are not taken.
  static constexpr uint8_t anywhere = 4;
  // On a bitcast: the operand is not a NaN, or which NaN it is cannot affect a result.
  static constexpr uint8_t never_nan = 8;
  // On an atomic: no other thread uses the memory.
  static constexpr uint8_t unshared = 16;
  // On a load: neighbouring lanes tend to read neighbouring words, and cluster_bytes can be read at each address.
  static constexpr uint8_t clustered = 32;
};

struct Instruction {
  Op op = Op::nop;
  Type type = Type::none;  // Of the result; none for stores and control, and where `result` picks the words.
  uint8_t flags = 0;
  uint8_t operand_count = 0;
  uint32_t first_operand = 0;  // In Function::operand_pool.
  uint64_t immediate = 0;

  // The two halves of a memory operation's immediate.
  int32_t displacement() const { return static_cast<int32_t>(immediate); }
  uint32_t size() const { return static_cast<uint32_t>(immediate >> 32); }  // The bytes that one lane accesses.
  static uint64_t memory_immediate(int32_t displacement, uint32_t size) {
    return uint64_t{size} << 32 | static_cast<uint32_t>(displacement);
  }

  bool has(uint8_t flag) const { return (flags & flag) != 0; }
  bool operator==(const Instruction&) const = default;
};

// A shader or a kernel: straight-line code with nested constructs, written for one lane.
//
// A kernel runs as kernel(arguments, count, scratch): once for each item in [0, count), in batches of lanes, in order.
// Lanes past `count` are inactive. Arithmetic runs in every lane, active or not.
//
// After optimise(), a variable is what SSA form calls a phi. It is declared just before one construct, and is either
// written on the edges that leave it and read after its end, or read at the top of a loop and carried at the bottom.
class Function {
 public:
  std::vector<Instruction> instructions;
  std::vector<ValueId> operand_pool;
  std::vector<uint8_t> data;  // Constant tables.

  uint32_t size() const { return static_cast<uint32_t>(instructions.size()); }
  const Instruction& operator[](ValueId id) const { return instructions[id]; }
  std::span<const ValueId> operands(ValueId id) const {
    return {operand_pool.data() + instructions[id].first_operand, instructions[id].operand_count};
  }
  ValueId operand(ValueId id, uint32_t index) const { return operand_pool[instructions[id].first_operand + index]; }

  // Fills in the instruction's operand fields. `operands` must not point into this function.
  ValueId append(Instruction instruction, std::span<const ValueId> operands);

  bool operator==(const Function&) const = default;
};

// Every function goes through this before it is spliced or run. Takes time roughly linear in its size.
void optimise(Function& function);

// Empty if the function is well formed; otherwise its first fault.
std::string verify(const Function& function);

// One line for each instruction.
std::string to_string(const Function& function);

// Equal functions give equal bytes, which only the same build may read.
std::vector<uint8_t> serialise(const Function& function);
// False if the bytes are not a well-formed function.
bool deserialise(std::span<const uint8_t> bytes, Function& function);

}  // namespace tessera::ir
