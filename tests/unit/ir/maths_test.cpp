#include "ir/maths.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "unit/ir/run_kernel.h"

namespace tessera::ir {
namespace {

using Real = long double;
using Unary = Float (*)(Float);

constexpr float pi = std::numbers::pi_v<float>;
constexpr float infinity = INFINITY;
constexpr uint32_t sample_count = 64 * 1024;

std::vector<float> map(Unary function, std::vector<float> values) {
  Builder builder;
  store_item(arguments(), function(load_item<Float>(arguments(), Extent::exact)), Extent::exact);
  Function kernel = builder.finish();
  optimise(kernel);
  interpret(kernel, values.data(), values.size());
  return values;
}

float at(Unary function, float x) { return map(function, {x})[0]; }

std::vector<float> evenly(float low, float high) {
  std::vector<float> values(sample_count);
  for (uint32_t i = 0; i < sample_count; ++i)
    values[i] = std::lerp(low, high, static_cast<float>(i) / (sample_count - 1));
  return values;
}

std::vector<float> by_exponent(float low, float high) {
  std::vector<float> values = evenly(low, high);
  for (float& value : values) value = std::exp2(value);
  return values;
}

struct Accuracy {
  const char* name;
  Unary function;
  Real (*exact)(Real);
  std::vector<float> inputs;
  Real (*bound)(Real x, Real exact);
};

Real sine_bound(Real, Real) { return 2.5e-7L; }
Real angle_bound(Real, Real) { return 7e-7L; }
Real hyperbolic_bound(Real, Real exact) { return 1e-5L * std::abs(exact); }
Real decode(Real x) { return x <= 0.04045L ? x / 12.92L : std::pow((x + 0.055L) / 1.055L, 2.4L); }
Real encode(Real x) { return x < 0.0031308L ? x * 12.92L : 1.055L * std::pow(x, 1 / 2.4L) - 0.055L; }

// GLSL sets no bounds for these. precision_table_test.cpp has the others.
TEST(MathsTest, FunctionsStayWithinTheirBounds) {
  const Accuracy rows[] = {
      {"sin", sin, sinl, evenly(-7, 7), sine_bound},
      {"sin far out", sin, sinl, evenly(-1e5f, 1e5f), sine_bound},
      {"cos", cos, cosl, evenly(-7, 7), sine_bound},
      {"cos far out", cos, cosl, evenly(-1e5f, 1e5f), sine_bound},
      {"tan", tan, tanl, evenly(-4, 4), [](Real, Real exact) { return 4e-7L * (1 + exact * exact); }},
      {"tan near a pole", tan, tanl, evenly(1.5f, 1.5707f), [](Real, Real exact) { return 5e-7L * exact; }},
      {"asin", asin, asinl, evenly(-1, 1), angle_bound},
      {"acos", acos, acosl, evenly(-1, 1), angle_bound},
      {"atan", atan, atanl, evenly(-20, 20), angle_bound},
      {"atan2", [](Float y) { return atan2(y, -3); }, [](Real y) { return atan2l(y, -3); }, evenly(-20, 20),
       angle_bound},
      {"sinh", sinh, sinhl, evenly(-89, 89), hyperbolic_bound},
      {"cosh", cosh, coshl, evenly(-89, 89), hyperbolic_bound},
      {"tanh", tanh, tanhl, evenly(-100, 100), hyperbolic_bound},
      {"asinh", asinh, asinhl, by_exponent(-40, 127), hyperbolic_bound},
      {"acosh", acosh, acoshl, by_exponent(0, 127), hyperbolic_bound},
      {"atanh", atanh, atanhl, evenly(-0.9999f, 0.9999f), hyperbolic_bound},
      {"srgb_to_linear", srgb_to_linear, decode, evenly(0, 1),
       [](Real, Real exact) { return 3e-6L * sqrtl(exact) + 2e-7L; }},
      {"linear_to_srgb", linear_to_srgb, encode, evenly(0, 1), [](Real, Real) { return 1e-5L; }},
  };
  for (const Accuracy& row : rows) {
    const std::vector<float> results = map(row.function, row.inputs);
    for (size_t i = 0; i < results.size(); ++i) {
      const Real exact = row.exact(row.inputs[i]);
      if (std::abs(results[i] - exact) <= row.bound(row.inputs[i], exact)) continue;
      ADD_FAILURE() << row.name << " of " << row.inputs[i] << " is off by " << results[i] - exact;
      break;
    }
  }
}

TEST(MathsTest, SimpleResultsAreExact) {
  for (int power = -126; power <= 127; power += 11) {
    EXPECT_EQ(at(exp2, static_cast<float>(power)), std::ldexp(1.0f, power));
    EXPECT_EQ(at(log2, std::ldexp(1.0f, power)), power);
  }
  for (const Unary odd : std::initializer_list<Unary>{sin, tan, asin, atan, sinh, tanh, asinh, atanh}) {
    EXPECT_EQ(at(odd, 0), 0);
  }
  for (const Unary even : std::initializer_list<Unary>{cos, cosh, exp}) EXPECT_EQ(at(even, 0), 1);
  EXPECT_EQ(at(acos, 1), 0);
  EXPECT_EQ(at(acos, -1), pi);
  EXPECT_EQ(at([](Float x) { return pow(x, 3); }, -2), -8);
  EXPECT_EQ(at([](Float y) { return pow(1, y); }, 1234.5f), 1);
}

TEST(MathsTest, EndsOfTheRange) {
  EXPECT_EQ(map(exp2, {-infinity, -127, 128, infinity}), (std::vector<float>{0, 0, infinity, infinity}));
  EXPECT_EQ(map(log2, {0, -0.0f, infinity}), (std::vector<float>{-infinity, -infinity, infinity}));
  EXPECT_EQ(map(tanh, {-infinity, 1e30f}), (std::vector<float>{-1, 1}));
  EXPECT_EQ(map(atan, {-infinity, infinity}), (std::vector<float>{-pi / 2, pi / 2}));
  EXPECT_EQ(map([](Float y) { return pow(0, y); }, {0, 0.01f, 30, -1}), (std::vector<float>{1, 0, 0, infinity}));
  EXPECT_EQ(at([](Float y) { return atan2(y, y); }, 0), 0);
  EXPECT_TRUE(std::isnan(at(log2, -1)));
  for (const Unary function : std::initializer_list<Unary>{sin, cos, exp2, log2, asin}) {
    EXPECT_TRUE(std::isnan(at(function, NAN)));
  }
}

TEST(MathsTest, SinesNeverExceedOne) {
  for (const Unary function : std::initializer_list<Unary>{sin, cos}) {
    for (const auto& inputs : {evenly(pi / 2 - 0.004f, pi / 2 + 0.004f), evenly(-0.01f, 0.01f), by_exponent(0, 40)}) {
      for (const float result : map(function, inputs)) ASSERT_LE(std::abs(result), 1);
    }
  }
}

TEST(MathsTest, EightBitSrgbSurvivesARoundTrip) {
  std::vector<float> levels(256);
  for (size_t level = 0; level < levels.size(); ++level) levels[level] = static_cast<float>(level) / 255;
  const std::vector<float> results = map([](Float x) { return linear_to_srgb(srgb_to_linear(x)); }, levels);
  for (size_t level = 0; level < levels.size(); ++level) EXPECT_NEAR(results[level] * 255, level, 0.01);
  EXPECT_EQ(results.front(), 0);
  EXPECT_EQ(results.back(), 1);
}

}  // namespace
}  // namespace tessera::ir
