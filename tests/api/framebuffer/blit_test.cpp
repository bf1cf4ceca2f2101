#include <climits>

#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;

// The read framebuffer holds `texels`, two by two.
class BlitTest : public GlTest {
 protected:
  static constexpr Rgba8 texels[] = {red, green, blue, white};

  BlitTest() {
    const GLuint texture = make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    bind_new_framebuffer(GL_READ_FRAMEBUFFER);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
  }

  static std::vector<Rgba8> read_result(const Rect& rect) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, get_integer(GL_DRAW_FRAMEBUFFER_BINDING));
    return read_pixels(rect);
  }
  static void blit_between(GLuint from, GLuint to, GLbitfield mask, GLenum filter = GL_NEAREST) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, 16, 16, 0, 0, 16, 16, mask, filter);
    glBindFramebuffer(GL_FRAMEBUFFER, to);
  }
};

TEST_F(BlitTest, FlipsAndStretches) {
  glBlitFramebuffer(0, 2, 2, 0, 4, 0, 0, 2, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  EXPECT_THAT(read_result({0, 0, 4, 2}), ElementsAre(white, white, blue, blue, green, green, red, red));
}

TEST_F(BlitTest, FiltersLinearly) {
  glBlitFramebuffer(0, 0, 2, 2, 0, 0, 1, 1, GL_COLOR_BUFFER_BIT, GL_LINEAR);
  EXPECT_THAT(read_result({0, 0, 1, 1}), ElementsAre(IsNear(Rgba8{128, 128, 128, 255})));
}

TEST_F(BlitTest, IsCutByTheScissorAndBothFramebuffers) {
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, 16, 1);
  glBlitFramebuffer(0, 0, 4, 2, -1, 0, 3, 2, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBlitFramebuffer(INT_MIN, INT_MIN, INT_MAX, INT_MAX, INT_MAX, INT_MIN, INT_MIN, -1, GL_COLOR_BUFFER_BIT, GL_LINEAR);
  EXPECT_THAT(read_result({0, 0, 2, 2}), ElementsAre(green, transparent, transparent, transparent));
}

TEST_F(BlitTest, ResolvesEdgesAndCopiesDepthAndStencil) {
  const GLuint multisample = make_target(GL_RGBA8, 16, 16, 4);
  attach_new_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 16, 16, 4);
  clear_to(black);
  glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.25f, 9);
  glEnable(GL_SAMPLE_MASK);
  glSampleMaski(0, 0b0100);
  draw_solid_rect(whole_target, {1, 0, 0, 1});
  blit_between(multisample, 0, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  EXPECT_THAT(read_pixel(5, 5), IsNear(Rgba8{64, 0, 0, 255}));
  EXPECT_NEAR(read_depth(5, 5), 0.25f, 1e-6f);
  EXPECT_EQ(read_stencil(5, 5), 9);
}

TEST_F(BlitTest, RefusesWhatItCannotConvert) {
  const GLuint integers = make_target(GL_RGBA8UI, 16, 16);
  attach_new_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 16, 16);
  const GLuint two_samples = make_target(GL_RGBA8, 16, 16, 2);
  const GLuint four_samples = make_target(GL_RGBA8, 16, 16, 4);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, blit_between(integers, 0, GL_COLOR_BUFFER_BIT));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, blit_between(integers, integers, GL_COLOR_BUFFER_BIT, GL_LINEAR));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, blit_between(integers, 0, GL_DEPTH_BUFFER_BIT));
  EXPECT_GL_ERROR(GL_NO_ERROR, blit_between(integers, 0, GL_STENCIL_BUFFER_BIT));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, blit_between(two_samples, four_samples, GL_COLOR_BUFFER_BIT));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBlitFramebuffer(0, 0, 1, 1, 2, 2, 4, 4, GL_COLOR_BUFFER_BIT, GL_NEAREST));
}

}  // namespace
}  // namespace tessera::test
