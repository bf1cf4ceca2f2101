#include "gl/exact_conversion.h"

#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <random>
#include <vector>

namespace tessera::gl {
namespace {

// Floats of every kind, the points halfway between them, and the doubles on either side of both.
std::vector<double> hard_cases() {
  std::vector<float> floats = {0, 1, 0x1p-149f, 0x1p-126f, 0x1p127f, std::numeric_limits<float>::max(), INFINITY, NAN};
  std::mt19937 random(1);
  while (floats.size() < 3000) floats.push_back(std::bit_cast<float>(static_cast<uint32_t>(random())));
  std::vector<double> cases = {1e300, -1e300};
  for (const float value : floats) {
    for (const double centre : {double{value}, (double{value} + std::nextafter(value, 0.0f)) / 2}) {
      cases.insert(cases.end(), {centre, -centre, std::nextafter(centre, 1e300), std::nextafter(centre, -1e300)});
    }
  }
  return cases;
}

TEST(ExactConversionTest, DoublesRoundToNearestUnderEveryModeAndSpringNoTrap) {
  const std::vector<double> cases = hard_cases();
  std::vector<uint32_t> expected, converted(cases.size());
  for (const double value : cases) expected.push_back(std::bit_cast<uint32_t>(static_cast<float>(value)));
  for (const int mode : {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::feclearexcept(FE_ALL_EXCEPT);
    std::fesetround(mode);
    feenableexcept(FE_ALL_EXCEPT);
    for (size_t at = 0; at < cases.size(); ++at) converted[at] = std::bit_cast<uint32_t>(nearest_float(cases[at]));
    std::fesetenv(FE_DFL_ENV);
    EXPECT_TRUE(converted == expected) << mode;
  }
}

TEST(ExactConversionTest, FloatsRoundToTheNearestIntegerWithTiesAwayFromZero) {
  std::vector<double> cases = hard_cases();
  cases.insert(cases.end(), {0.49999997, 0.5, -0.5, 1.5, 2.5, -2.5, 8388607.5, 0x1p31 - 128, 0x1p31, -0x1p31});
  for (const double wide : cases) {
    const auto value = static_cast<float>(wide);
    const double expected = std::isnan(value) ? 0 : std::clamp<double>(std::round(value), INT32_MIN, INT32_MAX);
    ASSERT_EQ(nearest_int(value), expected) << value;
  }
}

}  // namespace
}  // namespace tessera::gl
