// Sizes and offsets of images that overflow an integer.
#include "api/named_texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;

using ImageSizeTest = Gl46Test;

TEST_F(ImageSizeTest, StorageWhoseSizeWrapsIn32BitsIsOutOfMemory) {
  const GLuint array = create_texture(GL_TEXTURE_2D_ARRAY);
  EXPECT_GL_ERROR(GL_OUT_OF_MEMORY, glTextureStorage3D(array, 1, GL_RGBA32F, 16384, 16384, 2048));
  EXPECT_GL_ERROR(GL_OUT_OF_MEMORY, glTextureStorage3D(array, 1, GL_R8, 16384, 16384, 16));
  EXPECT_EQ(parameter_of(array, GL_TEXTURE_IMMUTABLE_FORMAT), GL_FALSE);
  glTextureStorage3D(array, 1, GL_RGBA8, 1, 1, 2048);
  EXPECT_THAT(texels_of(array, 2048), Each(transparent));
}

TEST_F(ImageSizeTest, HugePixelStoreModesCannotWrapIntoABuffer) {
  const GLuint volume = create_texture(GL_TEXTURE_3D);
  glTextureStorage3D(volume, 1, GL_COMPRESSED_RGBA_BPTC_UNORM, 4, 4, 1);
  make_buffer(GL_PIXEL_PACK_BUFFER, std::vector<Vec4>(64));
  // Their product with the 16 bytes of a pixel, or of a block, is a multiple of 2 to the 64th.
  for (const GLenum mode : {GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_IMAGES})
    glPixelStorei(mode, 1 << 30);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGetTextureImage(volume, 0, GL_RGBA, GL_FLOAT, 0, nullptr));
  glPixelStorei(GL_PACK_COMPRESSED_BLOCK_SIZE, 16);
  glPixelStorei(GL_PACK_COMPRESSED_BLOCK_WIDTH, 4);
  glPixelStorei(GL_PACK_COMPRESSED_BLOCK_HEIGHT, 4);
  glPixelStorei(GL_PACK_COMPRESSED_BLOCK_DEPTH, 1);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGetCompressedTextureImage(volume, 0, 0, nullptr));
}

TEST_F(ImageSizeTest, OffsetsNearTheLimitsOfAnIntegerTouchNothing) {
  const GLuint texture = create_storage(GL_RGBA8, 4, 4);
  clear_to(red);
  for (const GLint far : {INT32_MAX, INT32_MAX - 1, INT32_MIN}) {
    EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                    glClearTexSubImage(texture, 0, far, 0, 0, 4, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, &red));
    glCopyTextureSubImage2D(texture, 0, 0, 0, far, 0, 4, 4);
    glCopyTextureSubImage2D(texture, 0, 0, 0, 0, far, 4, 4);
  }
  EXPECT_THAT(texels_of(texture, 16), Each(transparent));
}

}  // namespace
}  // namespace tessera::test
