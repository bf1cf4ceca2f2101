#include "jit/atomics.h"

#include <algorithm>

#include "ir/semantics.h"
#include "jit/arithmetic.h"

namespace tessera::jit {

using ir::AtomicOp;
using ir::Op;

namespace {

enum Operand : uint32_t {
  base_operand,
  offset_operand,
  mask_operand,
  value_operand,
  comparator_operand,
  operand_count
};

}  // namespace

void Atomics::write(ir::ValueId id) {
  const Values lanes = batch_.both(batch_.active(), batch_.parts(function_.operand(id, mask_operand)));
  const bool can_combine =
      batch_.is_uniform(function_.operand(id, offset_operand)) && ir::arithmetic_of(op_of(id)) != Op::nop;
  batch_.define(id, {.parts = can_combine ? apply_once_for_all(id, lanes) : apply_lane_by_lane(id, lanes)});
}

bool Atomics::is_used(ir::ValueId id) const {
  return std::ranges::find(function_.operand_pool, id) != function_.operand_pool.end();
}

// The new word, as ir::evaluate() has it.
Value Atomics::combine(AtomicOp op, Value old, Value operand, Value comparator) {
  Writer& w = writer_;
  if (op == AtomicOp::exchange) return operand;
  if (op == AtomicOp::compare_exchange) return w.choose(w.compare(LLVMIntEQ, old, comparator), operand, old);
  if (ir::arithmetic_of(op) == Op::nop) return combine_floats(op, old, operand, comparator);
  return write_integer_arithmetic(w, {.op = ir::arithmetic_of(op), .type = ir::Type::i32}, old, operand);
}

Value Atomics::combine_floats(AtomicOp op, Value old, Value operand, Value comparator) {
  Writer& w = writer_;
  const auto real = [&](Value word) { return w.bit_cast(word, w.scalar_type(ir::Type::f32)); };
  const auto is_nan = [&](Value word) { return w.compare(LLVMRealUNO, real(word), real(word)); };
  if (op == AtomicOp::float_compare_exchange) {
    return w.choose(w.compare(LLVMRealOEQ, real(old), real(comparator)), operand, old);
  }
  if (op == AtomicOp::fadd) {
    constexpr uint32_t quiet_nan = 0x7fc00000;
    const Value sum = w.bit_cast(w.binary(LLVMFAdd, real(old), w.opaque(real(operand))), w.integer_type(32));
    return w.choose(is_nan(sum), w.i32(quiet_nan), sum);
  }
  const Value is_better = w.compare(op == AtomicOp::fmin ? LLVMRealOLT : LLVMRealOGT, real(operand), real(old));
  const auto quiet_bit_is = [&](LLVMIntPredicate against_zero, Value word) {
    return w.compare(against_zero, w.binary(LLVMAnd, word, w.i32(0x400000)), w.i32(0));
  };
  const Value replaces_number = w.choose(is_nan(operand), quiet_bit_is(LLVMIntEQ, operand), is_better);
  return w.choose(w.choose(is_nan(old), quiet_bit_is(LLVMIntNE, old), replaces_number), operand, old);
}

Value Atomics::apply(ir::ValueId id, Value offset, Value operand, Value comparator) {
  Writer& w = writer_;
  const AtomicOp op = op_of(id);
  const Value address = w.offset(batch_.scalar(function_.operand(id, base_operand)), offset);
  if (function_[id].has(ir::Flags::unshared)) {
    const Value old = w.load(w.integer_type(32), address);
    w.store(address, combine(op, old, operand, comparator));
    return old;
  }
  if (op == AtomicOp::add) return w.atomic(LLVMAtomicRMWBinOpAdd, address, operand);
  if (op == AtomicOp::exchange) return w.atomic(LLVMAtomicRMWBinOpXchg, address, operand);
  return apply_until_unchallenged(op, address, operand, comparator);
}

// A word that would not change is only read. That is the usual case for a minimum, and keeps the cache line shared.
Value Atomics::apply_until_unchallenged(AtomicOp op, Value address, Value operand, Value comparator) {
  Writer& w = writer_;
  const Block top = w.new_block();
  const Block done = w.new_block();
  w.fall_into(top);
  const Value old = w.load(w.integer_type(32), address, Load::pinned);
  const Value fresh = combine(op, old, operand, comparator);
  w.leave_unless(w.compare(LLVMIntNE, fresh, old), done);
  w.branch(w.compare(LLVMIntEQ, w.compare_exchange(address, old, fresh), old), done, top, Odds::likely);
  w.move_to(done);
  return old;
}

// The lanes share one address, as for a counter. A scan gives each the operands of those before it.
Values Atomics::apply_once_for_all(ir::ValueId id, const Values& lanes) {
  Writer& w = writer_;
  const AtomicOp op = op_of(id);
  const uint32_t width = w.target().width;
  const Value identity = w.splat(w.i32(ir::identity_of(op)), width);
  const auto shifted = [&](Value vector, uint32_t distance) {
    return w.shuffle(identity, vector, width, [&](uint32_t lane) { return width + lane - distance; });
  };
  Value total = w.i32(ir::identity_of(op));
  const Values earlier = make_values(lanes.size(), [&](uint32_t part) {
    Value scan = w.select(lanes[part], batch_.part(function_.operand(id, value_operand), part), identity);
    for (uint32_t distance = 1; distance < width; distance *= 2) scan = combine(op, scan, shifted(scan, distance));
    const Value before = combine(op, shifted(scan, 1), w.splat(total, width));
    total = combine(op, total, w.extract(scan, width - 1));
    return before;
  });
  const Value old = w.local(w.integer_type(32));
  w.write(old, w.i32(0));
  w.if_then(w.any(lanes),
            [&] { w.write(old, apply(id, batch_.scalar(function_.operand(id, offset_operand)), total, nullptr)); });
  return make_values(lanes.size(), [&](uint32_t part) {
    return w.select(lanes[part], combine(op, earlier[part], w.splat(w.read(old), width)), Writer::zero_like(identity));
  });
}

Values Atomics::apply_lane_by_lane(ir::ValueId id, const Values& lanes) {
  Writer& w = writer_;
  constexpr uint32_t word_size = 4;
  std::array<Spilled, operand_count> spilled;
  for (const uint32_t index : {offset_operand, value_operand, comparator_operand}) {
    const ir::ValueId operand = function_.operand(id, index);
    if (!batch_.is_uniform(operand)) spilled[index] = addressing_.spill(batch_.parts(operand), word_size);
  }
  const Value results = is_used(id) ? addressing_.spill(batch_.zeros(ir::Type::i32), word_size).memory : nullptr;
  w.for_each_bit(w.bits(lanes), [&](Value lane) {
    const auto operand = [&](uint32_t index) {
      return spilled[index].memory ? addressing_.lane_of(spilled[index], w.integer_type(32), lane)
                                   : batch_.scalar(function_.operand(id, index));
    };
    const Value offset = operand(offset_operand);
    const Value value = operand(value_operand);
    const Value old = apply(id, offset, value, operand(comparator_operand));
    if (results) w.store_pinned(w.offset(results, w.binary(LLVMMul, lane, word_size)), old);
  });
  return results ? addressing_.load_parts(results, ir::Type::i32, Load::pinned) : Values{};
}

}  // namespace tessera::jit
