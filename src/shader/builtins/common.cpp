#include "shader/builtins/common.h"

#include <limits>
#include <numbers>

#include "ir/shader_ops.h"

namespace tessera::shader::builtins {
namespace {

using ir::Float;
using ir::Int;
using ir::Mask;
using ir::Op;

Number apply(Op op, Number x) { return Number(emit(op, x)); }

// The IR's own, which give their second operand if either is a NaN.
Number plain_min(Number a, Number b) { return Number::apply(Op::fmin, Op::smin, Op::umin, a, b); }
Number plain_max(Number a, Number b) { return Number::apply(Op::fmax, Op::smax, Op::umax, a, b); }

// GLSL leaves NaNs open here, but programs count on getting the other operand, as they do on GPUs. With a constant as
// the second operand, which is the usual case, the test folds away.
Number ignoring_nan(Number (*extreme)(Number, Number), Number a, Number b) {
  if (!a.is_real()) return extreme(a, b);
  if (a.is_constant()) std::swap(a, b);
  const Mask keeps_first = is_nan(b);
  return select(keeps_first, a, extreme(a, b));
}

Values reduce(Op op, Components components) {
  ir::Value result = components[0];
  for (const ir::Value component : components.subspan(1)) result = emit(op, result, component);
  return {result};
}

// The fields of a float or a double.
struct Encoding {
  int32_t fraction_bits;
  int32_t bias;

  explicit Encoding(Number x)
      : fraction_bits(x.type() == ir::Type::f64 ? 52 : 23), bias(x.type() == ir::Type::f64 ? 1023 : 127) {}
};

Number power_of_two(Number model, Int exponent) {
  const Encoding encoding(model);
  return model.with_bits(Number(exponent + encoding.bias).converted_like(model.like(0).signed_bits())
                         << encoding.fraction_bits);
}

// The derivative of a constant must be a constant too (GLSL 3.30, 4.3.3).
Float quad_difference(Float x, std::array<uint32_t, 4> to, std::array<uint32_t, 4> from) {
  if (constant_bits(x)) return 0;
  const Float end = quad_swizzle(x, to[0], to[1], to[2], to[3]);
  return end - quad_swizzle(x, from[0], from[1], from[2], from[3]);
}

}  // namespace

Float radians(Float degrees) { return degrees * (std::numbers::pi / 180); }
Float degrees(Float radians) { return radians * (180 / std::numbers::pi); }
Number sqrt(Number x) { return apply(Op::sqrt, x); }
Number inverse_sqrt(Number x) { return 1 / sqrt(x); }

Number abs(Number x) { return apply(x.is_real() ? Op::fabs : Op::sabs, x); }

Number sign(Number x) {
  if (!x.is_real()) return clamp(x, -1, 1);
  const Number not_positive = select(less(x, 0), x.like(-1), 0);
  return select(greater(x, 0), 1, not_positive);
}

Number floor(Number x) { return apply(Op::floor, x); }
Number ceil(Number x) { return apply(Op::ceil, x); }
Number trunc(Number x) { return apply(Op::trunc, x); }
Number round_even(Number x) { return apply(Op::round_even, x); }
Number fract(Number x) { return x - floor(x); }
Number mod(Number x, Number y) { return fma(-y, floor(x / y), x); }
Number multiply(Number a, Number b) { return a * b; }
Number multiply_add(Number a, Number b, Number c) { return fma(a, b, c); }

Number sum(Term left, Term right) {
  if (left.value.type() != ir::Type::f32 || !(left.is_product || right.is_product)) return left.value + right.value;
  if (right.is_product) std::swap(left, right);
  return ir::add_fused(Float(left.value), Float(right.value));
}

// That of two products stays unfused, so that equal ones cancel.
Number difference(Term left, Term right) {
  if (left.value.type() != ir::Type::f32 || left.is_product == right.is_product) return left.value - right.value;
  if (left.is_product) return ir::add_fused(Float(left.value), -Float(right.value));
  return ir::subtract_fused(Float(left.value), Float(right.value));
}

Number min(Number a, Number b) { return ignoring_nan(plain_min, a, b); }
Number max(Number a, Number b) { return ignoring_nan(plain_max, a, b); }
Number clamp(Number x, Number low, Number high) { return plain_min(plain_max(x, low), high); }
Number min3(Number a, Number b, Number c) { return min(min(a, b), c); }
Number max3(Number a, Number b, Number c) { return max(max(a, b), c); }
Number mid3(Number a, Number b, Number c) { return max(min(a, b), min(max(a, b), c)); }

// Unlike x + a * (y - x), this gives exactly y when a is 1.
Number mix(Number x, Number y, Number a) { return fma(y, a, fma(-x, a, x)); }
Number choose(Number if_false, Number if_true, Mask condition) { return select(condition, if_true, if_false); }
Number step(Number edge, Number x) { return select(less(x, edge), x.like(0), 1); }

// The edges are nearly always uniform, and then so is the division.
Number smoothstep(Number low, Number high, Number x) {
  const Number t = clamp((x - low) * (1 / (high - low)), 0, 1);
  return t * t * fma(t, -2, 3);
}

Mask is_nan(Number x) { return not_equal(x, x); }
Mask is_infinite(Number x) { return equal(abs(x), std::numeric_limits<double>::infinity()); }
Mask logical_not(Mask x) { return !x; }
Values any(const Call& call) { return reduce(Op::bit_or, call.arguments[0].components); }
Values all(const Call& call) { return reduce(Op::bit_and, call.arguments[0].components); }

Values modf(const Call& call) {
  Values results = call.map([&](uint32_t i) {
    const Number x = call.at(0, i);
    return select(is_infinite(x), 0, x - trunc(x));
  });
  for (uint32_t i = 0; i < call.result.rows; ++i) results.push_back(trunc(call.at(0, i)));
  return results;
}

Values frexp(const Call& call) {
  Values exponents;
  Values results = call.map([&](uint32_t i) {
    const Number x = call.at(0, i);
    const Encoding encoding(x);
    const Number bits = x.signed_bits();
    const Number field = (bits >> encoding.fraction_bits) & (2 * encoding.bias + 1);
    const Mask is_zero = equal(field, 0);  // Denormals count as zero.
    const Number exponent = select(is_zero, 0, field - (encoding.bias - 1));
    exponents.push_back(exponent.converted_like(Int(0)));
    return select(is_zero, x * 0, x.with_bits(bits - (exponent << encoding.fraction_bits)));
  });
  results.insert(results.end(), exponents.begin(), exponents.end());
  return results;
}

// In three steps, since the power of two may be far out of range where the result is not.
Number ldexp(Number x, Int exponent) {
  const int32_t bias = Encoding(x).bias;
  for (int factor = 0; factor < 3; ++factor) {
    const Int step = ir::clamp(exponent, 1 - bias, bias);
    x = x * power_of_two(x, step);
    exponent -= step;
  }
  return x;
}

Float derivative_x(Float x) { return quad_difference(x, {1, 1, 3, 3}, {0, 0, 2, 2}); }
Float derivative_y(Float x) { return quad_difference(x, {2, 3, 2, 3}, {0, 1, 0, 1}); }
Float filter_width(Float x) { return ir::abs(derivative_x(x)) + ir::abs(derivative_y(x)); }
Float coarse_derivative_x(Float x) { return quad_difference(x, {1, 1, 1, 1}, {}); }
Float coarse_derivative_y(Float x) { return quad_difference(x, {2, 2, 2, 2}, {}); }
Float coarse_filter_width(Float x) { return ir::abs(coarse_derivative_x(x)) + ir::abs(coarse_derivative_y(x)); }

}  // namespace tessera::shader::builtins
