// Direct state access to textures.
#include "api/named_texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::HasSubstr;

using NamedTextureTest = Gl46Test;

TEST_F(NamedTextureTest, IsFilledAndSampledWithoutTouchingABinding) {
  const GLuint texture = create_storage(GL_RGBA8, 1, 1);
  glTextureSubImage2D(texture, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &green);
  EXPECT_EQ(get_integer(GL_TEXTURE_BINDING_2D), 0);
  EXPECT_EQ(parameter_of(texture, GL_TEXTURE_TARGET), GL_TEXTURE_2D);
  glBindTextureUnit(0, texture);
  EXPECT_EQ(look_up("sampler2D", "texture(image, uv)"), green);
  glBindTextureUnit(0, 0);
  EXPECT_EQ(look_up("sampler2D", "texture(image, uv)"), black);
}

TEST_F(NamedTextureTest, NeedsAnObjectOfTheRightKind) {
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glTextureStorage2D(generate(glGenTextures), 1, GL_RGBA8, 1, 1));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glTextureStorage2D(create_texture(GL_TEXTURE_3D), 1, GL_RGBA8, 1, 1));
  EXPECT_THAT(last_message(), HasSubstr("GL_TEXTURE_3D"));
}

TEST_F(NamedTextureTest, CubeFacesCountAsLayers) {
  const GLuint cube = create_texture(GL_TEXTURE_CUBE_MAP);
  glTextureStorage2D(cube, 1, GL_RGBA8, 2, 2);
  const std::vector<Rgba8> texels = numbered_texels(24);
  glTextureSubImage3D(cube, 0, 0, 0, 0, 2, 2, 6, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  EXPECT_EQ(texels_of(cube, 24), texels);
  Rgba8 one;
  glGetTextureSubImage(cube, 0, 1, 0, 4, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, sizeof(one), &one);
  EXPECT_EQ(one, texels[17]);
}

TEST_F(NamedTextureTest, ReadsThatExceedTheirBufferWriteNothing) {
  const GLuint texture = create_storage(GL_RGBA8, 2, 1);
  std::vector<Rgba8> pixels(2, red);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGetTextureImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, 7, pixels.data()));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glReadnPixels(0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, 7, pixels.data()));
  EXPECT_THAT(pixels, Each(red));
}

TEST_F(NamedTextureTest, MultiBindGoesOnPastABadName) {
  const GLuint names[] = {create_texture(GL_TEXTURE_2D), 12345, create_texture(GL_TEXTURE_3D)};
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindTextures(4, 3, names));
  GLint bound = 0;
  glGetIntegeri_v(GL_TEXTURE_BINDING_3D, 6, &bound);
  EXPECT_EQ(bound, names[2]);
}

TEST_F(NamedTextureTest, CubeArraysNeedWholeSquareCubes) {
  const GLuint cubes = create_texture(GL_TEXTURE_CUBE_MAP_ARRAY);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glTextureStorage3D(cubes, 1, GL_RGBA8, 2, 2, 7));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glTextureStorage3D(cubes, 1, GL_RGBA8, 2, 4, 6));
  glTextureStorage3D(cubes, 1, GL_RGBA8, 2, 2, 12);
  glClearTexSubImage(cubes, 0, 0, 0, 8, 2, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, &green);
  glBindTextureUnit(0, cubes);
  EXPECT_EQ(look_up("samplerCubeArray", "texture(image, vec4(0, 1, 0, 1))"), green);
}

TEST_F(NamedTextureTest, AnImmutableOneKeepsItsLevelLimitsWithinItsLevels) {
  const GLuint texture = create_storage(GL_RGBA8, 8, 8, 3);
  glTextureParameteri(texture, GL_TEXTURE_BASE_LEVEL, 7);
  glTextureParameteri(texture, GL_TEXTURE_MAX_LEVEL, 1);
  EXPECT_EQ(parameter_of(texture, GL_TEXTURE_BASE_LEVEL), 2);
  EXPECT_EQ(parameter_of(texture, GL_TEXTURE_MAX_LEVEL), 1);
}

}  // namespace
}  // namespace tessera::test
