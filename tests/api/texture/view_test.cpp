#include "api/named_texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;

GLuint make_view(GLenum target, GLuint original, GLenum format, int level, int levels, int layer, int layers) {
  const GLuint view = generate(glGenTextures);
  glTextureView(view, target, original, format, level, levels, layer, layers);
  return view;
}

using TextureViewTest = Gl46Test;

TEST_F(TextureViewTest, SharesBitsUnderAnotherFormatAndOutlivesItsOriginal) {
  const GLuint original = create_storage(GL_RGBA8, 1, 1);
  const GLuint view = make_view(GL_TEXTURE_2D, original, GL_R32UI, 0, 1, 0, 1);
  const uint32_t word = 0xff00ff00;
  glTextureSubImage2D(view, 0, 0, 0, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
  EXPECT_THAT(texels_of(original, 1), ElementsAre(green));
  glDeleteTextures(1, &original);
  EXPECT_THAT(texels_of<uint32_t>(view, 1, GL_RED_INTEGER, GL_UNSIGNED_INT), ElementsAre(word));
}

TEST_F(TextureViewTest, AViewOfAViewAddsTheirOffsets) {
  const GLuint array = create_texture(GL_TEXTURE_2D_ARRAY);
  glTextureStorage3D(array, 3, GL_RGBA8, 4, 4, 5);
  glClearTexSubImage(array, 2, 0, 0, 3, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &blue);
  const GLuint outer = make_view(GL_TEXTURE_2D_ARRAY, array, GL_RGBA8, 1, 99, 2, 99);
  const GLuint inner = make_view(GL_TEXTURE_2D, outer, GL_RGBA8, 1, 1, 1, 1);
  EXPECT_EQ(parameter_of(outer, GL_TEXTURE_VIEW_NUM_LAYERS), 3);
  EXPECT_EQ(parameter_of(inner, GL_TEXTURE_VIEW_MIN_LEVEL), 2);
  EXPECT_EQ(parameter_of(inner, GL_TEXTURE_VIEW_MIN_LAYER), 3);
  glBindTextureUnit(0, inner);
  EXPECT_EQ(look_up("sampler2D", "texture(image, uv)"), blue);
}

TEST_F(TextureViewTest, RowsOfA1DArrayCountFromTheViewsFirstLayer) {
  const GLuint array = create_texture(GL_TEXTURE_1D_ARRAY);
  glTextureStorage2D(array, 1, GL_RGBA8, 1, 4);
  const GLuint view = make_view(GL_TEXTURE_1D_ARRAY, array, GL_RGBA8, 0, 1, 2, 2);
  // Rows and layers lie alike in memory, but each layer has a pending clear of its own.
  glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, view, 0);
  glClearColor(1, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glTextureSubImage2D(view, 0, 0, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &green);
  EXPECT_THAT(texels_of(array, 4), ElementsAre(transparent, transparent, red, green));
  EXPECT_THAT(texels_of(view, 2), ElementsAre(red, green));
}

TEST_F(TextureViewTest, MipmapsStayInsideTheView) {
  const GLuint array = create_texture(GL_TEXTURE_2D_ARRAY);
  glTextureStorage3D(array, 2, GL_RGBA8, 2, 2, 2);
  glClearTexImage(array, 0, GL_RGBA, GL_UNSIGNED_BYTE, &red);
  glGenerateTextureMipmap(make_view(GL_TEXTURE_2D, array, GL_RGBA8, 0, 2, 1, 1));
  EXPECT_THAT(texels_of(array, 2, GL_RGBA, GL_UNSIGNED_BYTE, 1), ElementsAre(transparent, red));
}

TEST_F(TextureViewTest, SignedAndUnsignedBlocksAreDecodedApart) {
  const GLuint original = create_storage(GL_COMPRESSED_RED_RGTC1, 4, 4);
  const GLuint view = make_view(GL_TEXTURE_2D, original, GL_COMPRESSED_SIGNED_RED_RGTC1, 0, 1, 0, 1);
  const uint8_t block[8] = {127, 127};
  glCompressedTextureSubImage2D(original, 0, 0, 0, 4, 4, GL_COMPRESSED_RED_RGTC1, sizeof(block), block);
  EXPECT_THAT(texels_of(original, 16), Each(Rgba8{127, 0, 0, 255}));
  glBindTextureUnit(0, view);
  EXPECT_EQ(look_up("sampler2D", "texture(image, uv)"), red);
}

TEST_F(TextureViewTest, RefusesOtherClassesAndTargets) {
  const GLuint original = create_storage(GL_RGBA8, 4, 4);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, make_view(GL_TEXTURE_2D, original, GL_RGB8, 0, 1, 0, 1));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, make_view(GL_TEXTURE_3D, original, GL_RGBA8, 0, 1, 0, 1));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, make_view(GL_TEXTURE_2D, original, GL_RGBA8, 1, 1, 0, 1));
}

}  // namespace
}  // namespace tessera::test
