#include "api/named_texture_helpers.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;

using ImageUnitTest = Gl46Test;

TEST_F(ImageUnitTest, TheLastUnitReachesOneLayerUnderAnotherFormat) {
  const GLuint array = create_texture(GL_TEXTURE_2D_ARRAY);
  glTextureStorage3D(array, 1, GL_RGBA8, 1, 1, 2);
  const GLint unit = get_integer(GL_MAX_IMAGE_UNITS) - 1;
  glBindImageTexture(unit, array, 0, GL_FALSE, 1, GL_WRITE_ONLY, GL_R32UI);
  const GLuint program = use_fragment_shader(
      "layout(r32ui) uniform uimage2D image; void main() { imageStore(image, ivec2(0), uvec4(0xff00ff00u)); }");
  glUniform1i(glGetUniformLocation(program, "image"), unit);
  fill_viewport();
  glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
  EXPECT_THAT(texels_of(array, 2), ElementsAre(transparent, green));
}

TEST_F(ImageUnitTest, AnInvalidBindingLoadsZero) {
  const GLuint texture = create_storage(GL_RGBA8, 1, 1);
  glClearTexImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, &white);
  const auto load = [] { return look_up("layout(rgba8) image2D", "imageLoad(image, ivec2(0)).rgb, 1"); };
  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
  EXPECT_EQ(load(), white);
  glBindImageTexture(0, texture, INT32_MAX, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
  EXPECT_EQ(load(), black);
  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA32F);
  EXPECT_EQ(load(), black);
}

}  // namespace
}  // namespace tessera::test
