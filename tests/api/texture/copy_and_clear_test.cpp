// glCopyImageSubData and glClearTexImage.
#include "api/named_texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;

using CopyImageTest = Gl46Test;

TEST_F(CopyImageTest, TexelsBecomeBlocksEvenAtARaggedEdge) {
  const GLuint texels = create_storage(GL_RG32UI, 2, 1);
  const uint32_t blocks[] = {0xf800f800, 0, 0x001f001f, 0};
  glTextureSubImage2D(texels, 0, 0, 0, 2, 1, GL_RG_INTEGER, GL_UNSIGNED_INT, blocks);
  const GLuint compressed = create_storage(GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 5, 1);
  glCopyImageSubData(texels, GL_TEXTURE_2D, 0, 0, 0, 0, compressed, GL_TEXTURE_2D, 0, 0, 0, 0, 2, 1, 1);
  EXPECT_THAT(texels_of(compressed, 5), ElementsAre(red, red, red, red, blue));
}

TEST_F(CopyImageTest, SeesAClearThatIsStillPending) {
  bind_new_framebuffer();
  const GLuint renderbuffer = attach_new_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 128, 128);
  clear_to(green);
  const GLuint texture = create_storage(GL_RGBA8, 2, 1);
  glCopyImageSubData(renderbuffer, GL_RENDERBUFFER, 0, 63, 5, 0, texture, GL_TEXTURE_2D, 0, 0, 0, 0, 2, 1, 1);
  EXPECT_THAT(texels_of(texture, 2), Each(green));
}

TEST_F(CopyImageTest, RefusesRegionsOutsideEitherImage) {
  const GLuint a = create_storage(GL_RGBA8, 4, 4);
  const auto copy = [&](GLint from_x, GLint to_x, GLsizei width) {
    glCopyImageSubData(a, GL_TEXTURE_2D, 0, from_x, 0, 0, a, GL_TEXTURE_2D, 0, to_x, 1, 0, width, 1, 1);
  };
  EXPECT_GL_ERROR(GL_INVALID_VALUE, copy(3, 0, 2));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, copy(0, INT32_MAX, 2));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, copy(0, INT32_MIN, 2));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, copy(INT32_MAX, 0, INT32_MAX));
}

TEST_F(CopyImageTest, TheOlderExtensionNeedsIdenticalFormats) {
  const auto copy = [](GLuint from, GLuint to) {
    proc<PFNGLCOPYIMAGESUBDATAPROC>("glCopyImageSubDataNV")(from, GL_TEXTURE_2D, 0, 0, 0, 0, to, GL_TEXTURE_2D, 0, 0, 0,
                                                            0, 1, 1, 1);
  };
  const GLuint source = create_storage(GL_RGBA8, 1, 1);
  EXPECT_GL_ERROR(GL_NO_ERROR, copy(source, create_storage(GL_RGBA8, 1, 1)));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, copy(source, create_storage(GL_R32F, 1, 1)));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, copy(source, generate(glGenTextures)));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, copy(source, 99));
}

using ClearTextureTest = Gl46Test;

TEST_F(ClearTextureTest, FillsABoxAndNullMeansZero) {
  const GLuint texture = create_storage(GL_RGBA8, 3, 1);
  const Vec4 colour{0, 1, 0, 1};
  glClearTexImage(texture, 0, GL_RGBA, GL_FLOAT, colour.data());
  glClearTexSubImage(texture, 0, 1, 0, 0, 1, 1, 1, GL_RGBA, GL_FLOAT, nullptr);
  EXPECT_THAT(texels_of(texture, 3), ElementsAre(green, transparent, green));
}

TEST_F(ClearTextureTest, ReachesDepthAndStencilTogether) {
  const GLuint texture = create_storage(GL_DEPTH24_STENCIL8, 2, 1);
  const uint32_t value = 0x12345678;
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glClearTexImage(texture, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, &value));
  glClearTexImage(texture, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, &value);
  EXPECT_THAT(texels_of<uint32_t>(texture, 2, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8), Each(value));
}

TEST_F(ClearTextureTest, ReachesEverySampleOfAnEdge) {
  const GLuint texture = create_texture(GL_TEXTURE_2D_MULTISAMPLE);
  glTextureStorage2DMultisample(texture, 4, GL_RGBA8, 2, 1, GL_TRUE);
  bind_new_framebuffer();
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
  glEnable(GL_SAMPLE_MASK);
  glSampleMaski(0, 0b1000);
  draw_solid_rect(whole_target, {1, 0, 0, 1});
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glBindTextureUnit(0, texture);
  const auto last_samples = [] {
    draw_lookup("sampler2DMS", "texelFetch(image, ivec2(gl_FragCoord), 3)");
    return read_pixels({0, 0, 2, 1});
  };
  glClearTexSubImage(texture, 0, 1, 0, 0, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &green);
  EXPECT_THAT(last_samples(), ElementsAre(red, green));
  glClearTexImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, &blue);
  EXPECT_THAT(last_samples(), Each(blue));
}

}  // namespace
}  // namespace tessera::test
