// Which pixels and samples a primitive covers, and what its varyings are there.
#include <cmath>
#include <limits>

#include "api/draw/plain_stages.h"
#include "api/raster_helpers.h"

namespace tessera::test {
namespace {

using RasterisationTest = SceneTest;

struct Subpixel {
  int64_t x;
  int64_t y;
};

// GL 4.6 core, 14.6.1, in exact arithmetic. Left and bottom edges own the samples that lie on them.
bool covers(std::array<Subpixel, 3> corners, Subpixel sample) {
  const auto side = [](Subpixel a, Subpixel b, Subpixel p) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
  };
  const int64_t area = side(corners[0], corners[1], corners[2]);
  if (area < 0) std::swap(corners[1], corners[2]);
  for (int edge = 0; edge < 3; ++edge) {
    const Subpixel from = corners[edge];
    const Subpixel to = corners[(edge + 1) % 3];
    const bool owns_ties = to.y < from.y || (to.y == from.y && to.x > from.x);
    if (side(from, to, sample) < (owns_ties ? 0 : 1)) return false;
  }
  return area != 0;
}

TEST_F(RasterisationTest, TrianglesOfAnySizeCoverExactlyTheirPixels) {
  constexpr int view = 256;  // A power of two, so that positions reach the window without rounding.
  glViewport(0, 0, view, view);
  count_fragments();
  std::vector<ColoredVertex> vertices;
  std::vector<uint8_t> expected(size_t{width} * height);
  for (int triangle = 0; triangle < 260; ++triangle) {
    const int64_t reach = 256 << triangle % 13;
    const int64_t grid = triangle % 2 == 0 ? 1 : 128;  // Half of them have corners and edges right on pixel centres.
    const auto near = [&](int64_t centre) {
      return (centre - reach + static_cast<int64_t>(random_() % (2 * reach))) / grid * grid;
    };
    const Subpixel centre{static_cast<int64_t>(random_() % (width << 8)),
                          static_cast<int64_t>(random_() % (height << 8))};
    std::array<Subpixel, 3> corners;
    for (Subpixel& corner : corners) {
      corner = {near(centre.x), near(centre.y)};
      vertices.push_back(
          {{static_cast<float>(corner.x) / (view * 128) - 1, static_cast<float>(corner.y) / (view * 128) - 1, 0, 1}});
    }
    for (int pixel = 0; pixel < width * height; ++pixel) {
      expected[pixel] += covers(corners, {pixel % width * 256 + 128, pixel / width * 256 + 128});
    }
  }
  draw(GL_TRIANGLES, vertices);

  std::vector<uint8_t> counts;
  for (const Rgba8& pixel : read_pixels(everything)) counts.push_back(pixel.r);
  EXPECT_TRUE(counts == expected);
}

class SampledRasterisationTest : public SceneTest, public testing::WithParamInterface<int> {
 protected:
  SampledRasterisationTest() { use_target(GetParam()); }
};
INSTANTIATE_TEST_SUITE_P(Samples, SampledRasterisationTest, testing::Values(0, 2, 4, 8));

TEST_P(SampledRasterisationTest, AFanFarLargerThanTheGuardBandCoversEverySampleOnce) {
  count_fragments();
  std::vector<ColoredVertex> fan = {{at(77.3f, 50.5f)}};
  for (int spoke = 0; spoke < 97; ++spoke) {
    const float angle = static_cast<float>(spoke) * 6.2831853f / 97;
    const float radius = spoke % 2 == 0 ? 400.0f : 3e6f;
    fan.push_back({at(77 + radius * std::cos(angle), 50 + radius * std::sin(angle), 0, uniform(0.1f, 9))});
  }
  fan.push_back(fan[1]);
  draw(GL_TRIANGLE_FAN, fan);
  EXPECT_EQ(pixels_with_red(1), width * height);
}

TEST_P(SampledRasterisationTest, AMeshOfTrianglesSmallerThanPixelsHasNoGapsOrOverlaps) {
  constexpr int side = 330;
  count_fragments();
  std::vector<ColoredVertex> vertices;
  std::vector<uint32_t> indices;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const float x = (static_cast<float>(column) + uniform(-0.2f, 0.2f)) * (width + 4) / side - 2;
      const float y = (static_cast<float>(row) + uniform(-0.2f, 0.2f)) * (height + 4) / side - 2;
      vertices.push_back({at(x, y)});
      const uint32_t here = row * side + column;
      if (row > 0 && column > 0)
        indices.insert(indices.end(), {here, here - 1, here - side, here - side, here - 1, here - side - 1});
    }
  }
  load(vertices);
  make_buffer(GL_ELEMENT_ARRAY_BUFFER, indices);
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(indices.size()), GL_UNSIGNED_INT, nullptr);
  EXPECT_EQ(pixels_with_red(1), width * height);
}

TEST_P(SampledRasterisationTest, AnEdgeThroughAPixelCoversTheSamplesOnItsSide) {
  draw(GL_TRIANGLES, {{at(10.5f, -500)}, {at(10.5f, 500)}, {at(-900, 0)}});
  const std::vector<Rgba8> pixels = picture();
  EXPECT_EQ(pixels[9], white);
  EXPECT_NEAR(pixels[10].r, GetParam() == 0 ? 0 : 128, 1);
  EXPECT_EQ(pixels[11], transparent);
}

TEST_P(SampledRasterisationTest, PositionsThatAreNotNumbersDrawNothing) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const float infinity = std::numeric_limits<float>::infinity();
  for (const GLenum mode : {GL_TRIANGLES, GL_LINES, GL_POINTS}) {
    for (const Vec4 wild : {Vec4{nan, 0, 0, 1}, Vec4{0, 0, 0, nan}, Vec4{0, infinity, 0, 1}, Vec4{0, 0, 0, 0}}) {
      draw(mode, {{wild}, {wild}, {mode == GL_POINTS ? wild : at(5, 5)}});
    }
  }
  EXPECT_EQ(pixels_with_red(0), width * height);
}

TEST_F(RasterisationTest, VaryingsAreRightWhereATriangleIsCutByTheNearPlane) {
  // A floor one unit below the eye, which runs from behind it into the distance. Red is a tenth of the distance.
  const auto on_floor = [](float x, float distance) {
    return ColoredVertex{{x, -1, distance - 0.2f, distance}, {distance / 10}};
  };
  draw(GL_TRIANGLES, {on_floor(-300, -5), on_floor(300, -5), on_floor(0, 50)});
  for (const int y : {0, 30, 55}) {
    const float distance = -1 / ((static_cast<float>(y) + 0.5f) * 2 / height - 1);
    EXPECT_NEAR(read_pixel(20, y).r, distance * 25.5f, 1) << y;
  }
  EXPECT_EQ(read_pixel(20, height - 1), transparent);
}

TEST_F(RasterisationTest, DepthClampingKeepsWhatLiesBeyondTheFarPlane) {
  const std::vector<ColoredVertex> ramp = {{at(0, -900, 0)}, {at(0, 900, 0)}, {at(400, 0, 4)}};
  draw(GL_TRIANGLES, ramp);
  EXPECT_EQ(read_pixel(99, 5), white);
  EXPECT_EQ(read_pixel(100, 5), transparent);
  glEnable(GL_DEPTH_CLAMP);
  draw(GL_TRIANGLES, ramp);
  EXPECT_EQ(read_pixel(150, 5), white);
}

TEST_F(RasterisationTest, ALineLeavesOutItsLastPixelInEveryDirection) {
  count_fragments();
  const std::array<std::array<int, 2>, 8> ends = {
      {{40, 0}, {-40, 0}, {0, 40}, {0, -40}, {40, 13}, {-40, 13}, {13, -40}, {-40, -40}}};
  for (const auto& [x, y] : ends) {
    glClear(GL_COLOR_BUFFER_BIT);
    draw(GL_LINES, {{at(70.5f, 70.5f)}, {at(70.5f + static_cast<float>(x), 70.5f + static_cast<float>(y))}});
    EXPECT_EQ(pixels_with_red(1), 40) << x << ", " << y;
    EXPECT_EQ(read_pixel(70, 70).r, 1);
    EXPECT_EQ(read_pixel(70 + x, 70 + y).r, 0);
  }
}

TEST_F(RasterisationTest, WideLinesAndPointsCoverTheirArea) {
  count_fragments();
  glLineWidth(5);
  draw(GL_LINES, {{at(10, 30)}, {at(110, 70)}});
  EXPECT_EQ(pixels_with_red(1), 500);
  glClear(GL_COLOR_BUFFER_BIT);
  glPointSize(9);
  draw(GL_POINTS, {{at(63.7f, 64.2f)}, {at(-1, 20)}});  // The second is clipped by its centre.
  EXPECT_EQ(pixels_with_red(1), 81);
}

TEST_F(RasterisationTest, SmoothTrianglesCoverTheirShareOfEachPixel) {
  make_target(GL_RGBA32F, width, height);
  glEnable(GL_POLYGON_SMOOTH);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE);
  // Across tiles, with a diagonal that must leave no seam; and one that misses its pixel's centre.
  draw(GL_TRIANGLE_STRIP, {{at(10.75f, 20.5f)}, {at(150.25f, 20.5f)}, {at(10.75f, 90)}, {at(150.25f, 90)}});
  draw(GL_TRIANGLES, {{at(3, 3)}, {at(3.5f, 3)}, {at(3, 3.5f)}});
  const auto overlap = [](int pixel, float low, float high) {
    return std::max(0.0f, std::min<float>(pixel + 1, high) - std::max<float>(pixel, low));
  };
  std::vector<float> reds(size_t{width} * height);
  glReadPixels(0, 0, width, height, GL_RED, GL_FLOAT, reds.data());
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const float area = x == 3 && y == 3 ? 0.125f : overlap(x, 10.75f, 150.25f) * overlap(y, 20.5f, 90);
      ASSERT_NEAR(reds[y * width + x], area, 1e-3) << x << ", " << y;
    }
  }
}

TEST_F(RasterisationTest, AnOutlineHasTheFlatColourAndFacingOfItsTriangle) {
  glUseProgram(make_program(R"(
      layout(location = 0) in vec4 position;
      flat out int id;
      void main() { gl_Position = position; id = gl_VertexID; })",
                            "flat in int id; out vec4 c; void main() { c = vec4(id == 2, gl_FrontFacing, 0, 1); }"));
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  draw(GL_TRIANGLES, {{at(10.5f, 10.5f)}, {at(10.5f, 90.5f)}, {at(90.5f, 10.5f)}});
  EXPECT_EQ(read_pixel(10, 50), red);
  EXPECT_EQ(read_pixel(50, 10), red);
  EXPECT_EQ(read_pixel(30, 30), transparent);
}

TEST_F(RasterisationTest, TheOutlinesOfALongStripAreItsEdgesAsLines) {
  std::vector<ColoredVertex> strip;
  for (int vertex = 0; vertex < 700; ++vertex) {
    const auto jitter = [&] { return static_cast<float>(random_() % 900) / 100; };
    const int row = vertex / 7;
    strip.push_back({at(static_cast<float>(vertex % 140) + jitter(), static_cast<float>(row) + jitter())});
  }
  std::vector<ColoredVertex> edges;
  for (size_t first = 0; first + 2 < strip.size(); ++first) {
    const std::array corners = {strip[first + first % 2], strip[first + 1 - first % 2], strip[first + 2]};
    for (size_t corner = 0; corner < 3; ++corner)
      edges.insert(edges.end(), {corners[corner], corners[(corner + 1) % 3]});
  }
  count_fragments();
  draw(GL_LINES, edges);
  const std::vector<Rgba8> expected = read_pixels(everything);
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  for (const auto set : {glDisable, glEnable}) {
    set(GL_POLYGON_OFFSET_LINE);
    glClear(GL_COLOR_BUFFER_BIT);
    draw(GL_TRIANGLE_STRIP, strip);
    EXPECT_TRUE(read_pixels(everything) == expected);
  }
}

TEST_F(RasterisationTest, AnOutlinesOffsetIsAddedOnceToSharedVertices) {
  glEnable(GL_DEPTH_TEST);
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_POLYGON_OFFSET_LINE);
  glPolygonOffset(0, -100'000);
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  draw(GL_TRIANGLES, {{at(100.5f, 10.5f, 0.5f)}, {at(100.5f, 90.5f, 0.5f)}, {at(120.5f, 10.5f, 0.5f)}});
  draw(GL_TRIANGLE_STRIP,
       {{at(10.5f, 10.5f, 0.5f)}, {at(10.5f, 90.5f, 0.5f)}, {at(90.5f, 10.5f, 0.5f)}, {at(90.5f, 90.5f, 0.5f)}});
  EXPECT_LT(read_depth(100, 50), 0.749f);
  EXPECT_EQ(read_depth(10, 80), read_depth(100, 50));
  EXPECT_EQ(read_depth(90, 20), read_depth(100, 50));
}

TEST_P(SampledRasterisationTest, AMaskedClearOfAnyRectangleKeepsTheOtherChannelsOfEachSample) {
  const Vec4 yellow = {1, 1, 0, 0};
  draw(GL_TRIANGLES, {{at(0, 0), yellow}, {at(140, 3), yellow}, {at(9, 97), yellow}});
  std::vector<Rgba8> expected = picture();
  glColorMask(GL_FALSE, GL_TRUE, GL_TRUE, GL_FALSE);
  glEnable(GL_SCISSOR_TEST);
  for (int turn = 0; turn < 40; ++turn) {
    const auto below = [&](int limit) { return static_cast<int>(random_() % limit); };
    const Rect area{below(width - 30), below(height - 30), 1 + below(30), 1 + below(30)};
    glScissor(area.x, area.y, area.width, area.height);
    glClearColor(1, static_cast<float>(turn) / 255, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    for (int pixel = 0; pixel < area.width * area.height; ++pixel) {
      Rgba8& colour = expected[(area.y + pixel / area.width) * width + area.x + pixel % area.width];
      colour = {colour.r, static_cast<uint8_t>(turn), 255, colour.a};
    }
  }
  glDisable(GL_SCISSOR_TEST);
  EXPECT_TRUE(picture() == expected);
}

TEST_F(RasterisationTest, PolygonOffsetSeparatesCoplanarTriangles) {
  glEnable(GL_DEPTH_TEST);
  glClear(GL_DEPTH_BUFFER_BIT);
  const auto slope = [](Vec4 colour) {
    draw(GL_TRIANGLES, {{at(-9, -9, 0.2f), colour}, {at(900, 0, 0.9f), colour}, {at(0, 900, 0.5f), colour}});
  };
  slope({1, 0, 0, 1});
  slope({0, 0, 0, 1});
  EXPECT_EQ(pixels_with_red(255), width * height);
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(0, -1);
  slope({0, 1, 0, 1});
  EXPECT_EQ(pixels_with_red(0), width * height);
}

TEST_F(RasterisationTest, OneUnitOfPolygonOffsetChangesEveryFloatDepth) {
  make_target(GL_RGBA8, width, height);
  const GLuint depth = generate(glGenRenderbuffers);
  glBindRenderbuffer(GL_RENDERBUFFER, depth);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT32F, width, height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_POLYGON_OFFSET_FILL);
  const auto slope = [](GLenum test, float units, Vec4 colour) {
    glDepthFunc(test);
    glPolygonOffset(0, units);
    draw(GL_TRIANGLES, {{at(-9, -9, 0.6f), colour}, {at(900, 0, 0.9f), colour}, {at(0, 900, 0.7f), colour}});
  };
  for (const float units : {-1.0f, 1.0f}) {
    slope(GL_ALWAYS, 0, {1, 0, 0, 1});
    slope(GL_EQUAL, units, {0, 1, 0, 1});
    EXPECT_EQ(pixels_with_red(255), width * height) << units;
  }
}

using EsPointTest = EsTest;

TEST_F(EsPointTest, AWidePointIsCutAtTheViewportWhereverItsCentreIs) {
  glUseProgram(make_program(
      {{GL_VERTEX_SHADER, "void main() { gl_Position = vec4(1.25, 0, 0, 1); gl_PointSize = 6.0; }"}, shades_green}));
  glViewport(0, 0, 8, 16);
  glDrawArrays(GL_POINTS, 0, 1);
  EXPECT_THAT(read_pixels({5, 8, 4, 1}), testing::ElementsAre(transparent, green, green, transparent));
}

}  // namespace
}  // namespace tessera::test
