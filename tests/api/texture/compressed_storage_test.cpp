#include "api/named_texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;

using CompressedStorageTest = Gl46Test;

TEST_F(CompressedStorageTest, PixelStoreModesSkipWholeBlocks) {
  const GLuint texture = create_storage(GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 4, 4);
  const uint64_t blocks[] = {0xf800f800, 0xf800f800, 0xf800f800, 0x07e007e0};
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 8);
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 4);
  glPixelStorei(GL_UNPACK_SKIP_ROWS, 4);
  const auto upload = [&] {
    glCompressedTextureSubImage2D(texture, 0, 0, 0, 4, 4, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 8, blocks);
  };
  upload();
  EXPECT_THAT(texels_of(texture, 16), Each(red));
  glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_SIZE, 8);
  glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_WIDTH, 4);
  glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_HEIGHT, 4);
  upload();
  EXPECT_THAT(texels_of(texture, 16), Each(green));
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, upload());
}

}  // namespace
}  // namespace tessera::test
