#include "ir/emitter.h"

#include <algorithm>

#include "base/check.h"
#include "ir/passes.h"

namespace tessera::ir {
namespace {

bool is_mergeable(const Instruction& instruction) {
  switch (info(instruction.op).op_class) {
    case OpClass::leaf:
    case OpClass::arithmetic:
    case OpClass::derived:
    case OpClass::shader_read: return true;
    case OpClass::load: return instruction.has(Flags::constant);
    default: return false;
  }
}

uint32_t hash(const Instruction& instruction, std::span<const ValueId> operands) {
  constexpr uint64_t multiplier = 0x9e3779b97f4a7c15;
  uint64_t state = static_cast<uint64_t>(instruction.op) << 8 | static_cast<uint64_t>(instruction.type);
  state = (state * multiplier ^ instruction.immediate ^ instruction.immediate >> 32) * multiplier;
  for (const ValueId operand : operands) state = (state + operand) * multiplier;
  return state >> 32;
}

}  // namespace

ValueId Emitter::emit(Instruction instruction, std::span<const ValueId> given_operands) {
  if (info(instruction.op).op_class == OpClass::control) return append_control(instruction, given_operands);

  OperandList operands;
  for (const ValueId operand : given_operands) operands.push_back(operand);
  if (const std::optional<ValueId> simpler = simplify(*this, instruction, operands)) return *simpler;
  return is_mergeable(instruction) ? find_or_append(instruction, operands) : append(instruction, operands);
}

ValueId Emitter::constant(Type type, uint64_t bits) {
  const uint64_t all_bits = ~uint64_t{0} >> (64 - bit_width(type));
  return find_or_append({.op = Op::constant, .type = type, .immediate = bits & all_bits}, {});
}

uint32_t Emitter::add_data(std::span<const uint8_t> bytes) {
  constexpr size_t alignment = 16;
  std::vector<uint8_t>& data = function_.data;
  size_t offset = 0;
  for (; offset < data.size(); offset += alignment) {
    if (bytes.size() <= data.size() - offset && std::equal(bytes.begin(), bytes.end(), &data[offset])) return offset;
  }
  data.resize(offset);
  data.insert(data.end(), bytes.begin(), bytes.end());
  return offset;
}

void Emitter::dissolve_block() {
  function_.instructions[scopes_[scope_].begin].op = Op::nop;
  leave_scope(Scope::dissolved);
}

// The table keeps the forgotten ids. That is harmless, because lookups compare what an id names now.
void Emitter::truncate(uint32_t size) {
  if (size < function_.size()) function_.operand_pool.resize(function_[size].first_operand);
  function_.instructions.resize(size);
  places_.resize(size);
}

bool Emitter::is_visible(ValueId id) const {
  if (id >= function_.size()) return false;
  uint32_t scope = places_[id].scope;
  while (scopes_[scope].state == Scope::dissolved) scope = scopes_[scope].parent;
  return places_[id].is_invariant || scopes_[scope].state == Scope::open;
}

Function Emitter::finish() {
  TESSERA_CHECK(scope_ == 0);
  const std::vector<bool> live = find_live(function_);
  std::vector<ValueId> order;
  order.reserve(function_.size());
  for (ValueId id = 0; id < function_.size(); ++id) {
    if (live[id] && is_invariant(id)) order.push_back(id);
  }
  for (ValueId id = 0; id < function_.size(); ++id) {
    if (!live[id] || is_invariant(id)) continue;
    if (function_[id].op == Op::end && function_[order.back()].op == Op::begin_else) order.pop_back();
    order.push_back(id);
  }
  return reorder(function_, order);
}

ValueId Emitter::append(const Instruction& instruction, std::span<const ValueId> operands) {
  const uint32_t highest = std::min<uint64_t>(find_highest(instruction, operands), UINT32_MAX);
  places_.push_back({scope_, highest, would_be_invariant(instruction, operands)});
  return function_.append(instruction, operands);
}

// A begin instruction belongs to the scope that it opens, so that exits can name it only from inside.
ValueId Emitter::append_control(const Instruction& instruction, std::span<const ValueId> operands) {
  if (closes_scope(instruction.op)) leave_scope(Scope::closed);
  if (opens_scope(instruction.op)) {
    scopes_.push_back({.begin = function_.size(), .parent = scope_});
    scope_ = scopes_.size() - 1;
  }
  return append(instruction, operands);
}

void Emitter::leave_scope(Scope::State state) {
  TESSERA_CHECK(scope_ != 0);
  scopes_[scope_].state = state;
  scope_ = scopes_[scope_].parent;
}

ValueId Emitter::find_or_append(const Instruction& instruction, std::span<const ValueId> operands) {
  if (2 * table_load_ >= table_.size()) grow_table();
  const uint32_t key = hash(instruction, operands);
  Slot& slot = find_slot(key, instruction, operands);
  if (slot.id == no_value) ++table_load_;
  if (!is_visible(slot.id)) slot = {append(instruction, operands), key};
  return slot.id;
}

// Code that is emitted and truncated again and again takes over its old slots, so that their chain stays short.
Emitter::Slot& Emitter::find_slot(uint32_t key, const Instruction& instruction, std::span<const ValueId> operands) {
  for (size_t index = key;; ++index) {
    Slot& slot = table_[index & (table_.size() - 1)];
    if (slot.id == no_value) return slot;
    if (slot.hash != key) continue;
    if (slot.id < function_.size()) {
      const Instruction& other = function_[slot.id];
      if (other.op == instruction.op && other.type == instruction.type && other.flags == instruction.flags &&
          other.immediate == instruction.immediate && std::ranges::equal(function_.operands(slot.id), operands)) {
        return slot;
      }
    }
    if (!is_stale(slot)) continue;
    --table_load_;
    return slot = {};
  }
}

bool Emitter::is_stale(const Slot& slot) const {
  return slot.id >= function_.size() || hash(function_[slot.id], function_.operands(slot.id)) != slot.hash;
}

void Emitter::grow_table() {
  constexpr size_t smallest = 256;
  std::vector<Slot> entries(std::max(smallest, 4 * table_.size()));
  entries.swap(table_);
  table_load_ = 0;
  for (const Slot& entry : entries) {
    if (!is_visible(entry.id) || is_stale(entry)) continue;
    find_slot(entry.hash, function_[entry.id], function_.operands(entry.id)) = entry;
    ++table_load_;
  }
}

bool Emitter::would_be_invariant(const Instruction& instruction, std::span<const ValueId> operands) const {
  if (!can_be_invariant(instruction)) return false;
  if (info(instruction.op).op_class == OpClass::load && !instruction.has(Flags::anywhere) && scope_ != 0) return false;
  return std::ranges::all_of(operands, [&](ValueId operand) { return is_invariant(operand); });
}

// A sum or a product that may wrap comes out too large for 32 bits, and so says nothing.
uint64_t Emitter::find_highest(const Instruction& instruction, std::span<const ValueId> operands) const {
  if (instruction.type != Type::i32) return UINT32_MAX;
  const auto of = [&](size_t index) -> uint64_t { return highest(operands[index]); };
  const auto right = [&](uint64_t otherwise) { return constant_bits(operands[1]).value_or(otherwise); };
  switch (instruction.op) {
    case Op::constant: return instruction.immediate;
    case Op::add: return of(0) + of(1);
    case Op::mul: return of(0) * of(1);
    case Op::shl: return of(0) << right(31) % 32;
    case Op::ushr: return of(0) >> right(0) % 32;
    case Op::udiv: return right(0) == 0 ? UINT32_MAX : of(0) / right(0);
    case Op::urem: return std::min(of(0), right(0) - 1);
    case Op::umin:
    case Op::bit_and: return std::min(of(0), of(1));
    case Op::select: return std::max(of(1), of(2));
    default: return UINT32_MAX;
  }
}

}  // namespace tessera::ir
