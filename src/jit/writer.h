#pragma once

#include <llvm-c/Core.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "ir/op.h"
#include "jit/target.h"

// Translation uses LLVM's C interface, which compiles in a moment and changes little between releases.
namespace tessera::jit {

using Value = LLVMValueRef;
using Type = LLVMTypeRef;
using Block = LLVMBasicBlockRef;
using Values = std::vector<Value>;

template <class Make>
Values make_values(size_t count, const Make& make) {
  Values values(count);
  for (uint32_t i = 0; i < count; ++i) values[i] = make(i);
  return values;
}

enum class Odds : uint8_t { unknown, likely };

// How LLVM may treat a load.
enum class Load : uint8_t {
  plain,
  constant,  // It may be moved and merged.
  pinned,    // It is done just as it is written.
};

// Appends LLVM instructions to the function `kernel(arguments, count, scratch)`. Most take scalars and vectors alike.
class Writer {
 public:
  static constexpr const char* entry_name = "kernel";
  static constexpr const char* stage_counter_tag = "tessera.stage";

  Writer(LLVMModuleRef module, const Target& target);
  ~Writer();
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  const Target& target() const { return target_; }
  Value arguments() const { return LLVMGetParam(function_, 0); }
  Value count() const { return LLVMGetParam(function_, 1); }
  Value scratch() const { return LLVMGetParam(function_, 2); }

  // ---- Types and constants ----

  Type integer_type(uint32_t bits) const { return LLVMIntTypeInContext(context_, bits); }
  Type half_type() const { return LLVMHalfTypeInContext(context_); }
  Type scalar_type(ir::Type type) const;
  // One hardware vector's worth of lanes. Without mask registers, a mask fills each 32-bit lane with its bit: LLVM
  // would pack and unpack a vector of i1 wherever it crosses a branch.
  Type vector_type(ir::Type type) const;
  static Type like(Value shape, Type element);  // As many elements as `shape` has.
  static Type element_type(Value value);
  static uint32_t length(Value value);  // Zero for a scalar.

  Value i32(uint32_t value) const { return LLVMConstInt(integer_type(32), value, 0); }
  Value i64(uint64_t value) const { return LLVMConstInt(integer_type(64), value, 0); }
  Value integer_like(Value shape, uint64_t value);
  Value real_like(Value shape, double value);
  static Value zero_like(Value shape) { return LLVMConstNull(LLVMTypeOf(shape)); }
  Value ramp(uint32_t first, uint32_t step) const;  // A vector of i32.
  Value constant_bytes(std::span<const uint8_t> bytes);

  // ---- Arithmetic ----

  Value binary(LLVMOpcode op, Value a, Value b) { return LLVMBuildBinOp(builder_, op, a, b, ""); }
  Value binary(LLVMOpcode op, Value a, uint64_t b) { return binary(op, a, integer_like(a, b)); }
  Value invert(Value a) { return LLVMBuildNot(builder_, a, ""); }
  Value negate_real(Value a) { return LLVMBuildFNeg(builder_, a, ""); }
  Value compare(LLVMIntPredicate is, Value a, Value b) { return LLVMBuildICmp(builder_, is, a, b, ""); }
  Value compare(LLVMRealPredicate is, Value a, Value b) { return LLVMBuildFCmp(builder_, is, a, b, ""); }
  Value is_not_zero(Value a) { return compare(LLVMIntNE, a, zero_like(a)); }
  Value choose(Value condition, Value a, Value b) { return LLVMBuildSelect(builder_, condition, a, b, ""); }
  Value cast(LLVMOpcode op, Value a, Type element) { return LLVMBuildCast(builder_, op, a, like(a, element), ""); }
  Value bit_cast(Value a, Type type) { return LLVMBuildBitCast(builder_, a, type, ""); }
  // `name` lacks the "llvm." and the type suffixes, which come from `overloads`.
  Value intrinsic(std::string_view name, std::initializer_list<Type> overloads, std::initializer_list<Value> operands);
  Value same_type_intrinsic(std::string_view name, std::initializer_list<Value> operands);
  Value opaque(Value value);  // The same value, which LLVM cannot fold into its users.

  // ---- Vectors. An index counts through `a` and then `b`. ----

  Value splat(Value scalar, uint32_t count);
  Value extract(Value vector, uint32_t index) { return LLVMBuildExtractElement(builder_, vector, i32(index), ""); }
  Value gather(std::span<const Value> scalars);
  Value shuffle(Value a, Value b, uint32_t count, FunctionRef<uint32_t(uint32_t)> index);
  Value shuffle_quads(Value a, Value b, std::array<uint32_t, 4> index);  // The same shuffle in each four elements.
  Value broadcast_in_quads(Value a, uint32_t lane) { return shuffle_quads(a, a, {lane, lane, lane, lane}); }
  Value slice(Value vector, uint32_t first, uint32_t count);
  Value join(std::span<const Value> vectors);  // A power of two of them, end to end.

  // ---- Masks, and LLVM's conditions of type i1 ----

  Value to_mask(Value condition);
  Value to_condition(Value mask);
  Value select(Value mask, Value a, Value b);
  Value bits(std::span<const Value> masks);  // An i64 with one bit for each lane.
  Value lowest_bit(Value bits);              // The index of the lowest set bit, of which there must be one.
  Value any(std::span<const Value> masks);

  // ---- Memory, at any alignment ----

  Value local(Type type);
  Value read(Value local) { return LLVMBuildLoad2(builder_, LLVMGetAllocatedType(local), local, ""); }
  void write(Value local, Value value) { LLVMBuildStore(builder_, value, local); }
  // Of a local that is an array.
  Value read_element(Value local, Value index);
  void write_element(Value local, Value index, Value value);
  Value offset(Value pointer, Value bytes);  // The count is signed, and of any width.
  Value offset(Value pointer, int64_t bytes) { return bytes == 0 ? pointer : offset(pointer, i64(bytes)); }
  Value load(Type type, Value pointer, Load kind = Load::plain);
  void store(Value pointer, Value value);
  void store_pinned(Value pointer, Value value);

  // ---- What other threads and the system see. Words are aligned. ----

  Value atomic(LLVMAtomicRMWBinOp op, Value pointer, Value operand);     // Gives what the word held.
  Value compare_exchange(Value pointer, Value expected, Value desired);  // Likewise.
  void fence() { LLVMBuildFence(builder_, LLVMAtomicOrderingSequentiallyConsistent, 0, ""); }
  Value thread_nanoseconds();  // Of CPU time.

  // ---- Control ----

  Block new_block() { return LLVMAppendBasicBlockInContext(context_, function_, ""); }
  void move_to(Block block);
  // A jump ends its block. What is written next is unreachable until move_to().
  void jump(Block block);
  void fall_into(Block block);
  void branch(Value condition, Block if_true, Block if_false, Odds odds = Odds::unknown);
  void leave_unless(Value condition, Block destination);
  void if_else(Value condition, Odds odds, FunctionRef<void()> then_arm, FunctionRef<void()> else_arm);
  void if_then(Value condition, FunctionRef<void()> then_arm) {
    if_else(condition, Odds::unknown, then_arm, [] {});
  }
  void repeat(uint64_t times, FunctionRef<void(Value index)> body);    // At least once.
  void for_each_bit(Value bits, FunctionRef<void(Value index)> body);  // Lowest first.
  // A loop over the batches of a group, of which there is at least one. See stage_buffers.h.
  void stage(Value batch_count, FunctionRef<void(Value batch)> body);
  void finish();

 private:
  Target target_;
  LLVMModuleRef module_;
  LLVMContextRef context_;
  LLVMBuilderRef builder_;
  LLVMBuilderRef locals_builder_;
  Value function_;
  Block first_block_;
};

}  // namespace tessera::jit
