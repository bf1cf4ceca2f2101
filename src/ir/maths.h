#pragma once

#include "ir/builder.h"

// Elementary functions, built from the IR's exact operations so that every executor gives the same bits.
namespace tessera::ir {

Float sin(Float x);
Float cos(Float x);
Float tan(Float x);
Float asin(Float x);
Float acos(Float x);
Float atan(Float x);
Float atan2(Float y, Float x);

Float sinh(Float x);
Float cosh(Float x);
Float tanh(Float x);
Float asinh(Float x);
Float acosh(Float x);
Float atanh(Float x);

Float exp(Float x);
Float exp2(Float x);
Float log(Float x);
Float log2(Float x);
Float pow(Float base, Float exponent);
Float inverse_sqrt(Float x);

// The sRGB transfer function. Both clamp their argument to [0, 1], and keep 0 and 1 exact.
Float srgb_to_linear(Float encoded);
Float linear_to_srgb(Float linear);

}  // namespace tessera::ir
