// Blits from multisample images that are large enough to be cut into tasks, and have split blocks of samples.
#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using ResolveTest = GlTest;

constexpr int width = 601;
constexpr int height = 250;
constexpr Rect whole{0, 0, width, height};

// Stripes whose slanted edges split some blocks of a multisample target, and leave others whole.
void draw_slanted_edges() {
  clear_to(blue);
  glUseProgram(make_program(R"(
      void main() {
        float left = float(gl_VertexID / 3) * 0.61 - 1.0;
        gl_Position = vec4(left + float(gl_VertexID % 3) * 0.13, gl_VertexID % 3 == 1 ? 0.7 : -1.0, 0, 1);
      })",
                            "out vec4 colour; void main() { colour = vec4(1, 0.4, 0, 0.2); }"));
  glDrawArrays(GL_TRIANGLES, 0, 12);
}

// Blits `area` of `source` to the same place in a new target, and leaves that bound.
GLuint blit_to_new_target(GLuint source, const Rect& area, int samples = 0) {
  const GLuint target = make_target(GL_RGBA8, width, height, samples);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
  const int right = area.x + area.width;
  const int top = area.y + area.height;
  glBlitFramebuffer(area.x, area.y, right, top, area.x, area.y, right, top, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, target);
  return target;
}

TEST_F(ResolveTest, AResolveIsTheMeanOfTheSamples) {
  for (const int samples : {2, 4, 8}) {
    const GLuint texture = make_texture(GL_TEXTURE_2D_MULTISAMPLE);
    glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, GL_RGBA8, width, height, GL_TRUE);
    const GLuint source = bind_new_framebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    glViewport(0, 0, width, height);
    draw_slanted_edges();

    make_target(GL_RGBA8, width, height);
    use_fragment_shader("const int count = " + std::to_string(samples) + R"(;
        uniform sampler2DMS image;
        out vec4 colour;
        void main() {
          colour = vec4(1e-4);  // Halves round up.
          for (int i = 0; i < count; ++i) colour += texelFetch(image, ivec2(gl_FragCoord.xy), i) / count;
        })");
    fill_viewport();
    const Rect unaligned{3, 5, width - 5, height - 6};
    const std::vector<Rgba8> expected = read_pixels(unaligned);
    EXPECT_THAT(expected, testing::Contains(Rgba8{128, 51, 128, 153}));

    blit_to_new_target(source, unaligned);
    EXPECT_TRUE(read_pixels(unaligned) == expected);
    EXPECT_EQ(read_pixel(2, 5), transparent);
  }
}

TEST_F(ResolveTest, CopiesBetweenMultisampleImagesKeepTheSamples) {
  const GLuint source = make_target(GL_RGBA8, width, height, 4);
  draw_slanted_edges();
  const Rect part{6, 7, 301, 102};
  blit_to_new_target(source, whole);
  const std::vector<Rgba8> expected = read_pixels(part);

  blit_to_new_target(blit_to_new_target(source, part, 4), whole);
  EXPECT_TRUE(read_pixels(part) == expected);
  EXPECT_EQ(read_pixel(5, 7), transparent);
}

TEST_F(ResolveTest, AFlippedResolveMirrorsThePicture) {
  const GLuint source = make_target(GL_RGBA8, width, height, 4);
  draw_slanted_edges();
  blit_to_new_target(source, whole);
  const std::vector<Rgba8> upright = read_pixels(whole);

  const GLuint target = make_target(GL_RGBA8, width, height);

  glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
  glBlitFramebuffer(0, 0, width, height, width, height, 0, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, target);
  EXPECT_TRUE(read_pixels(whole) == std::vector<Rgba8>(upright.rbegin(), upright.rend()));
}

}  // namespace
}  // namespace tessera::test
