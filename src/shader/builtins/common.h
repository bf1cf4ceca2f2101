#pragma once

#include "shader/builtins/call.h"

// The functions that work on each component by itself (GLSL 4.60, 8.1 to 8.3), apart from those in ir/maths.h.
namespace tessera::shader::builtins {

ir::Float radians(ir::Float degrees);
ir::Float degrees(ir::Float radians);
Number sqrt(Number x);
Number inverse_sqrt(Number x);

Number abs(Number x);
Number sign(Number x);
Number floor(Number x);
Number ceil(Number x);
Number trunc(Number x);
Number round_even(Number x);
Number fract(Number x);
Number mod(Number x, Number y);
Number multiply(Number a, Number b);
Number multiply_add(Number a, Number b, Number c);

// An operand of a sum. If the source writes it as a product, and does not forbid it, the two may fuse.
struct Term {
  Number value;
  bool is_product = false;
};
Number sum(Term left, Term right);
Number difference(Term left, Term right);

// With one NaN, these give the other operand.
Number min(Number a, Number b);
Number max(Number a, Number b);
Number clamp(Number x, Number low, Number high);
Number min3(Number a, Number b, Number c);
Number max3(Number a, Number b, Number c);
Number mid3(Number a, Number b, Number c);

Number mix(Number x, Number y, Number a);
Number choose(Number if_false, Number if_true, ir::Mask condition);
Number step(Number edge, Number x);
Number smoothstep(Number low, Number high, Number x);

ir::Mask is_nan(Number x);
ir::Mask is_infinite(Number x);
ir::Mask logical_not(ir::Mask x);
Values any(const Call& call);
Values all(const Call& call);

Values modf(const Call& call);   // The fractions, then the whole parts.
Values frexp(const Call& call);  // The significands, then the exponents.
Number ldexp(Number x, ir::Int exponent);

// Fine derivatives use the fragment's own row or column of its quad, and coarse ones the first.
ir::Float derivative_x(ir::Float x);
ir::Float derivative_y(ir::Float x);
ir::Float filter_width(ir::Float x);
ir::Float coarse_derivative_x(ir::Float x);
ir::Float coarse_derivative_y(ir::Float x);
ir::Float coarse_filter_width(ir::Float x);

}  // namespace tessera::shader::builtins
