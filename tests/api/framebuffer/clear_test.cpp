#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;

using ClearTest = GlTest;

TEST_F(ClearTest, ObeysTheScissorAndEveryWriteMask) {
  glClearColor(1, 1, 1, 1);
  glClearStencil(0x1ff);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  glEnable(GL_SCISSOR_TEST);
  glScissor(1, 0, 1, 1);
  glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE);
  glDepthMask(GL_FALSE);
  glStencilMask(0x0f);
  clear_to(transparent);
  glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.5f, 0x03);
  EXPECT_THAT(read_pixels({0, 0, 3, 1}), ElementsAre(white, green, white));
  EXPECT_EQ(read_depth(1, 0), 1);
  EXPECT_EQ(read_stencil(1, 0), 0xf3);
  EXPECT_EQ(read_stencil(2, 0), 0xff);
}

TEST_F(ClearTest, MaskedClearsOfOneAreaAddUp) {
  draw_solid_rect(whole_target, {0, 0, 1, 1});
  glColorMask(GL_TRUE, GL_TRUE, GL_FALSE, GL_FALSE);
  clear_to(white);
  glColorMask(GL_TRUE, GL_FALSE, GL_FALSE, GL_FALSE);
  clear_to(transparent);
  glStencilMask(0x0f);
  glClearBufferfi(GL_DEPTH_STENCIL, 0, 0, 0xff);
  glStencilMask(0x3c);
  glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0xf0);
  EXPECT_EQ(read_pixel(0, 0), (Rgba8{0, 255, 255, 255}));
  EXPECT_EQ(read_depth(0, 0), 1);
  EXPECT_EQ(read_stencil(0, 0), 0x33);
}

TEST_F(ClearTest, IsDiscardedWithTheRasteriser) {
  clear_to(green);
  glEnable(GL_RASTERIZER_DISCARD);
  clear_to(red);
  EXPECT_EQ(read_pixel(0, 0), green);
}

TEST_F(ClearTest, ReachesEveryLayerOfEveryLayeredAttachment) {
  bind_new_framebuffer();
  const GLuint textures[] = {make_texture(GL_TEXTURE_2D_ARRAY), generate(glGenTextures)};
  for (int index = 0; index < 2; ++index) {
    glBindTexture(GL_TEXTURE_2D_ARRAY, textures[index]);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, 2, 2, 2 + index);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + index, textures[index], 0);
  }
  glDrawBuffers(2, std::array<GLenum, 2>{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1}.data());
  clear_to(green);
  for (const GLuint texture : textures) {
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
    EXPECT_THAT(get_texels(GL_TEXTURE_2D_ARRAY), Each(green));
  }
}

TEST_F(ClearTest, BadArgumentsAreRefused) {
  const Vec4 floats{};
  const GLint integers[4] = {};
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glClear(1));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glClearBufferfv(GL_STENCIL, 0, floats.data()));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glClearBufferiv(GL_DEPTH, 0, integers));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glClearBufferfv(GL_DEPTH, 1, floats.data()));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glClearBufferiv(GL_COLOR, get_integer(GL_MAX_DRAW_BUFFERS), integers));
}

}  // namespace
}  // namespace tessera::test
