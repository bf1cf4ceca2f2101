#include <cmath>
#include <limits>
#include <string>

#include "jit/arithmetic.h"

namespace tessera::jit {
namespace {

using ir::Op;

constexpr uint32_t x86_current_rounding = 4;

bool is_double(Value real) { return LLVMGetTypeKind(Writer::element_type(real)) == LLVMDoubleTypeKind; }
Value bits_of(Writer& w, Value real) { return w.cast(LLVMBitCast, real, w.integer_type(is_double(real) ? 64 : 32)); }
Value absolute(Writer& w, Value a) { return w.same_type_intrinsic("fabs", {a}); }

// x86's minimum and maximum are the IR's. `name` is "min" or "max".
Value x86_extremum(Writer& w, const std::string& name, Value a, Value b) {
  const uint32_t width = w.target().width;
  const auto one_register = [&](Value x, Value y) {
    const std::string op = name + (is_double(a) ? ".pd" : ".ps");
    if (width == 16) return w.intrinsic("x86.avx512." + op + ".512", {}, {x, y, w.i32(x86_current_rounding)});
    if (width == 8) return w.intrinsic("x86.avx." + op + ".256", {}, {x, y});
    return w.intrinsic((is_double(a) ? "x86.sse2." : "x86.sse.") + op, {}, {x, y});
  };
  if (!is_double(a)) return one_register(a, b);
  const uint32_t half = width / 2;
  return w.join(
      make_values(2, [&](uint32_t i) { return one_register(w.slice(a, i * half, half), w.slice(b, i * half, half)); }));
}

Value extremum(Writer& w, Op op, Value a, Value b) {
  const bool is_minimum = op == Op::fmin;
  if (w.target().is_x86) return x86_extremum(w, is_minimum ? "min" : "max", a, b);
  const Value chosen = w.choose(w.compare(is_minimum ? LLVMRealOLT : LLVMRealOGT, a, b), a, b);
  return w.binary(LLVMFMul, chosen, w.opaque(w.real_like(a, 1)));  // Flushes a denormal.
}

// The product of two floats is exact in a double. Their sum is rounded to odd, which makes the second rounding, to
// a float, the same as a single one (Boldo and Melquiond, 2008).
Value emulate_fma(Writer& w, Value a, Value b, Value c) {
  const auto widen = [&](Value x) { return w.opaque(w.cast(LLVMFPExt, x, w.scalar_type(ir::Type::f64))); };
  const auto minus = [&](Value x, Value y) { return w.binary(LLVMFSub, x, y); };
  const Value product = w.binary(LLVMFMul, widen(a), widen(b));
  const Value addend = widen(c);
  const Value sum = w.binary(LLVMFAdd, product, addend);
  const Value addend_in_sum = minus(sum, product);
  const Value error = w.binary(LLVMFAdd, minus(product, minus(sum, addend_in_sum)), minus(addend, addend_in_sum));

  const Value is_inexact = w.compare(LLVMRealONE, error, Writer::zero_like(error));
  const Value inexact = w.cast(LLVMZExt, is_inexact, w.integer_type(64));
  const Value signs_differ = w.binary(LLVMLShr, w.binary(LLVMXor, bits_of(w, sum), bits_of(w, error)), 63);
  const Value truncated = w.binary(LLVMSub, bits_of(w, sum), w.binary(LLVMAnd, signs_differ, inexact));
  const Value odd = w.bit_cast(w.binary(LLVMOr, truncated, inexact), LLVMTypeOf(sum));
  return w.cast(LLVMFPTrunc, odd, Writer::element_type(a));
}

// Adding the smallest number whose last bit is worth 1 rounds to nearest even. The other directions correct that.
Value emulate_rounding(Writer& w, Op op, Value a) {
  const Value whole = w.real_like(a, is_double(a) ? 0x1p52 : 0x1p23);
  const Value size = absolute(w, a);
  const auto with_sign = [&](Value x) { return w.same_type_intrinsic("copysign", {x, a}); };
  const auto step_if = [&](Value condition, Value x, double step) {
    return w.choose(condition, w.binary(LLVMFAdd, x, w.real_like(x, step)), x);
  };
  const Value nearest_size = w.binary(LLVMFSub, w.binary(LLVMFAdd, size, whole), whole);
  const Value nearest = with_sign(nearest_size);
  Value rounded = nearest_size;
  if (op == Op::trunc) rounded = step_if(w.compare(LLVMRealOGT, nearest_size, size), nearest_size, -1);
  if (op == Op::floor) rounded = step_if(w.compare(LLVMRealOGT, nearest, a), nearest, -1);
  if (op == Op::ceil) rounded = step_if(w.compare(LLVMRealOLT, nearest, a), nearest, 1);
  return w.choose(w.compare(LLVMRealOLT, size, whole), with_sign(rounded), a);
}

Value round(Writer& w, Op op, std::string_view intrinsic, Value a) {
  return w.target().is_sse2 ? emulate_rounding(w, op, a) : w.same_type_intrinsic(intrinsic, {a});
}

Value to_integer_in_range(Writer& w, Op conversion, Value a) {
  const bool rounds = conversion == Op::round_in_range;
  const Type i32 = w.integer_type(32);
  if (!w.target().is_x86) {
    const Value converted = w.cast(LLVMFPToSI, rounds ? round(w, Op::round_even, "roundeven", a) : a, i32);
    const Value fits = w.compare(LLVMRealOLT, absolute(w, a), w.real_like(a, 0x1p31));
    return w.choose(fits, converted, w.integer_like(converted, 0x80000000));
  }
  const std::string op = rounds ? "cvt" : "cvtt";
  if (w.target().width == 4) return w.intrinsic("x86.sse2." + op + "ps2dq", {}, {a});
  if (w.target().width == 8) return w.intrinsic("x86.avx." + op + ".ps2dq.256", {}, {a});
  const Value unused = LLVMConstNull(Writer::like(a, i32));
  return w.intrinsic("x86.avx512.mask." + op + "ps2dq.512", {},
                     {a, unused, LLVMConstAllOnes(w.integer_type(16)), w.i32(x86_current_rounding)});
}

// On x86, LLVM would convert lane by lane to saturate.
Value to_integer_saturating(Writer& w, Op conversion, Value a, ir::Type type) {
  const bool is_signed = conversion == Op::float_to_sint;
  const Type element = w.scalar_type(type);
  if (!w.target().is_x86) {
    return w.intrinsic(is_signed ? "fptosi.sat" : "fptoui.sat", {Writer::like(a, element), LLVMTypeOf(a)}, {a});
  }
  const int value_bits = static_cast<int>(ir::bit_width(type)) - (is_signed ? 1 : 0);
  const Value limit = w.real_like(a, std::ldexp(1.0, value_bits));
  const Value is_too_high = w.compare(LLVMRealOGE, a, limit);
  const Value is_number = w.compare(LLVMRealORD, a, a);
  if (is_signed && type == ir::Type::i32 && !is_double(a)) {
    const Value truncated = to_integer_in_range(w, Op::truncate_in_range, a);
    const Value saturated = w.binary(LLVMXor, truncated, w.cast(LLVMSExt, is_too_high, element));
    return w.choose(is_number, saturated, Writer::zero_like(saturated));
  }
  const Value lowest = is_signed ? w.negate_real(limit) : Writer::zero_like(a);
  const Value raised = w.choose(w.compare(LLVMRealOGT, a, lowest), a, lowest);
  const Value in_range = w.choose(w.compare(LLVMRealOLT, a, limit), raised, Writer::zero_like(a));
  const Value converted = w.cast(is_signed ? LLVMFPToSI : LLVMFPToUI, in_range, element);
  return w.choose(is_too_high, w.integer_like(converted, ~uint64_t{0} >> (64 - value_bits)), converted);
}

constexpr uint32_t half_sign = 0x8000;
constexpr uint32_t half_infinity = 0x7c00;
constexpr uint32_t half_smallest_normal = 0x400;
constexpr uint32_t extra_fraction_bits = 13;
constexpr uint32_t exponent_bias_gap = (127 - 15) << 23;

// Halves usually come in pairs, and one shuffle sorts a vector of words for both.
Value low_halves(Writer& w, Value words) {
  const uint32_t count = Writer::length(words);
  if (count == 0) return w.cast(LLVMTrunc, words, w.integer_type(16));
  const bool is_high =
      LLVMGetInstructionOpcode(words) == LLVMLShr && LLVMGetOperand(words, 1) == w.integer_like(words, 16);
  const Value halves =
      w.bit_cast(is_high ? LLVMGetOperand(words, 0) : words, LLVMVectorType(w.integer_type(16), 2 * count));
  const Value sorted = w.shuffle(halves, halves, 2 * count, [&](uint32_t i) { return i % count * 2 + i / count; });
  const Value shared = w.opaque(w.bit_cast(sorted, w.vector_type(ir::Type::f32)));
  return w.slice(w.bit_cast(shared, LLVMTypeOf(halves)), is_high ? count : 0, count);
}

Value half_to_float(Writer& w, Value a) {
  const Type f32 = w.scalar_type(ir::Type::f32);
  if (!w.target().is_sse2)
    return w.opaque(w.cast(LLVMFPExt, w.cast(LLVMBitCast, low_halves(w, a), w.half_type()), f32));
  const Value size = w.binary(LLVMAnd, a, half_sign - 1);
  const auto is_below = [&](uint32_t limit) { return w.compare(LLVMIntSLT, size, w.integer_like(size, limit)); };
  const Value normal = w.binary(LLVMAdd, w.binary(LLVMShl, size, extra_fraction_bits), exponent_bias_gap);
  const Value units = w.cast(LLVMSIToFP, size, f32);
  const Value denormal = bits_of(w, w.binary(LLVMFMul, units, w.real_like(units, 0x1p-24)));
  const Value finite = w.choose(is_below(half_smallest_normal), denormal, normal);
  const Value result = w.choose(is_below(half_infinity), finite, w.binary(LLVMAdd, normal, exponent_bias_gap));
  return w.cast(LLVMBitCast, w.binary(LLVMOr, result, w.binary(LLVMShl, w.binary(LLVMAnd, a, half_sign), 16)), f32);
}

Value float_to_half(Writer& w, Value a) {
  if (!w.target().is_sse2) {
    const Value half = w.cast(LLVMBitCast, w.cast(LLVMFPTrunc, a, w.half_type()), w.integer_type(16));
    return w.cast(LLVMZExt, half, w.integer_type(32));
  }
  const Value size = absolute(w, a);
  const auto is_below = [&](double limit) { return w.compare(LLVMRealOLT, size, w.real_like(size, limit)); };
  const Value kept_bits = w.binary(LLVMLShr, bits_of(w, size), extra_fraction_bits);
  // Just under half of the last kept bit, and that bit itself, carry into it to round to nearest even.
  const Value bias = w.binary(LLVMAdd, w.binary(LLVMAnd, kept_bits, 1), 0xfff - exponent_bias_gap);
  const Value normal = w.binary(LLVMLShr, w.binary(LLVMAdd, bits_of(w, size), bias), extra_fraction_bits);
  // The last bit of 0.5 is worth the smallest denormal half.
  const Value denormal = w.binary(LLVMAnd, bits_of(w, w.binary(LLVMFAdd, size, w.real_like(size, 0.5))), 0x7ff);
  const Value quiet_nan = w.binary(LLVMOr, w.binary(LLVMAnd, kept_bits, 0x3ff), half_infinity | 0x200);
  const Value special = w.choose(w.compare(LLVMRealUNO, a, a), quiet_nan, w.integer_like(normal, half_infinity));
  const Value result = w.choose(is_below(0x1p-14), denormal, w.choose(is_below(0x1p16), normal, special));
  return w.binary(LLVMOr, result, w.binary(LLVMAnd, w.binary(LLVMLShr, bits_of(w, a), 16), half_sign));
}

}  // namespace

Value write_real_arithmetic(Writer& w, const ir::Instruction& instruction, Value a, Value b, Value c) {
  const Type type = w.scalar_type(instruction.type);
  switch (instruction.op) {
    case Op::fadd: return w.binary(LLVMFAdd, a, b);
    case Op::fsub: return w.binary(LLVMFSub, a, b);
    case Op::fmul: return w.binary(LLVMFMul, a, b);
    case Op::fdiv: return w.binary(LLVMFDiv, a, b);
    case Op::fma: return w.target().is_sse2 ? emulate_fma(w, a, b, c) : w.same_type_intrinsic("fma", {a, b, c});
    case Op::fmin:
    case Op::fmax: return extremum(w, instruction.op, a, b);
    case Op::sqrt: return w.same_type_intrinsic("sqrt", {a});
    case Op::floor: return round(w, instruction.op, "floor", a);
    case Op::ceil: return round(w, instruction.op, "ceil", a);
    case Op::trunc: return round(w, instruction.op, "trunc", a);
    case Op::round_even: return round(w, instruction.op, "roundeven", a);
    case Op::fneg: return w.negate_real(a);
    case Op::fabs: return absolute(w, a);
    case Op::canonicalise:
      return w.choose(w.compare(LLVMRealUNO, a, a), w.real_like(a, std::numeric_limits<double>::quiet_NaN()), a);
    case Op::fequal: return w.to_mask(w.compare(LLVMRealOEQ, a, b));
    case Op::fnot_equal: return w.to_mask(w.compare(LLVMRealUNE, a, b));
    case Op::fless: return w.to_mask(w.compare(LLVMRealOLT, a, b));
    case Op::fless_equal: return w.to_mask(w.compare(LLVMRealOLE, a, b));
    case Op::sint_to_float: return w.cast(LLVMSIToFP, a, type);
    case Op::uint_to_float: return w.cast(LLVMUIToFP, a, type);
    case Op::float_to_sint:
    case Op::float_to_uint: return to_integer_saturating(w, instruction.op, a, instruction.type);
    case Op::truncate_in_range:
    case Op::round_in_range: return to_integer_in_range(w, instruction.op, a);
    // LLVM would cancel a widening against a narrowing, and so keep a denormal.
    case Op::resize_float: return is_double(a) ? w.cast(LLVMFPTrunc, a, type) : w.opaque(w.cast(LLVMFPExt, a, type));
    case Op::half_to_float: return half_to_float(w, a);
    case Op::float_to_half: return float_to_half(w, a);
    default: return nullptr;
  }
}

}  // namespace tessera::jit
