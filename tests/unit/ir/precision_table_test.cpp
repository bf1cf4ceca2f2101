// The table of GLSL 4.60, 4.7.1, against long-double references. TESSERA_LONG_TESTS=1 tries 128 times as many
// arguments.
#include <gtest/gtest.h>

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <random>

#include "ir/maths.h"
#include "unit/ir/run_kernel.h"

namespace tessera::ir {
namespace {

using Real = long double;

Real ulp(Real value) { return std::ldexp(Real{1}, std::max(std::ilogb(value), FLT_MIN_EXP - 1) - 23); }
Real exponential_bound(Real x, Real exact) { return (3 + 2 * std::abs(x)) * ulp(exact); }
Real logarithm_bound(Real x, Real exact) { return x >= 0.5L && x <= 2 ? 0x1p-21L : 3 * ulp(exact); }

// That of exp2(y * log2(x)).
Real power_bound(Real x, Real y, Real exact) {
  const Real exponent = y * log2l(x);
  const Real exponent_error = std::abs(y) * logarithm_bound(x, log2l(x)) + ulp(exponent) / 2;
  return exact * (exp2l(exponent_error) - 1) + exponential_bound(exponent, exact);
}

struct Row {
  const char* name;
  Float (*function)(Float x, Float y);
  Real (*exact)(Real x, Real y);
  Real (*bound)(Real x, Real y, Real exact);
  float lowest;  // Of |x|.
  float highest;
  bool has_negatives = false;
};

// clang-format off
constexpr Row rows[] = {
    {"exp2", [](Float x, Float) { return exp2(x); }, [](Real x, Real) { return exp2l(x); },
     [](Real x, Real, Real exact) { return exponential_bound(x, exact); }, 0x1p-26f, 128, true},
    {"exp", [](Float x, Float) { return exp(x); }, [](Real x, Real) { return expl(x); },
     [](Real x, Real, Real exact) { return exponential_bound(x, exact); }, 0x1p-26f, 89, true},
    {"log2", [](Float x, Float) { return log2(x); }, [](Real x, Real) { return log2l(x); },
     [](Real x, Real, Real exact) { return logarithm_bound(x, exact); }, FLT_MIN, FLT_MAX},
    {"log2 near 1", [](Float x, Float) { return log2(x); }, [](Real x, Real) { return log2l(x); },
     [](Real x, Real, Real exact) { return logarithm_bound(x, exact); }, 0.125f, 8},
    {"log", [](Float x, Float) { return log(x); }, [](Real x, Real) { return logl(x); },
     [](Real x, Real, Real exact) { return logarithm_bound(x, exact); }, FLT_MIN, FLT_MAX},
    {"log near 1", [](Float x, Float) { return log(x); }, [](Real x, Real) { return logl(x); },
     [](Real x, Real, Real exact) { return logarithm_bound(x, exact); }, 0.125f, 8},
    {"inversesqrt", [](Float x, Float) { return inverse_sqrt(x); }, [](Real x, Real) { return 1 / sqrtl(x); },
     [](Real, Real, Real exact) { return 2 * ulp(exact); }, FLT_MIN, FLT_MAX},
    {"sqrt", [](Float x, Float) { return sqrt(x); }, [](Real x, Real) { return sqrtl(x); },
     [](Real, Real, Real exact) { return ulp(exact) / 2; }, FLT_MIN, FLT_MAX},
    {"y / x", [](Float x, Float y) { return y / x; }, [](Real x, Real y) { return y / x; },
     [](Real, Real, Real exact) { return 2.5L * ulp(exact); }, FLT_MIN, 0x1p126f, true},
    {"pow", pow, powl, power_bound, 0x1p-20f, 0x1p20f},
    {"pow near 1", pow, powl, power_bound, 0.5f, 2},
    {"pow by multiplying", [](Float x, Float) { return pow(x, 255); }, [](Real x, Real) { return powl(x, 255); },
     [](Real x, Real, Real exact) { return power_bound(x, 255, exact); }, 0.5f, 2},
};
// clang-format on

constexpr uint32_t batch_size = 1 << 16;

struct Batch {
  float x[batch_size], y[batch_size], results[batch_size];
};

Function make_kernel(const Row& row) {
  Builder builder;
  const Float x = load_item<Float>(arguments() + offsetof(Batch, x));
  const Float y = load_item<Float>(arguments() + offsetof(Batch, y));
  store_item(arguments() + offsetof(Batch, results), row.function(x, y));
  Function kernel = builder.finish();
  optimise(kernel);
  return kernel;
}

// As a share of the bound. Results that are denormal or too large may be flushed or infinite.
Real worst_error(const Row& row, const Function& kernel, Batch& batch, std::mt19937& random) {
  std::uniform_int_distribution bits(std::bit_cast<uint32_t>(row.lowest), std::bit_cast<uint32_t>(row.highest));
  for (uint32_t i = 0; i < batch_size; ++i) {
    batch.x[i] = std::bit_cast<float>(bits(random)) * (row.has_negatives && i % 2 ? -1.0f : 1.0f);
    batch.y[i] = std::uniform_real_distribution<float>(-40, 40)(random);
  }
  interpret(kernel, &batch, batch_size);
  Real worst = 0;
  for (uint32_t i = 0; i < batch_size; ++i) {
    const Real exact = row.exact(batch.x[i], batch.y[i]);
    if (std::abs(exact) < 1.001L * FLT_MIN || std::abs(exact) > 0.999L * FLT_MAX) continue;
    const Real error = std::abs(batch.results[i] - exact) / row.bound(batch.x[i], batch.y[i], exact);
    worst = std::isnan(error) ? INFINITY : std::max(worst, error);
  }
  return worst;
}

TEST(PrecisionTableTest, EveryRowHolds) {
  const int batch_count = std::getenv("TESSERA_LONG_TESTS") ? 128 : 1;
  const auto batch = std::make_unique<Batch>();
  std::mt19937 random;
  for (const Row& row : rows) {
    const Function kernel = make_kernel(row);
    Real worst = 0;
    for (int i = 0; i < batch_count; ++i) worst = std::max(worst, worst_error(row, kernel, *batch, random));
    EXPECT_LE(worst, 1) << row.name;
    RecordProperty(row.name, std::to_string(worst));
  }
}

}  // namespace
}  // namespace tessera::ir
