#include "render/geometry/tessellator.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <set>

namespace tessera::render {
namespace {

using ir::TessellationDomain;
using ir::TessellationInterface;
using ir::TessellationSpacing;
using Levels = std::array<float, 6>;

class TessellatorTest : public testing::Test {
 protected:
  const TessellationPattern& tessellate(const TessellationInterface& interface, const Levels& given) {
    const TessellationLevels levels(interface, given);
    const TessellationPattern& pattern = tessellator_.tessellate(interface, levels);
    EXPECT_LE(pattern.u.size(), levels.size_bound(interface.domain));
    EXPECT_LE(pattern.corners.size(), 3 * size_t{levels.size_bound(interface.domain)});
    return pattern;
  }

  Levels random_levels() {
    Levels levels;
    const float most = random_() % 2 == 0 ? 4 : 70;
    for (float& level : levels) level = std::uniform_real_distribution<float>(0.1f, most)(random_);
    return levels;
  }

  // Calls visit() with each way to make triangles.
  template <class Visit>
  static void for_each_surface(Visit visit) {
    for (const auto domain : {TessellationDomain::triangles, TessellationDomain::quads}) {
      for (const auto spacing :
           {TessellationSpacing::equal, TessellationSpacing::fractional_even, TessellationSpacing::fractional_odd}) {
        visit(TessellationInterface{.domain = domain, .spacing = spacing});
      }
    }
  }

 private:
  Tessellator tessellator_;
  std::mt19937 random_{1};
};

double area_of(const TessellationPattern& pattern, size_t first_corner) {
  const auto side = [&](std::span<const float> axis, size_t corner) {
    return double{axis[pattern.corners[first_corner + corner]]} - axis[pattern.corners[first_corner]];
  };
  return (side(pattern.u, 1) * side(pattern.v, 2) - side(pattern.u, 2) * side(pattern.v, 1)) / 2;
}

TEST_F(TessellatorTest, TrianglesCoverTheDomainOnceWithTheWindingAskedFor) {
  for_each_surface([&](TessellationInterface interface) {
    for (int round = 0; round < 60; ++round) {
      interface.clockwise = round % 2 == 1;
      const TessellationPattern& pattern = tessellate(interface, random_levels());
      double total = 0;
      for (size_t corner = 0; corner < pattern.corners.size(); corner += 3) {
        const double area = area_of(pattern, corner) * (interface.clockwise ? -1 : 1);
        ASSERT_GE(area, -1e-7);
        total += area;
      }
      ASSERT_NEAR(total, interface.domain == TessellationDomain::quads ? 1 : 0.5, 1e-9);
    }
  });
}

TEST_F(TessellatorTest, EdgesOfOneLevelAreCutAlikeFromEitherEnd) {
  for_each_surface([&](const TessellationInterface& interface) {
    Levels levels = random_levels();
    levels[0] = levels[1] = 7.3f;
    const TessellationPattern& pattern = tessellate(interface, levels);
    std::set<float> left;
    std::set<float> bottom_reversed;
    for (size_t vertex = 0; vertex < pattern.u.size(); ++vertex) {
      if (pattern.u[vertex] == 0) left.insert(pattern.v[vertex]);
      if (pattern.v[vertex] == 0) bottom_reversed.insert(1 - pattern.u[vertex]);
    }
    EXPECT_EQ(left.size(), interface.spacing == TessellationSpacing::fractional_odd ? 10U : 9U);
    EXPECT_EQ(left, bottom_reversed);
  });
}

TEST_F(TessellatorTest, CountsFollowTheSpecification) {
  EXPECT_EQ(tessellate({.domain = TessellationDomain::triangles}, {1, 1, 1, 0, 1, 0}).corners.size(), 3U);
  EXPECT_EQ(tessellate({.domain = TessellationDomain::triangles}, {2, 1, 1, 0, 1, 0}).corners.size(), 3U * 4);
  EXPECT_EQ(tessellate({.domain = TessellationDomain::quads}, {64, 64, 64, 64, 99, 99}).corners.size(), 3U * 8192);
  EXPECT_EQ(tessellate({.domain = TessellationDomain::isolines}, {4, 6, 0, 0, 0, 0}).corners.size(), 2U * 24);
  EXPECT_EQ(tessellate({.domain = TessellationDomain::quads, .point_mode = true}, {3, 3, 3, 3, 3, 3}).corners.size(),
            16U);
}

TEST_F(TessellatorTest, AnOddInnerLevelOfOnePutsItsVerticesOnTheEdge) {
  const TessellationPattern& pattern = tessellate(
      {.domain = TessellationDomain::quads, .spacing = TessellationSpacing::fractional_odd}, {1, 1, 1, 1, 1, 3});
  EXPECT_EQ(pattern.u.size(), 8U);
  EXPECT_THAT(pattern.u, testing::Each(testing::AnyOf(0.0f, 1.0f)));
}

TEST_F(TessellatorTest, OnlyOuterLevelsDiscardAPatch) {
  const TessellationInterface quads{.domain = TessellationDomain::quads};
  for (const float wild : {0.0f, -1.0f, NAN, -INFINITY}) {
    EXPECT_THAT(tessellate(quads, {1, 1, 1, wild, 1, 1}).corners, testing::IsEmpty());
    EXPECT_EQ(tessellate(quads, {1, 1, 1, 1, wild, wild}).corners.size(), 6U);
  }
}

}  // namespace
}  // namespace tessera::render
