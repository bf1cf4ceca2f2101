#pragma once

// The arithmetic operations as code for one lane. Constant folding calls it through evaluate(), and the interpreter
// inlines it into loops that the compiler vectorises, so it is free of branches that a select cannot replace.
// Values are zero-extended bits. Call it inside a FloatEnvironment.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "ir/op.h"

namespace tessera::ir {

struct Operation {
  Op op;
  Type type;    // Of the result.
  Type source;  // Of the last operand.
  uint64_t immediate;
};

// Any arithmetic operation. NaN results are canonical.
uint64_t evaluate(const Operation& operation, uint64_t a, uint64_t b, uint64_t c);

// What an atomic leaves in a word that held `old`. For fmin and fmax a signalling NaN comes even before a number.
uint32_t evaluate(AtomicOp op, uint32_t old, uint32_t operand, uint32_t comparator);

// The arithmetic of an atomic that is associative and exact, or nop.
constexpr Op arithmetic_of(AtomicOp op) {
  constexpr Op ops[] = {Op::add, Op::smin, Op::umin, Op::smax, Op::umax, Op::bit_and, Op::bit_or, Op::bit_xor};
  return op <= AtomicOp::bit_xor ? ops[static_cast<size_t>(op)] : Op::nop;
}

// The operand with which such an atomic changes nothing.
constexpr uint32_t identity_of(AtomicOp op) {
  constexpr uint32_t identities[] = {0, 0x7fffffff, ~0U, 0x80000000, 0, ~0U, 0, 0};
  return identities[static_cast<size_t>(op)];
}

constexpr bool is_between(Op op, Op first, Op last) { return op >= first && op <= last; }

constexpr bool is_comparison(Op op) {
  return is_between(op, Op::equal, Op::uless_equal) || is_between(op, Op::fequal, Op::fless_equal);
}

// Whether the result is a float that is flushed, and canonical if a NaN, rather than some operand's bits.
constexpr bool computes_float(Op op) {
  return is_between(op, Op::fadd, Op::round_even) || op == Op::resize_float || op == Op::half_to_float;
}

template <class Bits>
constexpr Bits low_bits(uint32_t width) {
  return ~Bits{0} >> (8 * sizeof(Bits) - width);
}

template <class Bits>
constexpr std::make_signed_t<Bits> to_signed(Bits bits, uint32_t width) {
  const uint32_t excess = 8 * sizeof(Bits) - width;
  return static_cast<std::make_signed_t<Bits>>(bits << excess) >> excess;
}

namespace semantics {

template <class Bits>
using Real = std::conditional_t<sizeof(Bits) == 4, float, double>;

template <class Bits>
[[gnu::always_inline]] inline Bits signed_quotient(Bits a, Bits b, uint32_t width) {
  if (b == 0) return ~Bits{0};
  if (b == low_bits<Bits>(width)) return 0 - a;
  return to_signed(a, width) / to_signed(b, width);
}

// The caller drops the bits above the result's width.
template <class Bits>
[[gnu::always_inline]] inline Bits integer_result(Op op, uint32_t width, Bits a, Bits b) {
  const auto signed_a = to_signed(a, width);
  const auto signed_b = to_signed(b, width);
  switch (op) {
    case Op::add: return a + b;
    case Op::sub: return a - b;
    case Op::mul: return a * b;
    case Op::smul_high: return static_cast<uint64_t>(int64_t{signed_a} * signed_b) >> 32;
    case Op::umul_high: return uint64_t{a} * b >> 32;
    case Op::sdiv: return signed_quotient(a, b, width);
    case Op::udiv: return b == 0 ? ~Bits{0} : a / b;
    case Op::srem: return a - signed_quotient(a, b, width) * b;
    case Op::urem: return b == 0 ? a : a % b;
    case Op::smin: return std::min(signed_a, signed_b);
    case Op::umin: return std::min(a, b);
    case Op::smax: return std::max(signed_a, signed_b);
    case Op::umax: return std::max(a, b);
    case Op::sabs: return signed_a < 0 ? 0 - a : a;
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::shl: return a << (b & (width - 1));
    case Op::sshr: return signed_a >> (b & (width - 1));
    case Op::ushr: return a >> (b & (width - 1));
    case Op::popcount: return std::popcount(a);
    case Op::leading_zeros: return std::countl_zero(static_cast<uint32_t>(a));
    case Op::trailing_zeros: return std::countr_zero(static_cast<uint32_t>(a));
    case Op::equal: return a == b;
    case Op::not_equal: return a != b;
    case Op::sless: return signed_a < signed_b;
    case Op::uless: return a < b;
    case Op::sless_equal: return signed_a <= signed_b;
    default: return a <= b;
  }
}

template <class Bits>
[[gnu::always_inline]] inline Bits flush_denormal(Bits bits) {
  constexpr Bits sign = ~(~Bits{0} >> 1);
  constexpr Bits exponent = std::bit_cast<Bits>(std::numeric_limits<Real<Bits>>::infinity());
  return (bits & exponent) == 0 ? bits & sign : bits;
}

template <class Bits>
[[gnu::always_inline]] inline Bits float_result(Op op, Bits a_bits, Bits b_bits, Bits c_bits) {
  constexpr Bits sign = ~(~Bits{0} >> 1);
  constexpr Bits quiet_nan = std::bit_cast<Bits>(std::numeric_limits<Real<Bits>>::quiet_NaN());
  const auto a = std::bit_cast<Real<Bits>>(a_bits);
  const auto b = std::bit_cast<Real<Bits>>(b_bits);
  switch (op) {
    case Op::fadd: return std::bit_cast<Bits>(a + b);
    case Op::fsub: return std::bit_cast<Bits>(a - b);
    case Op::fmul: return std::bit_cast<Bits>(a * b);
    case Op::fdiv: return std::bit_cast<Bits>(a / b);
    case Op::fma: return std::bit_cast<Bits>(std::fma(a, b, std::bit_cast<Real<Bits>>(c_bits)));
    case Op::fmin: return flush_denormal(a < b ? a_bits : b_bits);
    case Op::fmax: return flush_denormal(a > b ? a_bits : b_bits);
    case Op::sqrt: return std::bit_cast<Bits>(std::sqrt(a));
    case Op::floor: return std::bit_cast<Bits>(std::floor(a));
    case Op::ceil: return std::bit_cast<Bits>(std::ceil(a));
    case Op::trunc: return std::bit_cast<Bits>(std::trunc(a));
    case Op::round_even: return std::bit_cast<Bits>(std::nearbyint(a));
    case Op::fneg: return a_bits ^ sign;
    case Op::fabs: return a_bits & ~sign;
    case Op::canonicalise: return std::isnan(a) ? quiet_nan : a_bits;
    case Op::fequal: return a == b;
    case Op::fnot_equal: return a != b;
    case Op::fless: return a < b;
    default: return a <= b;
  }
}

template <class Integer, class Real>
[[gnu::always_inline]] inline Integer saturate_to(Real value) {
  using Limits = std::numeric_limits<Integer>;
  constexpr Real low = Limits::min();
  constexpr Real past_high = static_cast<Real>(Integer{1} << (Limits::digits - 1)) * 2;
  const auto inside = static_cast<Integer>(value > low && value < past_high ? value : 0);
  return value <= low ? Limits::min() : value >= past_high ? Limits::max() : inside;
}

[[gnu::always_inline]] inline uint32_t truncate_in_range(float value) {
  return static_cast<int32_t>(std::abs(value) < 0x1p31f ? value : -0x1p31f);
}

[[gnu::always_inline]] inline uint32_t half_to_float(uint32_t half) {
  const uint32_t magnitude = half & 0x7fff;
  const uint32_t denormal = std::bit_cast<uint32_t>(static_cast<float>(static_cast<int32_t>(magnitude)) * 0x1p-24f);
  const uint32_t rebiased = (magnitude << 13) + ((magnitude >= 0x7c00 ? 255 - 31 : 127 - 15) << 23);
  return (half & 0x8000) << 16 | (magnitude < 0x400 ? denormal : rebiased);
}

[[gnu::always_inline]] inline uint32_t float_to_half(uint32_t bits) {
  const uint32_t magnitude = bits & 0x7fffffff;
  // Floats from 0.5 up are spaced like denormal halves, so the addition does the rounding.
  const uint32_t denormal = std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + 0.5f) & 0xffff;
  const uint32_t normal = (magnitude - ((127 - 15) << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  const uint32_t finite = magnitude < (127 - 14) << 23 ? denormal : std::min(normal, 0x7c00U);
  return (bits >> 16 & 0x8000) | (magnitude > 0x7f800000 ? 0x7e00 | (magnitude >> 13 & 0x3ff) : finite);
}

// From and To hold the operand and the result: uint64_t for a 64-bit type, and uint32_t for the rest.
template <class To, class From>
[[gnu::always_inline]] inline To conversion_result(Op op, uint32_t source_width, From a) {
  const auto real = std::bit_cast<Real<From>>(a);
  switch (op) {
    case Op::sign_extend: return to_signed(a, source_width);
    case Op::sint_to_float: return std::bit_cast<To>(static_cast<Real<To>>(to_signed(a, 8 * sizeof(a))));
    case Op::uint_to_float: return std::bit_cast<To>(static_cast<Real<To>>(a));
    case Op::float_to_sint: return saturate_to<std::make_signed_t<To>>(real);
    case Op::float_to_uint: return saturate_to<To>(real);
    case Op::truncate_in_range: return truncate_in_range(real);
    case Op::round_in_range: return truncate_in_range(std::nearbyint(real));
    case Op::resize_float: return std::bit_cast<To>(static_cast<Real<To>>(real));
    case Op::half_to_float: return half_to_float(a);
    case Op::float_to_half: return float_to_half(a);
    default: return a;
  }
}

[[gnu::always_inline]] inline uint32_t half_word_result(Op op, uint32_t a, uint32_t b, uint32_t immediate) {
  switch (op) {
    case Op::add_16x2: return a + b;
    case Op::sub_16x2: return a - b;
    case Op::mul_16x2: return a * b;
    case Op::umul_high_16x2: return a * b >> 16;
    case Op::mul_high_round_16x2: return (to_signed(a, 16) * to_signed(b, 16) + 0x4000) >> 15;
    case Op::ushr_16x2: return a >> (immediate & 15);
    case Op::dot_8x2: {
      const int32_t low = static_cast<int32_t>(a & 0xff) * to_signed(b, 8);
      return std::clamp(low + static_cast<int32_t>(a >> 8) * to_signed(b >> 8, 8), -0x8000, 0x7fff);
    }
    case Op::add_saturate_8x4:
      return std::min((a & 0xff) + (b & 0xff), 0xffU) | std::min((a & 0xff00) + (b & 0xff00), 0xff00U);
    default: return (std::max(a & 0xff, b & 0xff) | std::max(a & 0xff00, b & 0xff00)) - b;
  }
}

[[gnu::always_inline]] inline uint32_t chosen_byte(uint32_t a, uint32_t b, uint32_t choice) {
  return (choice & 8) != 0 ? 0 : ((choice & 4) != 0 ? b : a) >> 8 * (choice & 3) & 0xff;
}

[[gnu::always_inline]] inline uint32_t packed_result(Op op, uint32_t a, uint32_t b, uint32_t immediate) {
  if (op == Op::shuffle_bytes) {
    return chosen_byte(a, b, immediate) | chosen_byte(a, b, immediate >> 4) << 8 |
           chosen_byte(a, b, immediate >> 8) << 16 | chosen_byte(a, b, immediate >> 12) << 24;
  }
  if (op == Op::dot_16x2) {
    return static_cast<uint32_t>(to_signed(a, 16) * to_signed(b, 16)) + to_signed(a >> 16, 16) * to_signed(b >> 16, 16);
  }
  const uint32_t low = half_word_result(op, a & 0xffff, b & 0xffff, immediate);
  return (low & 0xffff) | half_word_result(op, a >> 16, b >> 16, immediate) << 16;
}

// May give any NaN, and bits above the result's width.
template <class To, class From>
[[gnu::always_inline]] inline To result(Op op, uint32_t source_width, From a, From b, From c, uint32_t immediate) {
  if (is_between(op, Op::add, Op::uless_equal)) return integer_result(op, source_width, a, b);
  if (is_between(op, Op::fadd, Op::fless_equal)) return float_result(op, a, b, c);
  if (op == Op::select) return a != 0 ? b : c;
  if (is_between(op, Op::bitcast, Op::float_to_half)) return conversion_result<To>(op, source_width, a);
  return packed_result(op, a, b, immediate);
}

}  // namespace semantics
}  // namespace tessera::ir
