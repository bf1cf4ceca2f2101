#pragma once

// Typed values whose operators emit IR into the calling thread's current Builder. op.h defines each operation exactly.
//
//   Builder builder;
//   const Pointer values = load<Pointer>(arguments(), offsetof(Arguments, values), Access::invariant);
//   store_item(values, max(load_item<Float>(values) * 2.0f, 0.0f));
//   Function kernel = builder.finish();
//   optimise(kernel);
//
// C++ does not fix the order in which it evaluates arguments, so give stores and writes statements of their own.

#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <type_traits>

#include "base/function_ref.h"
#include "ir/op.h"

namespace tessera::ir {

class Function;
class Emitter;

// An operand of the wrong type, or one that is used outside its construct.
struct Misuse {
  const char* cause;
};

// Becomes the thread's current builder for as long as it lives. Builders nest.
class Builder {
 public:
  Builder();
  ~Builder();
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  uint32_t size() const;  // Instructions so far, for callers that keep to a budget.
  Function finish();      // Needs ir/function.h. Nothing may be emitted afterwards.
  // A Misuse is normally a broken invariant. For code whose types come from an application, this throws it instead.
  void throw_on_misuse();

 private:
  Emitter* emitter_;
  Emitter* outer_;
};

// ---- Untyped values ----

// A value of the current builder. Unless it is a constant, it may be used only inside the construct that made it.
class Value {
 public:
  Value() = default;
  static Value from_id(uint32_t id) { return Value(id); }

  bool has_value() const { return id_ != ~0U; }
  uint32_t id() const { return id_; }
  Type type() const;
  bool is(Value other) const { return id_ == other.id_; }  // Equal expressions are one value.

 private:
  explicit Value(uint32_t id) : id_(id) {}
  uint32_t id_ = ~0U;
};

Value constant(Type type, uint64_t bits);
// Arithmetic on constants folds as it is emitted. The bits are zero-extended; a mask is 0 or 1.
std::optional<uint64_t> constant_bits(Value value);

// Arithmetic whose result type follows from its operands.
Value emit(Op op, Value a);
Value emit(Op op, Value a, Value b);
Value emit(Op op, Value a, Value b, Value c);
// Any operation. A bitcast to the operand's own type gives the operand.
Value emit(Op op, Type type, std::initializer_list<Value> operands, uint64_t immediate = 0, uint8_t flags = 0);
// Like static_cast, but floats saturate to integers of 32 and 64 bits. Non-zero is a true mask, and true is 1.
Value convert(Value value, bool from_signed, Type to, bool to_signed);

// ---- Typed values ----

template <class T>
constexpr Type type_of = std::is_same_v<T, bool>     ? Type::mask
                         : std::is_same_v<T, float>  ? Type::f32
                         : std::is_same_v<T, double> ? Type::f64
                         : sizeof(T) == 1            ? Type::i8
                         : sizeof(T) == 2            ? Type::i16
                         : sizeof(T) == 4            ? Type::i32
                                                     : Type::i64;

template <class T>
class Typed;
using Mask = Typed<bool>;
using Float = Typed<float>;
using Double = Typed<double>;
using Int = Typed<int32_t>;
using UInt = Typed<uint32_t>;
using Int8 = Typed<int8_t>;
using UInt8 = Typed<uint8_t>;
using Int16 = Typed<int16_t>;
using UInt16 = Typed<uint16_t>;
using Int64 = Typed<int64_t>;
using UInt64 = Typed<uint64_t>;

template <class T>
constexpr Op op_for(Op for_float, Op for_signed, Op for_unsigned) {
  return std::is_floating_point_v<T> ? for_float : std::is_signed_v<T> ? for_signed : for_unsigned;
}

// One T in each lane.
template <class T>
class Typed : public Value {
  static constexpr bool is_real = std::is_floating_point_v<T>;
  static constexpr bool is_mask = std::is_same_v<T, bool>;

 public:
  using Scalar = T;
  static constexpr Type lane_type = type_of<T>;

  Typed() = default;
  // Names the type of an untyped value, or changes an integer's signedness. It converts nothing: see convert<>.
  explicit Typed(Value value) : Value(value) {}
  template <class U>
    requires(std::is_arithmetic_v<U> && is_mask == std::is_same_v<U, bool> && (is_real || std::is_integral_v<U>))
  Typed(U literal) : Value(constant(lane_type, bits_of(static_cast<T>(literal)))) {}

  friend Typed operator+(Typed a, Typed b) { return Typed(emit(is_real ? Op::fadd : Op::add, a, b)); }
  friend Typed operator-(Typed a, Typed b) { return Typed(emit(is_real ? Op::fsub : Op::sub, a, b)); }
  friend Typed operator*(Typed a, Typed b) { return Typed(emit(is_real ? Op::fmul : Op::mul, a, b)); }
  friend Typed operator/(Typed a, Typed b) { return Typed(emit(op_for<T>(Op::fdiv, Op::sdiv, Op::udiv), a, b)); }
  friend Typed operator%(Typed a, Typed b) { return Typed(emit(std::is_signed_v<T> ? Op::srem : Op::urem, a, b)); }
  friend Typed operator&(Typed a, Typed b) { return Typed(emit(Op::bit_and, a, b)); }
  friend Typed operator|(Typed a, Typed b) { return Typed(emit(Op::bit_or, a, b)); }
  friend Typed operator^(Typed a, Typed b) { return Typed(emit(Op::bit_xor, a, b)); }
  friend Typed operator<<(Typed a, Typed b) { return Typed(emit(Op::shl, a, b)); }
  friend Typed operator>>(Typed a, Typed b) { return Typed(emit(std::is_signed_v<T> ? Op::sshr : Op::ushr, a, b)); }
  Typed operator-() const { return is_real ? Typed(emit(Op::fneg, *this)) : Typed(T{}) - *this; }
  Typed operator~() const { return *this ^ Typed(constant(lane_type, ~uint64_t{0})); }
  Typed operator!() const
    requires is_mask
  {
    return ~*this;
  }

  friend Mask operator==(Typed a, Typed b) { return compare(is_real ? Op::fequal : Op::equal, a, b); }
  friend Mask operator!=(Typed a, Typed b) { return compare(is_real ? Op::fnot_equal : Op::not_equal, a, b); }
  friend Mask operator<(Typed a, Typed b) { return compare(op_for<T>(Op::fless, Op::sless, Op::uless), a, b); }
  friend Mask operator<=(Typed a, Typed b) {
    return compare(op_for<T>(Op::fless_equal, Op::sless_equal, Op::uless_equal), a, b);
  }
  friend Mask operator>(Typed a, Typed b) { return b < a; }
  friend Mask operator>=(Typed a, Typed b) { return b <= a; }

  // These rename the C++ object. To change a value inside a construct and see it outside, use a Variable.
  Typed& operator+=(Typed other) { return *this = *this + other; }
  Typed& operator-=(Typed other) { return *this = *this - other; }
  Typed& operator*=(Typed other) { return *this = *this * other; }
  Typed& operator/=(Typed other) { return *this = *this / other; }
  Typed& operator&=(Typed other) { return *this = *this & other; }
  Typed& operator|=(Typed other) { return *this = *this | other; }
  Typed& operator^=(Typed other) { return *this = *this ^ other; }

 private:
  template <class Result = Mask>
  static Result compare(Op op, Value a, Value b) {
    return Result(emit(op, a, b));
  }
  static uint64_t bits_of(T literal) {
    if constexpr (is_real) {
      return std::bit_cast<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>(literal);
    } else {
      return static_cast<uint64_t>(literal);
    }
  }
};

// Always uniform.
class Pointer : public Value {
 public:
  static constexpr Type lane_type = Type::pointer;

  Pointer() = default;
  explicit Pointer(Value value) : Value(value) {}

  // The count of bytes must be uniform.
  Pointer operator+(Int bytes) const { return Pointer(emit(Op::offset_pointer, *this, bytes)); }
};

// The first of the types that is an IR value, so that the other arguments of a function may be C++ literals.
template <class... Types>
struct FirstValue {};
template <class First, class... Rest>
struct FirstValue<First, Rest...>
    : std::conditional_t<std::is_base_of_v<Value, First>, std::type_identity<First>, FirstValue<Rest...>> {};
template <class... Types>
using Common = typename FirstValue<Types...>::type;

// ---- Arithmetic ----

// With a NaN, min and max give b.
template <class A, class B, class V = Common<A, B>>
V min(A a, B b) {
  const V operands[] = {a, b};
  return V(emit(op_for<typename V::Scalar>(Op::fmin, Op::smin, Op::umin), operands[0], operands[1]));
}
template <class A, class B, class V = Common<A, B>>
V max(A a, B b) {
  const V operands[] = {a, b};
  return V(emit(op_for<typename V::Scalar>(Op::fmax, Op::smax, Op::umax), operands[0], operands[1]));
}
// A NaN gives `low`.
template <class T>
Typed<T> clamp(Typed<T> value, std::type_identity_t<Typed<T>> low, std::type_identity_t<Typed<T>> high) {
  return min(max(value, low), high);
}
template <class A, class B, class C, class V = Common<A, B, C>>
V fma(A a, B b, C c) {
  const V operands[] = {a, b, c};
  return V(emit(Op::fma, operands[0], operands[1], operands[2]));
}
// To choose between two literals, give one a type: select(mask, Float(1), 0).
template <class A, class B, class V = Common<A, B>>
V select(Mask mask, A if_set, B if_clear) {
  const V operands[] = {if_set, if_clear};
  return V(emit(Op::select, mask, operands[0], operands[1]));
}

template <class T>
Typed<T> abs(Typed<T> a) {
  return Typed<T>(emit(std::is_floating_point_v<T> ? Op::fabs : Op::sabs, a));
}
template <class T>
Typed<T> sqrt(Typed<T> a) {
  return Typed<T>(emit(Op::sqrt, a));
}
template <class T>
Typed<T> floor(Typed<T> a) {
  return Typed<T>(emit(Op::floor, a));
}
template <class T>
Typed<T> ceil(Typed<T> a) {
  return Typed<T>(emit(Op::ceil, a));
}
template <class T>
Typed<T> trunc(Typed<T> a) {
  return Typed<T>(emit(Op::trunc, a));
}
template <class T>
Typed<T> round_even(Typed<T> a) {
  return Typed<T>(emit(Op::round_even, a));
}

inline Int mul_high(Int a, Int b) { return Int(emit(Op::smul_high, a, b)); }
inline UInt mul_high(UInt a, UInt b) { return UInt(emit(Op::umul_high, a, b)); }
inline Int popcount(UInt a) { return Int(emit(Op::popcount, a)); }
inline Int leading_zeros(UInt a) { return Int(emit(Op::leading_zeros, a)); }
inline Int trailing_zeros(UInt a) { return Int(emit(Op::trailing_zeros, a)); }

// ---- Conversions ----

template <class To, class From>
To convert(Typed<From> value) {
  return To(convert(value, std::is_signed_v<From>, To::lane_type, std::is_signed_v<typename To::Scalar>));
}
// From an Int this is one instruction; from a UInt it is several before AVX-512.
template <class From>
Float to_float(Typed<From> value) {
  return convert<Float>(value);
}
inline Int to_int(Float value) { return convert<Int>(value); }
inline UInt to_uint(Float value) { return convert<UInt>(value); }
// One instruction each. A NaN or a value out of range gives INT32_MIN.
inline Int to_int_in_range(Float value) { return Int(emit(Op::truncate_in_range, Type::i32, {value})); }
inline Int round_to_int_in_range(Float value) { return Int(emit(Op::round_in_range, Type::i32, {value})); }
inline Float half_to_float(UInt low_bits) { return Float(emit(Op::half_to_float, Type::f32, {low_bits})); }
inline UInt float_to_half(Float value) { return UInt(emit(Op::float_to_half, Type::i32, {value})); }

// Between types of one width.
template <class To>
To bit_cast(Value value) {
  return To(emit(Op::bitcast, To::lane_type, {value}));
}
// Like bit_cast<Int>, and two instructions cheaper, for a value that is not a NaN or whose NaN bits do not matter.
Int bits_of_number(Float value);
// x, if the value is x + 0 or x - 0: for arithmetic to which the sign of a zero is all the same.
Float without_added_zero(Float value);

// A 64-bit value of either type, to and from its two words.
inline UInt low_word(Value wide) { return convert<UInt>(bit_cast<UInt64>(wide)); }
inline UInt high_word(Value wide) { return convert<UInt>(bit_cast<UInt64>(wide) >> 32); }
inline UInt64 join_words(UInt low, UInt high) { return convert<UInt64>(low) | convert<UInt64>(high) << 32; }

// ---- Words seen as 16- and 8-bit fields ----

inline UInt add_16x2(UInt a, UInt b) { return UInt(emit(Op::add_16x2, a, b)); }
inline UInt sub_16x2(UInt a, UInt b) { return UInt(emit(Op::sub_16x2, a, b)); }
inline UInt mul_16x2(UInt a, UInt b) { return UInt(emit(Op::mul_16x2, a, b)); }
inline UInt umul_high_16x2(UInt a, UInt b) { return UInt(emit(Op::umul_high_16x2, a, b)); }
inline UInt mul_high_round_16x2(UInt a, UInt b) { return UInt(emit(Op::mul_high_round_16x2, a, b)); }
inline UInt ushr_16x2(UInt a, uint32_t count) { return UInt(emit(Op::ushr_16x2, Type::i32, {a}, count)); }
inline Int dot_16x2(UInt a, UInt b) { return Int(emit(Op::dot_16x2, a, b)); }
inline UInt dot_8x2(UInt unsigned_a, UInt signed_b) { return UInt(emit(Op::dot_8x2, unsigned_a, signed_b)); }
inline UInt add_saturate_8x4(UInt a, UInt b) { return UInt(emit(Op::add_saturate_8x4, a, b)); }
inline UInt sub_saturate_8x4(UInt a, UInt b) { return UInt(emit(Op::sub_saturate_8x4, a, b)); }
// `sources` goes from the lowest byte of the result up: 0-3 are the bytes of a, and 4-7 those of b.
constexpr uint8_t zero_byte = 8;
UInt shuffle_bytes(UInt a, UInt b, std::array<uint8_t, 4> sources);

// ---- Across lanes ----

// Lanes 0 to 3 of a quad are (x, y), (x + 1, y), (x, y + 1) and (x + 1, y + 1).
template <class V>
V quad_swizzle(V value, uint32_t lane0, uint32_t lane1, uint32_t lane2, uint32_t lane3) {
  return V(emit(Op::quad_swizzle, value.type(), {value}, lane0 | lane1 << 2 | lane2 << 4 | lane3 << 6));
}
template <class V>
V quad_broadcast(V value, uint32_t lane) {
  return quad_swizzle(value, lane, lane, lane, lane);
}
Mask quad_any(Mask mask);  // Over all four lanes, active or not.
Mask active_lanes();
// Uniform, over the active lanes. The batch size is the executor's choice, so these may only choose between paths
// that give the same bits.
Mask any(Mask mask);
Mask all(Mask mask);
Mask any_or_inactive(Mask mask);  // Cheaper, since inactive lanes may count too.

// ---- Memory: a uniform pointer plus a signed count of bytes. Callers keep it in bounds. ----

Pointer arguments();
Int item_index();
Pointer constant_table(const void* bytes, uint32_t size);  // Copies the bytes into the function, once.

// What the builder promises about an access. The more it promises, the faster the code.
enum class Access : uint8_t {
  plain = 0,               // Nothing: inactive lanes must not access, which is slow for gathers.
  all_lanes = 2,           // The address is valid in inactive lanes too, those past the count included.
  constant = 1,            // The memory does not change while the kernel runs.
  constant_all_lanes = 3,  // Both. For texels.
  invariant = 7,           // Both, and even if the branches around it are not taken. For arguments and uniforms.
  clustered = 34,  // all_lanes, 32 bytes can be read at each address, and neighbouring lanes tend to read neighbours.
};

Value load(Type type, Pointer base, Int offset, Access access);
template <class V>
V load(Pointer base, Int offset, Access access = Access::plain) {
  return V(load(V::lane_type, base, offset, access));
}
void store(Pointer base, Int offset, Value value, Mask mask = true);  // In lane order.

// Element item_index() of a dense array. A `padded` one has room for a multiple of 64 items, whose excess may be read
// and overwritten; an `exact` one is not touched past the count.
enum class Extent : uint8_t { padded, exact };
Value load_item(Type type, Pointer array, Extent extent);
template <class V>
V load_item(Pointer array, Extent extent = Extent::padded) {
  return V(load_item(V::lane_type, array, extent));
}
void store_item(Pointer array, Value value, Extent extent = Extent::padded);
// Element item_index() / 4 of a constant array with room for a multiple of 16 elements. It is quad-uniform.
Value load_quad_item(Type type, Pointer array);
template <class V>
V load_quad_item(Pointer array) {
  return V(load_quad_item(V::lane_type, array));
}

using Words = std::array<UInt, 4>;  // Those that an operation does not produce are zero.

// One to four consecutive words in each lane.
Words load_record(Pointer base, Int offset, uint32_t word_count, Access access = Access::plain);
void store_record(Pointer base, Int offset, std::span<const UInt> words, Mask mask = true);

// The lanes of a quad access four consecutive elements of 1, 2, 4, 8 or 16 bytes, at a quad-uniform offset. Elements of
// 1 or 2 bytes are the low bits of the first word. The store goes quad by quad, and may rewrite the elements outside
// the mask with what they held; with Access::all_lanes, even in quads that store nothing.
Words load_quad(Pointer base, Int offset, uint32_t element_size, Access access = Access::plain);
void store_quad(Pointer base, Int offset, uint32_t element_size, const Words& words, Mask mask = true,
                Access access = Access::plain);

// The operands of a read-modify-write. Floats are given as their bits.
struct Atomic {
  AtomicOp op = AtomicOp::add;
  UInt value;
  UInt comparator;  // Unset, except for the two kinds of compare_exchange.
};
enum class Sharing : uint8_t { all_threads, this_thread };
// Returns what the word held. The address is a multiple of four.
UInt atomic(Pointer base, Int offset, const Atomic& operation, Mask mask = true,
            Sharing sharing = Sharing::all_threads);
void memory_barrier();
// Waits for all the items of this call of the kernel, so a call must hold whole patches or work groups. Shaders use it
// too. Values and variables outlive it.
void barrier();
// Outside all constructs, in a kernel without barriers. Lets a batch skip the rest if the uniform `condition` is set.
void may_stop(Mask condition);
Mask is_overdue(Pointer time_limit);  // Uniform. For each turn of a loop that may be endless: see time_limit.h.

// ---- Private storage. Like a value, it may be used only inside the construct that declares it. ----

// A handle: copies name the same variable. Variable<Value> is the untyped form.
template <class V = Value>
class Variable {
 public:
  Variable() = default;  // Names no variable.
  explicit Variable(V initial) : variable_(emit(Op::variable, initial.type(), {initial})) {}

  V get() const { return V(emit(Op::read, variable_.type(), {variable_})); }
  void set(V value) const { emit(Op::write, Type::none, {variable_, value}); }

 private:
  Value variable_;
};

// Starts as zeros. An index out of range, taken as unsigned, means the last element. An array whose indices are all
// constant after unrolling becomes variables.
class Array {
 public:
  Array() = default;  // Names no array.
  Array(Type element_type, uint32_t length) : array_(emit(Op::array, element_type, {}, length)) {}

  Value get(Int index) const { return emit(Op::read_element, array_.type(), {array_, index}); }
  void set(Int index, Value value) const { emit(Op::write_element, Type::none, {array_, index, value}); }

 private:
  Value array_;
};

// ---- Control flow ----

// Names a block or a loop to the exits inside it.
struct Label {
  Value begin;
};

void begin_if(Mask condition);
void begin_else();
void end_if();
Label begin_block();
void end_block();
// A loop repeats until every lane has left it. To skip to its next turn, leave a block that wraps its body.
Label begin_loop();
void end_loop();
void leave(Label label, Mask condition = true);  // Resumes after the end of any enclosing block or loop.

void if_then(Mask condition, FunctionRef<void()> then_arm);
void if_else(Mask condition, FunctionRef<void()> then_arm, FunctionRef<void()> else_arm);
void block(FunctionRef<void(Label)> body);
void loop(FunctionRef<void(Label)> body);
void for_range(Int first, Int end, FunctionRef<void(Int index)> body);

}  // namespace tessera::ir
