// The renderer reorders, hides and packs work. These check that the picture is the one that drawing in order gives.
#include "api/raster_helpers.h"

namespace tessera::test {
namespace {

class DrawOrderTest : public SceneTest, public testing::WithParamInterface<int> {
 protected:
  DrawOrderTest() { start_picture(); }

  void start_picture() {
    use_target(GetParam());
    glDepthMask(true);
    glColorMask(true, true, true, true);
    glDisable(GL_SCISSOR_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  }

  void choose_state(std::mt19937& choices, const std::vector<GLuint>& programs) {
    const auto sometimes = [&](GLenum capability, uint32_t one_in) {
      (choices() % one_in == 0 ? glEnable : glDisable)(capability);
    };
    glUseProgram(programs[choices() % programs.size()]);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(choices() % 3 == 0 ? GL_NEVER + choices() % 8 : GL_LESS);
    glDepthMask(choices() % 4 != 0);
    glColorMask(true, choices() % 6 != 0, true, true);
    sometimes(GL_BLEND, 3);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    sometimes(GL_STENCIL_TEST, 4);
    glStencilFunc(GL_NEVER + choices() % 8, 1, 3);
    glStencilOp(GL_INVERT, GL_INCR_WRAP, GL_INCR);
    sometimes(GL_SAMPLE_ALPHA_TO_COVERAGE, 8);
    sometimes(GL_SCISSOR_TEST, 4);
    glScissor(static_cast<GLint>(choices() % 60), static_cast<GLint>(choices() % 60), 131, 70);
    if (choices() % 8 == 0) glClear(glIsEnabled(GL_SCISSOR_TEST) ? GL_COLOR_BUFFER_BIT : GL_DEPTH_BUFFER_BIT);
  }
};
INSTANTIATE_TEST_SUITE_P(Samples, DrawOrderTest, testing::Values(0, 2, 4, 8));

TEST_P(DrawOrderTest, RandomDrawsGiveWhatOnePrimitiveAtATimeGives) {
  std::vector<GLuint> programs;
  for (const char* body :
       {"", "result.b = fract(40.0 * dFdx(colour.r));", "if (colour.r < 0.4) discard;",
        "if (colour.r + colour.g > 1.85) discard;", "gl_FragDepth = colour.g;", "result.g = gl_FragCoord.z;"}) {
    use_shading(std::string("in vec4 colour; out vec4 result; void main() { result = colour; ") + body + " }");
    programs.push_back(get_integer(GL_CURRENT_PROGRAM));
  }
  constexpr int draws = 48;
  constexpr int vertices_per_draw = 60;
  load(random_triangles(draws * vertices_per_draw / 3));
  glPointSize(3);

  const auto draw_scene = [&](bool one_at_a_time) {
    start_picture();
    std::mt19937 choices(GetParam());
    for (int first = 0; first < draws * vertices_per_draw; first += vertices_per_draw) {
      choose_state(choices, programs);
      const int corners = choices() % 4 != 0 ? 3 : 1 + static_cast<int>(choices() % 2);
      const GLenum mode = corners == 3 ? GL_TRIANGLES : corners == 2 ? GL_LINES : GL_POINTS;
      const int step = one_at_a_time ? corners : vertices_per_draw;
      for (int vertex = first; vertex < first + vertices_per_draw; vertex += step) {
        glDrawArrays(mode, vertex, step);
        if (one_at_a_time) glFinish();
      }
    }
    glDisable(GL_SCISSOR_TEST);
    return picture();
  };
  const std::vector<Rgba8> together = draw_scene(false);
  EXPECT_GT(differences(together, std::vector<Rgba8>(together.size())), width * height / 2);
  EXPECT_EQ(differences(together, draw_scene(true)), 0);
}

// Such a shader counts as not setting depth. Scaling by a uniform hides that from the driver.
TEST_P(DrawOrderTest, CopyingTheFragmentsDepthGivesWhatSettingItDoes) {
  const std::vector<ColoredVertex> triangles = random_triangles(1000);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(1, 100);
  const auto draw_scene = [&](const std::string& depth) {
    use_shading(
        "uniform float one = 1.0; in vec4 colour; out vec4 result; void main() { result = colour; gl_FragDepth = " +
        depth + "; }");
    start_picture();
    glDepthFunc(GL_LESS);
    for (const GLenum mode : {GL_TRIANGLES, GL_LINES, GL_POINTS}) draw(mode, triangles);
    // Shows wherever the stored depth is not exactly the fragment's.
    use_shading("out vec4 result; void main() { result = vec4(0.5); }");
    glColorMask(false, false, false, true);
    glDepthFunc(GL_EQUAL);
    draw(GL_TRIANGLES, triangles);
    glColorMask(true, true, true, true);
    return picture();
  };
  const std::vector<Rgba8> copied = draw_scene("gl_FragCoord.z");
  EXPECT_GT(differences(copied, std::vector<Rgba8>(copied.size())), width * height / 2);
  EXPECT_EQ(differences(copied, draw_scene("gl_FragCoord.z * one")), 0);
}

// Stencil, queries and late tests each take the rasteriser off its fastest path.
TEST_P(DrawOrderTest, EveryPathOfTheRasteriserGivesTheSamePixels) {
  const std::vector<ColoredVertex> triangles = random_triangles(3000);
  glEnable(GL_DEPTH_TEST);
  for (const GLenum mode : {GL_TRIANGLES, GL_LINES, GL_POINTS}) {
    const auto draw_scene = [&] {
      start_picture();
      draw(mode, triangles);
      return picture();
    };
    use_shading(plain_shading);
    const std::vector<Rgba8> plain = draw_scene();
    glEnable(GL_STENCIL_TEST);
    EXPECT_EQ(differences(plain, draw_scene()), 0);
    glDisable(GL_STENCIL_TEST);
    use_shading("in vec4 colour; out vec4 result; void main() { if (colour.r > 1e9) discard; result = colour; }");
    EXPECT_EQ(differences(plain, draw_scene()), 0);
    glEnable(GL_STENCIL_TEST);
    EXPECT_EQ(differences(plain, draw_scene()), 0);
    glDisable(GL_STENCIL_TEST);
  }
}

TEST_P(DrawOrderTest, BlendingOpaqueColoursIsTheSameAsWritingThem) {
  const std::vector<ColoredVertex> triangles = random_triangles(500);
  use_shading("in vec4 colour; out vec4 result; void main() { result = vec4(1.2 * colour.rgb - 0.1, 1); }");
  glEnable(GL_DEPTH_TEST);
  draw(GL_TRIANGLES, triangles);
  const std::vector<Rgba8> written = picture();
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  for (const auto set_stencil_test : {glDisable, glEnable}) {  // A stencil test makes the renderer really blend.
    start_picture();
    set_stencil_test(GL_STENCIL_TEST);
    draw(GL_TRIANGLES, triangles);
    EXPECT_EQ(differences(written, picture()), 0);
  }
}

// The renderer bets that a shader will not discard until it has seen it do so, and checks only visible pixels.
TEST_P(DrawOrderTest, AFirstDiscardCountsEvenWhereALaterDrawHidesIt) {
  glEnable(GL_DEPTH_TEST);
  use_fragment_shader("out vec4 c; void main() { if (gl_FragCoord.x < 5.0) discard; c = vec4(1); }");
  fill_viewport(0);
  glDepthMask(false);
  draw_solid_rect(everything, {1, 0, 0, 1}, -0.5f);
  draw_solid_rect(everything, {0, 1, 0, 1}, 0.5f);
  const std::vector<Rgba8> pixels = picture();
  EXPECT_EQ(pixels[4], green);
  EXPECT_EQ(pixels[5], red);
}

using DepthOnlyTest = SceneTest;

TEST_F(DepthOnlyTest, ADepthOnlyPassLeavesTheDepthsOfAShadedOne) {
  const std::vector<ColoredVertex> triangles = random_triangles(400);
  glEnable(GL_DEPTH_TEST);
  glClearDepth(0.5);
  const auto depths = [&](bool shades) {
    glColorMask(shades, shades, shades, shades);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw(GL_TRIANGLES, triangles);
    std::vector<uint32_t> values(size_t{width} * height);
    glReadPixels(0, 0, width, height, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, values.data());
    return values;
  };
  for (GLenum comparison = GL_LESS; comparison <= GL_ALWAYS; ++comparison) {
    glDepthFunc(comparison);
    EXPECT_TRUE(depths(false) == depths(true)) << comparison;
  }
}

TEST_P(DrawOrderTest, QueriesCountSamplesThatAreHiddenLater) {
  glEnable(GL_DEPTH_TEST);
  const GLuint query = generate(glGenQueries);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  draw_solid_rect({0, 0, 100, 100}, {1, 0, 0, 1}, 0.5f);
  draw_solid_rect({0, 0, 100, 100}, {0, 1, 0, 1}, 0);
  draw_solid_rect({0, 0, 100, 100}, {0, 0, 1, 1}, 0.7f);
  glEndQuery(GL_SAMPLES_PASSED);
  GLint samples = 0;
  glGetQueryObjectiv(query, GL_QUERY_RESULT, &samples);
  EXPECT_EQ(samples, 2 * 100 * 100 * std::max(GetParam(), 1));
  EXPECT_EQ(picture()[0], green);
}

using ManyDrawsTest = SceneTest;

TEST_F(ManyDrawsTest, ADrawThatOutgrowsTheMemoryBudgetKeepsItsOrder) {
  constexpr int instances = 400'000;
  glUseProgram(make_program(R"(
      flat out int id;
      void main() {
        id = gl_InstanceID;
        gl_Position = vec4((vec2(id % 200, id / 200 % 100) + 0.5) / vec2(101.5, 70.5) - 1.0, 0, 1);
      })",
                            "flat in int id; out vec4 c; void main() { c = vec4(id / 20000, 0, 0, 255) / 255.0; }"));
  glDrawArraysInstanced(GL_POINTS, 0, 1, instances);
  EXPECT_EQ(pixels_with_red(instances / 20000 - 1), 20000);
}

// Tiles of a very large image are stored in another way.
TEST_F(ManyDrawsTest, ALargeTargetGetsThePixelsOfASmallOne) {
  const std::vector<ColoredVertex> triangles = random_triangles(300);
  draw(GL_TRIANGLES, triangles);
  const std::vector<Rgba8> small = read_pixels(everything);
  make_target(GL_RGBA8, 2100, 2100);
  glViewport(0, 0, width, height);
  draw(GL_TRIANGLES, triangles);
  EXPECT_EQ(differences(small, read_pixels(everything)), 0);
}

TEST_F(ManyDrawsTest, EachDrawSeesItsBufferAsItWasAtTheCall) {
  // A small buffer is copied when it changes, and a change to a large one is queued.
  for (const size_t vertex_count : {1, 50'000}) {
    glClear(GL_COLOR_BUFFER_BIT);
    load(std::vector<ColoredVertex>(vertex_count));
    for (int x = 0; x < 100; ++x) {
      const Vec4 position = at(static_cast<float>(x) + 0.5f, 3.5f);
      glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof position, position.data());
      glDrawArrays(GL_POINTS, 0, 1);
    }
    EXPECT_EQ(pixels_with_red(255), 100);
  }
}

TEST_F(ManyDrawsTest, ARingOfVerticesIsRewrittenOnlyBehindTheDrawsThatReadIt) {
  load(std::vector<ColoredVertex>(5000));
  make_buffer(GL_ELEMENT_ARRAY_BUFFER, std::vector<uint16_t>{0, 1, 2, 3, 4, 5, 6});
  for (int point = 0; point < 600; ++point) {
    const int slot = point % 7;
    const int row = point / 100;
    const Vec4 position = at(static_cast<float>(point % 100) + 0.5f, static_cast<float>(row) + 0.5f);
    glBufferSubData(GL_ARRAY_BUFFER, slot * GLintptr{sizeof(ColoredVertex)}, sizeof position, position.data());
    if (point % 2 == 0) {
      glDrawArrays(GL_POINTS, slot, 1);
    } else {
      glDrawElements(GL_POINTS, 1, GL_UNSIGNED_SHORT, reinterpret_cast<void*>(slot * sizeof(uint16_t)));
    }
  }
  EXPECT_EQ(pixels_with_red(255), 600);
}

TEST_F(ManyDrawsTest, ClearsThatAreStillPendingShowThroughPartialClearsAndDraws) {
  glClearColor(0, 0, 1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  draw_solid_rect({60, 60, 10, 10}, {0, 1, 0, 1});
  EXPECT_EQ(read_pixel(65, 65), green);
  glClear(GL_COLOR_BUFFER_BIT);  // The same colour again, which most tiles still hold.
  EXPECT_EQ(read_pixel(65, 65), blue);

  glEnable(GL_SCISSOR_TEST);
  glScissor(3, 5, 150, 130);
  glColorMask(true, false, false, false);
  glClearColor(1, 1, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);
  glDisable(GL_SCISSOR_TEST);
  EXPECT_EQ(read_pixel(100, 100), (Rgba8{255, 0, 255, 255}));
  EXPECT_EQ(pixels_with_red(255), 150 * 130);
}

}  // namespace
}  // namespace tessera::test
