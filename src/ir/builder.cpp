#include "ir/builder.h"

#include <fmt/core.h>

#include <utility>

#include "base/check.h"
#include "ir/emitter.h"
#include "ir/passes.h"
#include "ir/semantics.h"

namespace tessera::ir {
namespace {

thread_local Emitter* thread_emitter = nullptr;

static_assert(static_cast<uint8_t>(Access::constant) == Flags::constant &&
              static_cast<uint8_t>(Access::all_lanes) == Flags::all_lanes &&
              static_cast<uint8_t>(Access::invariant) == (Flags::constant | Flags::all_lanes | Flags::anywhere) &&
              static_cast<uint8_t>(Access::clustered) == (Flags::all_lanes | Flags::clustered));

// A mistake in code that builds IR stops here, while the culprit is still on the stack.
void check_use(Op op, const char* fault) {
  if (!fault) return;
  if (thread_emitter->throws_on_misuse()) throw Misuse{fault};
  report_broken_invariant(fmt::format("{}: {}", info(op).name, fault).c_str(), __FILE__, __LINE__);
}

Value emit_access(Op op, Type type, std::initializer_list<Value> operands, uint32_t size, Access access) {
  return emit(op, type, operands, Instruction::memory_immediate(0, size), static_cast<uint8_t>(access));
}

void store_words(Op op, Pointer base, Int offset, Mask mask, std::span<const UInt> words, uint32_t size,
                 Access access) {
  TESSERA_CHECK(words.size() <= 4);
  std::array<Value, 7> operands{base, offset, mask};
  std::ranges::copy(words, operands.begin() + 3);
  const uint8_t flags = static_cast<uint8_t>(access) & Flags::all_lanes;
  emit_checked({.op = op, .flags = flags, .immediate = Instruction::memory_immediate(0, size)},
               std::span(operands.data(), 3 + words.size()));
}

Access access_for(Extent extent) { return extent == Extent::padded ? Access::all_lanes : Access::plain; }

Value resize_integer(Value value, bool is_signed, Type to) {
  if (value.type() == to) return value;
  const bool widens = bit_width(to) > bit_width(value.type());
  return emit(!widens ? Op::narrow : is_signed ? Op::sign_extend : Op::zero_extend, to, {value});
}

// Processors flush the doubles that round up to the least normal float to zero, and disagree about which those are.
Value kept_normal(Double value) {
  constexpr double least_normal = 0x1p-126;
  const Mask rounds_up = (abs(value) >= least_normal - 0x1p-150) & (abs(value) < least_normal);
  return select(rounds_up, select(value < 0.0, Double(-least_normal), least_normal), value);
}

Mask emit_any(Mask mask, uint8_t flags) {
  return Mask(emit(Op::any, Type::mask, {current_emitter().counts_whole_quads() ? quad_any(mask) : mask}, 0, flags));
}

}  // namespace

Emitter& current_emitter() {
  TESSERA_CHECK(thread_emitter != nullptr);
  return *thread_emitter;
}

Value emit_checked(const Instruction& instruction, std::span<const Value> operands) {
  Emitter& emitter = current_emitter();
  TESSERA_CHECK(operands.size() <= max_operands);
  OperandList ids;
  for (const Value operand : operands) {
    ids.push_back(operand.id());
    if (!emitter.is_visible(operand.id())) check_use(instruction.op, "an operand is unset, or its construct has ended");
  }
  check_use(instruction.op, find_type_fault(emitter.function(), instruction, ids));
  return Value::from_id(emitter.emit(instruction, ids));
}

Words words_of(Value tuple, uint32_t count) {
  Words words;
  for (uint32_t index = 0; index < words.size(); ++index) {
    words[index] = index < count ? UInt(emit(Op::result, Type::i32, {tuple}, index)) : UInt(0);
  }
  return words;
}

Builder::Builder() : emitter_(new Emitter), outer_(std::exchange(thread_emitter, emitter_)) {}

Builder::~Builder() {
  thread_emitter = outer_;
  delete emitter_;
}

uint32_t Builder::size() const { return emitter_->function().size(); }

Function Builder::finish() { return emitter_->finish(); }

void Builder::throw_on_misuse() { emitter_->set_throws_on_misuse(); }

Type Value::type() const {
  const Function& function = current_emitter().function();
  TESSERA_CHECK(id_ < function.size());
  return function[id_].type;
}

Value constant(Type type, uint64_t bits) { return Value::from_id(current_emitter().constant(type, bits)); }

std::optional<uint64_t> constant_bits(Value value) {
  return value.has_value() ? current_emitter().constant_bits(value.id()) : std::nullopt;
}

Value emit(Op op, Value a) { return emit(op, a.type(), {a}); }

Value emit(Op op, Value a, Value b) { return emit(op, is_comparison(op) ? Type::mask : a.type(), {a, b}); }

Value emit(Op op, Value a, Value b, Value c) { return emit(op, c.type(), {a, b, c}); }

Value emit(Op op, Type type, std::initializer_list<Value> operands, uint64_t immediate, uint8_t flags) {
  return emit_checked({.op = op, .type = type, .flags = flags, .immediate = immediate}, operands);
}

Value convert(Value value, bool from_signed, Type to, bool to_signed) {
  const Type from = value.type();
  if (from == to) return value;
  if (to == Type::mask) return emit(is_float(from) ? Op::fnot_equal : Op::not_equal, value, constant(from, 0));
  if (from == Type::mask) {
    const Value one = convert(Int(1), /*from_signed=*/true, to, to_signed);
    return emit(Op::select, value, one, constant(to, 0));
  }
  if (is_float(from) && is_float(to))
    return emit(Op::resize_float, to, {to == Type::f32 ? kept_normal(Double(value)) : value});
  if (is_float(from)) {
    const Value whole = emit(to_signed ? Op::float_to_sint : Op::float_to_uint, std::max(to, Type::i32), {value});
    return resize_integer(whole, to_signed, to);
  }
  if (!is_float(to)) return resize_integer(value, from_signed, to);
  const Value whole = resize_integer(value, from_signed, std::max(from, Type::i32));
  return emit(from_signed || from < Type::i32 ? Op::sint_to_float : Op::uint_to_float, to, {whole});
}

Int bits_of_number(Float value) { return Int(emit(Op::bitcast, Type::i32, {value}, 0, Flags::never_nan)); }

UInt shuffle_bytes(UInt a, UInt b, std::array<uint8_t, 4> sources) {
  const uint64_t nibbles = sources[0] | sources[1] << 4 | sources[2] << 8 | sources[3] << 12;
  return UInt(emit(Op::shuffle_bytes, Type::i32, {a, b}, nibbles));
}

Float without_added_zero(Float value) {
  const Function& function = current_emitter().function();
  const Op op = function[value.id()].op;
  if (op != Op::fadd && op != Op::fsub) return value;
  const bool adds_zero = current_emitter().constant_bits(function.operand(value.id(), 1)) == uint64_t{0};
  return adds_zero ? Float(Value::from_id(function.operand(value.id(), 0))) : value;
}

Mask quad_any(Mask mask) {
  const Mask in_row = mask | quad_swizzle(mask, 1, 0, 3, 2);
  const Mask in_top_row = quad_broadcast(in_row, 0);
  return in_top_row | quad_broadcast(in_row, 2);
}

Mask active_lanes() { return Mask(emit(Op::active, Type::mask, {})); }
Mask any(Mask mask) { return emit_any(mask, 0); }
Mask any_or_inactive(Mask mask) { return emit_any(mask, Flags::all_lanes); }
Mask all(Mask mask) { return !any(!mask); }

Pointer arguments() { return Pointer(emit(Op::arguments, Type::pointer, {})); }
Int item_index() { return Int(emit(Op::item_index, Type::i32, {})); }

Pointer constant_table(const void* bytes, uint32_t size) {
  const uint32_t offset = current_emitter().add_data({static_cast<const uint8_t*>(bytes), size});
  return Pointer(emit(Op::data, Type::pointer, {}, offset));
}

Value load(Type type, Pointer base, Int offset, Access access) {
  return emit_access(Op::load, type, {base, offset}, byte_size(type), access);
}

void store(Pointer base, Int offset, Value value, Mask mask) {
  emit_access(Op::store, Type::none, {base, offset, mask, value}, byte_size(value.type()), Access::plain);
}

Value load_item(Type type, Pointer array, Extent extent) {
  return emit_access(Op::load_item, type, {array}, byte_size(type), access_for(extent));
}

void store_item(Pointer array, Value value, Extent extent) {
  emit_access(Op::store_item, Type::none, {array, value}, byte_size(value.type()), access_for(extent));
}

Value load_quad_item(Type type, Pointer array) {
  return emit_access(Op::load_quad_item, type, {array}, byte_size(type), Access::constant_all_lanes);
}

Words load_record(Pointer base, Int offset, uint32_t word_count, Access access) {
  if (word_count == 1) return {load<UInt>(base, offset, access), 0, 0, 0};
  return words_of(emit_access(Op::load_record, Type::none, {base, offset}, 4 * word_count, access), word_count);
}

void store_record(Pointer base, Int offset, std::span<const UInt> words, Mask mask) {
  store_words(Op::store_record, base, offset, mask, words, 4 * words.size(), Access::plain);
}

Words load_quad(Pointer base, Int offset, uint32_t element_size, Access access) {
  return words_of(emit_access(Op::load_quad, Type::none, {base, offset}, element_size, access), (element_size + 3) / 4);
}

void store_quad(Pointer base, Int offset, uint32_t element_size, const Words& words, Mask mask, Access access) {
  store_words(Op::store_quad, base, offset, mask, {words.data(), (element_size + 3) / 4}, element_size, access);
}

UInt atomic(Pointer base, Int offset, const Atomic& operation, Mask mask, Sharing sharing) {
  const UInt comparator = operation.comparator.has_value() ? operation.comparator : UInt(0);
  return UInt(emit(Op::atomic, Type::i32, {base, offset, mask, operation.value, comparator},
                   static_cast<uint64_t>(operation.op), sharing == Sharing::this_thread ? Flags::unshared : 0));
}

void memory_barrier() { emit(Op::fence, Type::none, {}); }
void barrier() { emit(Op::barrier, Type::none, {}); }
void may_stop(Mask condition) { emit(Op::may_stop, Type::none, {condition}); }
Mask is_overdue(Pointer time_limit) { return Mask(emit(Op::is_overdue, Type::mask, {time_limit})); }

void begin_if(Mask condition) { emit(Op::begin_if, Type::none, {condition}); }
void begin_else() { emit(Op::begin_else, Type::none, {}); }
void end_if() { emit(Op::end, Type::none, {}); }
Label begin_block() { return {emit(Op::begin_block, Type::none, {})}; }
void end_block() { emit(Op::end, Type::none, {}); }
Label begin_loop() { return {emit(Op::begin_loop, Type::none, {})}; }
void end_loop() { emit(Op::end, Type::none, {}); }
void leave(Label label, Mask condition) { emit(Op::exit, Type::none, {label.begin, condition}); }

void if_then(Mask condition, FunctionRef<void()> then_arm) {
  begin_if(condition);
  then_arm();
  end_if();
}

void if_else(Mask condition, FunctionRef<void()> then_arm, FunctionRef<void()> else_arm) {
  begin_if(condition);
  then_arm();
  begin_else();
  else_arm();
  end_if();
}

void block(FunctionRef<void(Label)> body) {
  body(begin_block());
  end_block();
}

void loop(FunctionRef<void(Label)> body) {
  body(begin_loop());
  end_loop();
}

void for_range(Int first, Int end, FunctionRef<void(Int index)> body) {
  const Variable<Int> counter(first);
  loop([&](Label done) {
    const Int index = counter.get();
    leave(done, index >= end);
    body(index);
    counter.set(index + 1);
  });
}

}  // namespace tessera::ir
