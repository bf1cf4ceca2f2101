// The tiles' shortcuts give the pixels of the general path, on seeded random scenes.
#include "api/raster_helpers.h"

namespace tessera::test {
namespace {

class DepthReuseTest : public SceneTest {
 protected:
  struct Frame {
    std::vector<ColoredVertex> triangles;
    float clear_depth = 1;
    float offset = 0;
    GLenum comparison = GL_LESS;
    Rect scissor = everything;
  };

  static GLuint make_depth_target() {
    const GLuint texture = generate(glGenTextures);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH_COMPONENT24, width, height);
    const GLuint framebuffer = generate(glGenFramebuffers);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture, 0);
    return framebuffer;
  }

  static std::vector<float> depths() {
    std::vector<float> values(size_t{width} * height);
    glReadPixels(0, 0, width, height, GL_DEPTH_COMPONENT, GL_FLOAT, values.data());
    return values;
  }

  static std::vector<float> depths_of(const Frame& frame, bool flushes_after_clear = false) {
    glClearDepth(frame.clear_depth);
    glClear(GL_DEPTH_BUFFER_BIT);
    if (flushes_after_clear) glFinish();
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glEnable(GL_SCISSOR_TEST);
    glDepthFunc(frame.comparison);
    glPolygonOffset(frame.offset, 0);
    glScissor(frame.scissor.x, frame.scissor.y, frame.scissor.width, frame.scissor.height);
    draw(GL_TRIANGLES, frame.triangles);
    glDisable(GL_SCISSOR_TEST);
    return depths();
  }

  // Leaves the frame as it is, or changes one thing in it or in the bound texture.
  void disturb(Frame& frame, GLuint texture) {
    const std::vector<float> patch(size_t{40} * 40, 0.125f);
    switch (random_() % 10) {
      case 0: frame.triangles[random_() % frame.triangles.size()].position[random_() % 3] += 0.1f; break;
      case 1: frame.clear_depth = uniform(0.5f, 1); break;
      case 2: frame.offset = uniform(0, 4); break;
      case 3: frame.comparison = frame.comparison == GL_LESS ? GL_ALWAYS : GL_LESS; break;
      case 4: frame.scissor.x = static_cast<int>(random_() % 100); break;
      case 5: glTextureSubImage2D(texture, 0, 50, 50, 40, 40, GL_DEPTH_COMPONENT, GL_FLOAT, patch.data()); break;
      case 6: draw(GL_TRIANGLES, random_triangles(5)); break;
      case 7:
        glClear(GL_DEPTH_BUFFER_BIT);
        EXPECT_THAT(depths(), testing::Each(testing::FloatNear(frame.clear_depth, 1e-6f)));
        break;
      default: break;
    }
  }
};

TEST_F(DepthReuseTest, FramesDrawnOverEachOtherEqualThoseInNewTextures) {
  const GLuint reused = make_depth_target();
  const GLuint texture = get_integer(GL_TEXTURE_BINDING_2D);
  Frame frame{random_triangles(40)};
  for (int turn = 0; turn < 80; ++turn) {
    const GLuint fresh = make_depth_target();
    const std::vector<float> expected = depths_of(frame);
    glDeleteFramebuffers(1, &fresh);
    glBindFramebuffer(GL_FRAMEBUFFER, reused);
    ASSERT_TRUE(depths_of(frame, turn % 3 == 0) == expected) << "turn " << turn;
    disturb(frame, texture);
  }
}

TEST_F(DepthReuseTest, AQueryCountsARepeatedFrame) {
  make_depth_target();
  const Frame frame{{{at(0, 0)}, {at(2 * width, 0)}, {at(0, 2 * height)}}};
  depths_of(frame);
  const GLuint query = generate(glGenQueries);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  depths_of(frame);
  glEndQuery(GL_SAMPLES_PASSED);
  GLuint count = 0;
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
  EXPECT_EQ(count, GLuint{width * height});
}

class WholeBlockTest : public SceneTest, public testing::WithParamInterface<int> {
 protected:
  // Strips three pixels wide hold no whole block, and cover no whole tile.
  static std::vector<Rgba8> picture_in_strips(const std::vector<ColoredVertex>& triangles, int strip_width) {
    use_target(GetParam());
    glClearColor(0.2f, 0.4f, 0.6f, 0.8f);
    glClear(GL_COLOR_BUFFER_BIT);
    load(triangles);
    glEnable(GL_SCISSOR_TEST);
    for (int x = 0; x < width; x += strip_width) {
      glScissor(x, 0, strip_width, height);
      glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(triangles.size()));
    }
    glDisable(GL_SCISSOR_TEST);
    return picture();
  }

  void expect_strips_to_agree() {
    const std::vector<ColoredVertex> triangles = random_triangles(60);
    EXPECT_EQ(differences(picture_in_strips(triangles, width), picture_in_strips(triangles, 3)), 0);
  }
};

TEST_P(WholeBlockTest, Opaque) { expect_strips_to_agree(); }

TEST_P(WholeBlockTest, Blended) {
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  expect_strips_to_agree();
}

TEST_P(WholeBlockTest, Discarding) {
  use_shading("in vec4 colour; out vec4 result; void main() { if (colour.a < 0.4) discard; result = colour; }");
  expect_strips_to_agree();
}

INSTANTIATE_TEST_SUITE_P(Samples, WholeBlockTest, testing::Values(0, 4));

class ShaderDepthTest : public SceneTest, public testing::WithParamInterface<int> {
 protected:
  struct Outcome {
    std::vector<Rgba8> picture;
    GLuint samples_passed = 0;
  };

  ShaderDepthTest() {
    glEnable(GL_DEPTH_TEST);
    use_shading(R"(in vec4 colour; out vec4 result;
      void main() {
        if (colour.a < 0.3) discard;
        gl_FragDepth = gl_FragCoord.z * colour.g;
        result = pow(colour, vec4(1.7)) * exp(-gl_FragCoord.z) + sin(9.0 * dFdx(colour));
      })");
  }

  // A pass of one triangle overdraws nothing.
  Outcome draw_in_passes(size_t triangles_in_pass) const {
    use_target(GetParam());
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    load(triangles_);
    const GLuint query = generate(glGenQueries);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    for (size_t first = 0; first < triangles_.size(); first += 3 * triangles_in_pass) {
      glDrawArrays(GL_TRIANGLES, static_cast<GLint>(first), static_cast<GLsizei>(3 * triangles_in_pass));
      glFinish();
    }
    glEndQuery(GL_SAMPLES_PASSED);
    Outcome outcome{picture()};
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &outcome.samples_passed);
    return outcome;
  }

  void expect_passes_to_agree() const {
    const Outcome together = draw_in_passes(triangle_count);
    const Outcome singly = draw_in_passes(1);
    EXPECT_EQ(differences(together.picture, singly.picture), 0);
    EXPECT_EQ(together.samples_passed, singly.samples_passed);
  }

  static constexpr int triangle_count = 300;
  const std::vector<ColoredVertex> triangles_ = random_triangles(triangle_count);
};

TEST_P(ShaderDepthTest, Opaque) { expect_passes_to_agree(); }

TEST_P(ShaderDepthTest, Blended) {
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  expect_passes_to_agree();
}

TEST_P(ShaderDepthTest, TheSameSamplesPassWhenColoursAreMasked) {
  for (const bool uses_alpha : {false, true}) {
    if (uses_alpha) glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    glColorMask(false, false, false, false);
    const GLuint masked = draw_in_passes(triangle_count).samples_passed;
    glColorMask(true, true, true, true);
    EXPECT_EQ(masked, draw_in_passes(triangle_count).samples_passed);
  }
}

INSTANTIATE_TEST_SUITE_P(Samples, ShaderDepthTest, testing::Values(0, 4));

}  // namespace
}  // namespace tessera::test
