#include "shader/builtins/bits.h"

namespace tessera::shader::builtins {
namespace {

using ir::Float;
using ir::Int;
using ir::UInt;
using ir::Value;

float largest_unorm(uint32_t width) { return static_cast<float>((1U << width) - 1); }
float largest_snorm(uint32_t width) { return largest_unorm(width - 1); }

Values pack(const Call& call, UInt (*encode)(Float, uint32_t width)) {
  const uint32_t width = 32 / call.arguments[0].type.rows;
  UInt word = 0;
  for (uint32_t i = 0; i * width < 32; ++i) word |= encode(call.at<Float>(0, i), width) << (i * width);
  return {word};
}

// `decode` gets the field in the high bits of a word.
Values unpack(const Call& call, Float (*decode)(UInt, uint32_t width)) {
  const uint32_t width = 32 / call.result.rows;
  return call.map([&](uint32_t i) { return decode(call.at<UInt>(0, 0) << (32 - (i + 1) * width), width); });
}

template <class First, class Second>
Values two_results(const Call& call, const First& first, const Second& second) {
  const uint32_t count = call.arguments[0].type.rows;
  Values results(2 * count);
  for (uint32_t i = 0; i < count; ++i) {
    results[i] = first(call.at(0, i), call.at(1, i));
    results[count + i] = second(call.at(0, i), call.at(1, i));
  }
  return results;
}

}  // namespace

Values reinterpret(const Call& call) {
  const Components from = call.arguments[0].components;
  const ir::Type type = lane_type(call.result.scalar);
  return call.map([&](uint32_t i) -> Value {
    if (from.size() == call.result.rows) return emit(ir::Op::bitcast, type, {from[i]});
    if (from.size() < call.result.rows) return emit(ir::Op::bitcast, type, {to_word(from[i / 2], /*high=*/i % 2 == 1)});
    return from_words(call.result.scalar, to_word(from[2 * i]), to_word(from[2 * i + 1]));
  });
}

Values pack_unorm(const Call& call) {
  return pack(call, [](Float x, uint32_t width) {
    return UInt(round_to_int_in_range(ir::clamp(x, 0, 1) * largest_unorm(width)));
  });
}

Values pack_snorm(const Call& call) {
  return pack(call, [](Float x, uint32_t width) {
    return UInt(round_to_int_in_range(ir::clamp(x, -1, 1) * largest_snorm(width))) & ((1U << width) - 1);
  });
}

Values pack_half(const Call& call) {
  return pack(call, [](Float x, uint32_t) { return float_to_half(x); });
}

Values unpack_unorm(const Call& call) {
  return unpack(call,
                [](UInt high, uint32_t width) { return to_float(Int(high >> (32 - width))) / largest_unorm(width); });
}

Values unpack_snorm(const Call& call) {
  return unpack(call, [](UInt high, uint32_t width) {
    return ir::max(to_float(Int(high) >> (32 - width)) / largest_snorm(width), -1);
  });
}

Values unpack_half(const Call& call) {
  return unpack(call, [](UInt high, uint32_t) { return half_to_float(high >> 16); });
}

Values add_with_carry(const Call& call) {
  return two_results(
      call, [](Number a, Number b) { return a + b; },
      [](Number a, Number b) { return select(less(a + b, a), a.like(1), 0); });
}

Values subtract_with_borrow(const Call& call) {
  return two_results(
      call, [](Number a, Number b) { return a - b; },
      [](Number a, Number b) { return select(less(a, b), a.like(1), 0); });
}

Values multiply_high_low(const Call& call) {
  return two_results(
      call, [](Number a, Number b) { return Number::apply(ir::Op::nop, ir::Op::smul_high, ir::Op::umul_high, a, b); },
      [](Number a, Number b) { return a * b; });
}

// In both of these, a shift counts modulo the width: by -n is by the width less n, and an empty field needs a test.
Number extract_bits(Number value, Number offset, Number count) {
  const Number at_top = value << -(offset.converted_like(count) + count);
  return select(equal(count, 0), 0, at_top >> -count);
}

Number insert_bits(Number base, Number field, Number offset, Number count) {
  const Number ones = select(equal(count, 0), 0, base.like(-1).unsigned_bits() >> -count);
  const Number mask = ones << offset;
  return base ^ ((base ^ (field << offset)) & mask);
}

UInt reverse_bits(UInt value) {
  constexpr std::pair<uint32_t, uint32_t> swaps[] = {{4, 0x0f0f0f0f}, {2, 0x33333333}, {1, 0x55555555}};
  value = shuffle_bytes(value, value, {3, 2, 1, 0});
  for (const auto& [distance, low] : swaps) value = (value >> distance & low) | (value & low) << distance;
  return value;
}

Int lowest_bit(UInt value) { return ir::select(value == 0, -1, trailing_zeros(value)); }

Int highest_bit(Number value) { return 31 - leading_zeros(UInt(value.is_signed() ? value ^ (value >> 31) : value)); }

}  // namespace tessera::shader::builtins
