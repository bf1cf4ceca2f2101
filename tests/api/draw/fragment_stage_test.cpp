// What OpenGL 4 and its extensions add to the fragment stage and the tests and blending after it.
#include <string>

#include "api/raster_helpers.h"

namespace tessera::test {
namespace {

constexpr GLenum depth_bounds_test = 0x8890;

class FragmentStageTest : public Gl46Test {
 protected:
  static constexpr int samples = 4;

  static void use_multisample_target(GLenum format) {
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, generate(glGenTextures));
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, format, target_size, target_size, true);
    glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, get_integer(GL_TEXTURE_BINDING_2D_MULTISAMPLE), 0);
  }

  // The red channel of each sample of one pixel of the multisample target.
  static Vec4 reds_at(int x, int y) {
    const GLuint target = get_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    make_target(GL_RGBA32F, target_size, target_size);
    use_fragment_shader(R"(
      uniform sampler2DMS image;
      out vec4 result;
      void main() { for (int i = 0; i < 4; ++i) result[i] = texelFetch(image, ivec2(gl_FragCoord.xy), i).r; })");
    fill_viewport();
    const Vec4 reds = read_float_pixel(x, y);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    return reds;
  }

  static Vec4 reds_from(const std::string& declarations, const std::string& red) {
    use_multisample_target(GL_RGBA32F);
    use_fragment_shader(declarations + "out vec4 result; void main() { result = vec4(" + red + "); }");
    fill_viewport();
    return reds_at(5, 3);
  }

  static Vec4 sample_xs(float pixel) {
    Vec4 xs;
    for (GLuint sample = 0; sample < samples; ++sample) {
      std::array<float, 2> position{};
      glGetMultisamplefv(GL_SAMPLE_POSITION, sample, position.data());
      xs[sample] = pixel + position[0];
    }
    return xs;
  }

  // Runs `draws` with a shader that counts its invocations.
  template <class Draws>
  static GLuint invocations(const std::string& layout, Draws draws) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, make_buffer(GL_SHADER_STORAGE_BUFFER, std::vector<GLuint>{0}));
    use_fragment_shader(layout + R"(
      layout(binding = 0) buffer Counts { uint count; };
      in vec2 uv;
      out vec4 result;
      void main() { atomicAdd(count, 1u); result = vec4(dFdx(uv.x)); })");
    draws();
    GLuint count = 0;
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof count, &count);
    return count;
  }
};

TEST_F(FragmentStageTest, EachSampleGetsItsOwnIdMaskAndPosition) {
  EXPECT_EQ(reds_from("", "gl_SampleID"), (Vec4{0, 1, 2, 3}));
  EXPECT_EQ(reds_from("", "gl_SampleMaskIn[0] + 0 * gl_SampleID"), (Vec4{1, 2, 4, 8}));
  EXPECT_EQ(reds_from("", "gl_SampleMaskIn[0] + 16 * gl_NumSamples"), (Vec4{79, 79, 79, 79}));
  const Vec4 positions = reds_from("", "gl_SamplePosition.x");
  EXPECT_EQ(positions, sample_xs(0));
}

TEST_F(FragmentStageTest, MinimumSampleShadingMovesTheFragmentToEachSample) {
  EXPECT_EQ(reds_from("", "gl_FragCoord.x"), (Vec4{5.5f, 5.5f, 5.5f, 5.5f}));
  glEnable(GL_SAMPLE_SHADING);
  glMinSampleShading(1);
  const Vec4 xs = reds_from("", "gl_FragCoord.x");
  EXPECT_EQ(xs, sample_xs(5));
}

TEST_F(FragmentStageTest, InputsAreInterpolatedWhereTheShaderAsks) {
  const Vec4 per_sample = reds_from("sample in vec2 uv;", "16 * uv.x");
  const Vec4 xs = sample_xs(5);
  EXPECT_THAT(per_sample, IsNear(xs, 1e-4f));
  EXPECT_NEAR(reds_from("in vec2 uv;", "16 * interpolateAtSample(uv, 2).x")[0], xs[2], 1e-4f);
  EXPECT_NEAR(reds_from("in vec2 uv;", "16 * interpolateAtOffset(uv, vec2(0.25, -0.375)).y")[0], 3.125f, 1e-4f);
  EXPECT_NEAR(reds_from("in vec2 uv;", "16 * interpolateAtCentroid(uv).x")[0], 5.5f, 1e-4f);
}

TEST_F(FragmentStageTest, TheShadersMaskRemovesSamples) {
  use_multisample_target(GL_RGBA8);
  use_fragment_shader("out vec4 result; void main() { result = vec4(1); gl_SampleMask[0] = 6; }");
  fill_viewport();
  EXPECT_EQ(reds_at(5, 3), (Vec4{0, 1, 1, 0}));
}

TEST_F(FragmentStageTest, SideEffectsHappenOnceForEachFragmentEvenIfItIsHiddenOrFails) {
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  const auto draws = [] {
    for (const float depth : {0.5f, -0.5f, 0.0f}) draw_rect({1, 1, 7, 5}, depth);
  };
  EXPECT_EQ(invocations("", draws), 3U * 35);
  glClear(GL_DEPTH_BUFFER_BIT);
  EXPECT_EQ(invocations("layout(early_fragment_tests) in;", draws), 2U * 35);
}

TEST_F(FragmentStageTest, EarlyTestsWriteDepthWhateverTheShaderDoes) {
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  use_fragment_shader("layout(early_fragment_tests) in; void main() { gl_FragDepth = 0.75; discard; }");
  fill_viewport(-0.5f);
  EXPECT_NEAR(read_depth(3, 3), 0.25f, 1e-6f);
}

TEST_F(FragmentStageTest, DiscardedPixelsMaySkipTheRestButTheirNeighboursDoNot) {
  use_fragment_shader(R"(out vec4 result;
    void main() {
      ivec2 at = ivec2(gl_FragCoord.xy);
      if (at.y < 8 && at != ivec2(5, 3)) discard;
      float x = gl_FragCoord.x;
      for (int turn = 0; turn < 3; ++turn) x = log2(exp2(x));
      if (at.x > 11 && at != ivec2(13, 14)) discard;
      for (int turn = 0; turn < 3; ++turn) x = log2(exp2(x));
      result = vec4(dFdx(x));
    })");
  glClearColor(0, 0, 1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  fill_viewport(0);
  for (int y = 0; y < target_size; ++y) {
    for (int x = 0; x < target_size; ++x) {
      const bool is_kept = (y >= 8 && x <= 11) || (x == 5 && y == 3) || (x == 13 && y == 14);
      ASSERT_EQ(read_pixel(x, y), is_kept ? white : (Rgba8{0, 0, 255, 255})) << x << ", " << y;
    }
  }
}

TEST_F(FragmentStageTest, ADiscardedPixelRunsOnlyTheLoopsThatADerivativeFollows) {
  use_fragment_shader(R"(out vec4 result;
    uniform int one = 1;
    void main() {
      int x = int(gl_FragCoord.x), steps = 0;
      if (x % 2 == 1) discard;
      float sum = 0.0, slope = 0.0;
      for (int outer = 0; outer <= one; ++outer) {
        slope = dFdx(sum);
        for (int inner = 0; inner < 4 * one; ++inner) sum += 0.25 * gl_FragCoord.x;
      }
      for (; x != 0; x -= 2 * one) ++steps;  // This would be endless in a discarded pixel.
      result = vec4(slope, steps / 255.0, 0, 1);
    })");
  fill_viewport(0);
  EXPECT_THAT(read_pixels({6, 3, 3, 1}),
              testing::ElementsAre(Rgba8{255, 3, 0, 255}, transparent, Rgba8{255, 4, 0, 255}));
}

TEST_F(FragmentStageTest, HelperLanesKnowWhatTheyAre) {
  use_fragment_shader("out vec4 result; void main() { result = vec4(dFdxFine(float(gl_HelperInvocation))); }");
  draw_rect({4, 4, 1, 1});
  EXPECT_EQ(read_pixel(4, 4), white);
}

TEST_F(FragmentStageTest, TheShaderExportsTheStencilReference) {
  glEnable(GL_STENCIL_TEST);
  glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
  use_fragment_shader(R"(#extension GL_ARB_shader_stencil_export : require
    void main() { gl_FragStencilRefARB = 256 + int(gl_FragCoord.x) + 16 * int(gl_FragCoord.y); })");
  draw_rect({1, 1, 9, 9});
  EXPECT_EQ(read_stencil(5, 6), 101);
  EXPECT_EQ(read_stencil(9, 1), 25);
  EXPECT_EQ(read_stencil(0, 1), 0);
}

TEST_F(FragmentStageTest, DepthBoundsTestTheStoredDepthAndSpareTheStencil) {
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_ALWAYS);
  for (int x = 0; x < 3; ++x) draw_solid_rect({x, 0, 1, 1}, {1, 0, 0, 1}, 0.5f * static_cast<float>(x - 1));
  glDisable(GL_DEPTH_TEST);
  glEnable(GL_STENCIL_TEST);
  glStencilOp(GL_INCR, GL_INCR, GL_INCR);
  glEnable(depth_bounds_test);
  proc<void (*)(double, double)>("glDepthBoundsEXT")(0.4, 0.6);
  draw_solid_rect(whole_target, {0, 1, 0, 1}, 0.9f);
  EXPECT_THAT(read_pixels({0, 0, 3, 1}), testing::ElementsAre(red, green, red));
  EXPECT_EQ(read_stencil(0, 0), 0);
  EXPECT_EQ(read_stencil(1, 0), 1);
}

TEST_F(FragmentStageTest, FetchSeesEachSample) {
  reds_from("", "gl_SampleID");
  use_fragment_shader(R"(#extension GL_EXT_shader_framebuffer_fetch : require
    inout vec4 result;
    void main() { result = result * result + 1; })");
  fill_viewport();
  EXPECT_EQ(reds_at(5, 3), (Vec4{1, 2, 5, 10}));
}

using FramebufferFetchTest = SceneTest;

TEST_F(FramebufferFetchTest, SeesEveryEarlierPrimitiveOfItsOwnDraw) {
  const std::vector<ColoredVertex> triangles = random_triangles(200);
  use_target(0);
  use_shading(R"(#extension GL_EXT_shader_framebuffer_fetch : require
    inout vec4 result;
    void main() { result += 1.0 / 255.0; })");
  draw(GL_TRIANGLES, triangles);
  const std::vector<Rgba8> fetched = picture();
  use_target(0);
  count_fragments();
  draw(GL_TRIANGLES, triangles);
  EXPECT_EQ(differences(fetched, picture()), 0);
  EXPECT_GT(pixels_with_red(3), 0);
}

struct AdvancedCase {
  GLenum equation;
  std::array<float, 3> mixed;  // Of the source (0.2, 0.6, 0.8) and the destination (0.5, 0.2, 0.9).
};

class AdvancedBlendTest : public Gl46Test, public testing::WithParamInterface<AdvancedCase> {};

TEST_P(AdvancedBlendTest, WeighsTheMixedColourByBothAlphas) {
  constexpr Vec4 source{0.2f, 0.6f, 0.8f, 0.5f};
  constexpr Vec4 destination{0.5f, 0.2f, 0.9f, 0.8f};
  make_target(GL_RGBA32F, 4, 4);
  glClearColor(0.4f, 0.16f, 0.72f, 0.8f);
  glClear(GL_COLOR_BUFFER_BIT);
  use_fragment_shader(R"(#extension GL_KHR_blend_equation_advanced : require
    layout(blend_support_all_equations) out;
    out vec4 result;
    void main() { result = vec4(0.1, 0.3, 0.4, 0.5); })");
  glEnable(GL_BLEND);
  glBlendEquation(GetParam().equation);
  fill_viewport();
  Vec4 expected{0, 0, 0, 0.9f};
  for (size_t channel = 0; channel < 3; ++channel) {
    expected[channel] = 0.4f * GetParam().mixed[channel] + 0.1f * source[channel] + 0.4f * destination[channel];
  }
  EXPECT_THAT(read_float_pixel(1, 1), IsNear(expected, 1e-3f));
}

constexpr AdvancedCase advanced_cases[] = {
    {GL_MULTIPLY_KHR, {0.1f, 0.12f, 0.72f}},
    {GL_SCREEN_KHR, {0.6f, 0.68f, 0.98f}},
    {GL_OVERLAY_KHR, {0.2f, 0.24f, 0.96f}},
    {GL_DARKEN_KHR, {0.2f, 0.2f, 0.8f}},
    {GL_LIGHTEN_KHR, {0.5f, 0.6f, 0.9f}},
    {GL_COLORDODGE_KHR, {0.625f, 0.5f, 1}},
    {GL_COLORBURN_KHR, {0, 0, 0.875f}},
    {GL_HARDLIGHT_KHR, {0.2f, 0.36f, 0.96f}},
    {GL_SOFTLIGHT_KHR, {0.35f, 0.2496f, 0.9292f}},
    {GL_DIFFERENCE_KHR, {0.3f, 0.4f, 0.1f}},
    {GL_EXCLUSION_KHR, {0.5f, 0.56f, 0.26f}},
    {GL_HSL_HUE_KHR, {0.0147f, 0.4813f, 0.7147f}},
    {GL_HSL_SATURATION_KHR, {0.481f, 0.2239f, 0.8239f}},
    {GL_HSL_COLOR_KHR, {0.065f, 0.465f, 0.665f}},
    {GL_HSL_LUMINOSITY_KHR, {0.6263f, 0.346f, 1}},
};
INSTANTIATE_TEST_SUITE_P(Equations, AdvancedBlendTest, testing::ValuesIn(advanced_cases));

}  // namespace
}  // namespace tessera::test
