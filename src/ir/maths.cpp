#include "ir/maths.h"

#include <limits>
#include <numbers>

// The coefficients are minimax fits over the reduced ranges. Each comment gives the error of the fit itself.
namespace tessera::ir {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float pi = std::numbers::pi_v<float>;
constexpr float pi_tail = static_cast<float>(std::numbers::pi - pi);
constexpr float ln2 = std::numbers::ln2_v<float>;
constexpr float log2e = std::numbers::log2e_v<float>;
constexpr uint32_t sign_bit = 0x80000000;
constexpr int32_t fraction_bits = 23;

// Adding this leaves a small number's nearest whole number in the low bits of the sum.
constexpr float rounding_bias = 0x1.8p23f;

// The coefficients go from the constant term up.
Float polynomial(Float x, std::initializer_list<float> coefficients) {
  const float* coefficient = coefficients.end() - 1;
  Float sum = *coefficient;
  while (coefficient != coefficients.begin()) sum = fma(sum, x, *--coefficient);
  return sum;
}

UInt sign_of(Float x) { return UInt(bits_of_number(x)) & sign_bit; }
Float flip_sign(Float x, UInt sign) { return bit_cast<Float>(UInt(bits_of_number(x)) ^ sign); }

// A NaN stays one.
Float limit(Float x, float low, float high) { return min(high, max(low, x)); }

// An angle less its nearest multiple of pi. The sine and cosine of one angle share all of this.
struct ReducedAngle {
  Float rest;
  Float square;
  UInt sign;  // The sign bit, for an odd multiple.
};

ReducedAngle reduce_angle(Float x) {
  // Past 2^22 turns, a float says nothing about the phase and `rest` grows. Here the sine's polynomial is zero and the
  // cosine's above -1, so stopping the square keeps both results small.
  constexpr float largest_square = 9.88988304f;
  const Float biased = fma(x, std::numbers::inv_pi_v<float>, rounding_bias);
  const Float multiple = biased - rounding_bias;
  const Float rest = fma(multiple, -pi_tail, fma(multiple, -pi, x));
  return {rest, min(largest_square, rest * rest), UInt(bits_of_number(biased)) << 31};
}

// For |x| up to pi / 2; 4e-8. The last digits are chosen so that the peak rounds to exactly 1.
Float sine_of_rest(Float x, Float square) {
  return x * polynomial(square, {1, -0.166666552f, 0.00833300035f, -0.000198058115f, 2.59761578e-06f});
}

// For x in [0, 1]; 3.4e-7.
Float atan_of_fraction(Float x) {
  return x * polynomial(x * x,
                        {1, -0.33325395f, 0.198618561f, -0.133988023f, 0.0821678042f, -0.0355199203f, 0.00737401797f});
}

// acos(|x|); 1e-7.
Float acos_of_size(Float x) {
  const Float size = abs(x);
  return sqrt(1.0f - size) * polynomial(size, {pi / 2, -0.21459423f, 0.0888658762f, -0.0493161678f, 0.0279867575f,
                                               -0.0122030061f, 0.00267941388f});
}

// For a positive, finite x; 4.8e-8. Exact for powers of two.
Float log2_of_positive(Float x) {
  constexpr int32_t root_half = 0x3f3504f3;
  const Int bits = bits_of_number(x);
  const Int exponent = (bits - root_half) >> fraction_bits;
  const Float excess = bit_cast<Float>(bits - (exponent << fraction_bits)) - 1.0f;  // In [-0.293, 0.414].
  const Float slope = polynomial(excess, {1.44269478f, -0.721357167f, 0.480939448f, -0.360087216f, 0.286707461f,
                                          -0.250069052f, 0.236890331f, -0.145744368f});
  return fma(excess, slope, to_float(exponent));
}

// Multiplying is faster and closer than a logarithm, and suits a negative base, as shaders tried on GPUs expect.
Float whole_power(Float base, uint32_t exponent) {
  if (exponent <= 1) return exponent == 1 ? base : Float(1);
  const Float root = whole_power(base, exponent / 2);
  return exponent % 2 == 0 ? root * root : root * root * base;
}

// Below this, the hyperbolic functions use their series, since their formulas would cancel.
constexpr float small_argument = 0.25f;

Float series_if_small(Float x, std::initializer_list<float> odd_terms, Float otherwise) {
  return select(abs(x) < small_argument, x * polynomial(x * x, odd_terms), otherwise);
}

// e^|x| / 2, which is finite for as long as the hyperbolic sine is.
Float half_exp_of_size(Float x) { return exp2(fma(abs(x), log2e, -1.0f)); }

// log(x + sqrt(x^2 + offset)), for x >= 0.
Float log_of_hypotenuse_sum(Float x, float offset) {
  const Mask is_huge = x > 0x1p20f;  // The square might overflow, and the root is x.
  return log(select(is_huge, x, x + sqrt(fma(x, x, offset)))) + select(is_huge, Float(ln2), 0);
}

}  // namespace

Float sin(Float x) {
  const ReducedAngle angle = reduce_angle(x);
  return sine_of_rest(flip_sign(angle.rest, angle.sign), angle.square);
}

// 5.6e-8.
Float cos(Float x) {
  const ReducedAngle angle = reduce_angle(x);
  return polynomial(angle.square, {1, -0.499999285f, 0.0416638963f, -0.00138551637f, 2.31760805e-05f}) *
         flip_sign(1, angle.sign);
}

// As the sine of the complement, the cosine keeps its relative precision near a pole.
Float tan(Float x) {
  const ReducedAngle angle = reduce_angle(x);
  const Float complement = (pi / 2 - abs(angle.rest)) + pi_tail / 2;
  const Float sine = sine_of_rest(angle.rest, angle.square);
  return sine / sine_of_rest(complement, complement * complement);
}

Float asin(Float x) {
  const Float angle = pi / 2 - acos_of_size(x);
  return flip_sign(angle, sign_of(x));
}

Float acos(Float x) {
  const Float angle = acos_of_size(x);
  return select(x < 0.0f, pi - angle, angle);
}

Float atan(Float x) { return atan2(x, 1); }

Float atan2(Float y, Float x) {
  const Float across = abs(x);
  const Float up = abs(y);
  const Mask is_steep = up > across;
  const Float smaller = select(is_steep, across, up);
  // The bound gives an angle at the origin, where the ratio would be 0 / 0.
  const Float larger = max(std::numeric_limits<float>::min(), select(is_steep, up, across));
  const Float ratio = select(smaller == larger, 1.0f, smaller / larger);  // Two infinities make a diagonal.
  const Float in_octant = atan_of_fraction(ratio);
  const Float in_quadrant = select(is_steep, pi / 2 - in_octant, in_octant);
  const Float angle = select(x < 0.0f, pi - in_quadrant, in_quadrant);
  return flip_sign(angle, sign_of(y));
}

Float sinh(Float x) {
  const Float half = half_exp_of_size(x);
  const Float size = half - 0.25f / half;
  return series_if_small(x, {1, 1.0f / 6, 1.0f / 120}, flip_sign(size, sign_of(x)));
}

Float cosh(Float x) {
  const Float half = half_exp_of_size(x);
  return half + 0.25f / half;
}

Float tanh(Float x) {
  const Float size = 1.0f - 2.0f / (exp2(abs(x) * (2 * log2e)) + 1.0f);
  return series_if_small(x, {1, -1.0f / 3, 2.0f / 15, -17.0f / 315}, flip_sign(size, sign_of(x)));
}

Float asinh(Float x) {
  const Float size = log_of_hypotenuse_sum(abs(x), 1);
  return series_if_small(x, {1, -1.0f / 6, 3.0f / 40, -15.0f / 336}, flip_sign(size, sign_of(x)));
}

Float acosh(Float x) { return log_of_hypotenuse_sum(x, -1); }

Float atanh(Float x) {
  const Float above = 1.0f + x;
  return series_if_small(x, {1, 1.0f / 3, 1.0f / 5, 1.0f / 7}, log2(above / (1.0f - x)) * (ln2 / 2));
}

Float exp(Float x) { return exp2(x * log2e); }

// 8.2e-8, relative. Exact for whole numbers. The two limits have the exponent fields of zero and of infinity.
Float exp2(Float x) {
  const Float limited = limit(x, -127, 128);
  const Float whole = floor(limited);
  const Float scale = bit_cast<Float>(bits_of_number(whole + (rounding_bias + 127)) << fraction_bits);
  return polynomial(limited - whole, {1, 0.693151295f, 0.240164444f, 0.0557999127f, 0.00901702978f, 0.00186713017f}) *
         scale;
}

Float log(Float x) { return log2(x) * ln2; }

Float log2(Float x) {
  const Float general = log2_of_positive(x);
  const Float below_domain = select(x == 0.0f, Float(-infinity), std::numeric_limits<float>::quiet_NaN());
  const Float in_domain = select(x < infinity, general, x);
  return select(x > 0.0f, in_domain, below_domain);
}

// GLSL leaves a negative base undefined; it counts as zero. An infinite one counts as 2^128.
Float pow(Float base, Float exponent) {
  constexpr float largest_multiplied = 256;
  if (const std::optional<uint64_t> bits = constant_bits(exponent)) {
    const float known = std::bit_cast<float>(static_cast<uint32_t>(*bits));
    if (known >= 0 && known <= largest_multiplied && known == static_cast<float>(static_cast<uint32_t>(known))) {
      return whole_power(base, static_cast<uint32_t>(known));
    }
    if (known == 0.5f) return sqrt(max(base, 0.0f));
  }
  // The logarithm of zero is finite here, so that the exponent 0 gives 1.
  const Float logarithm = log2_of_positive(base);
  return exp2(exponent * select(base > 0.0f, logarithm, std::numeric_limits<float>::lowest()));
}

Float inverse_sqrt(Float x) { return 1.0f / sqrt(x); }

// ((encoded + 0.055) / 1.055)^2.4 as a polynomial in the distance from 1; 2.7e-6, and less in the dark.
Float srgb_to_linear(Float encoded) {
  const Float x = clamp(encoded, 0.0f, 1.0f);
  const Float curve = polynomial(1.0f - x, {1, -2.2746706f, 1.50405788f, -0.143791005f, -0.227183521f, 0.456481427f,
                                            -0.60826236f, 0.41558224f, -0.121368945f});
  const Float line = x * (1 / 12.92f);
  return select(x <= 0.04045f, line, curve);
}

// 1.055 * linear^(1 / 2.4) - 0.055 as a polynomial in the fourth root's distance from 1; 7.1e-6.
Float linear_to_srgb(Float linear) {
  const Float x = clamp(linear, 0.0f, 1.0f);
  const Float curve =
      polynomial(1.0f - sqrt(sqrt(x)), {1, -1.75795889f, 0.579968214f, 0.0970148221f, -0.0462742895f, 0.0658257753f});
  const Float line = x * 12.92f;
  return select(x < 0.0031308f, line, curve);
}

}  // namespace tessera::ir
