// Texture objects: names, levels and completeness, parameters, and sampler objects.
#include <algorithm>
#include <climits>

#include "api/memory_use.h"
#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;

class TextureTest : public GlTest {
 protected:
  static constexpr Rgba8 level_colours[] = {red, green, blue, white};
  const GLuint texture = make_texture(GL_TEXTURE_2D);

  static void set(GLenum pname, GLint value) { glTexParameteri(GL_TEXTURE_2D, pname, value); }
  static GLint get(GLenum pname) {
    GLint value = -1;
    glGetTexParameteriv(GL_TEXTURE_2D, pname, &value);
    return value;
  }
  static void define_level(int level) {
    define_solid(GL_TEXTURE_2D, level, 11 >> level, std::max(3 >> level, 1), level_colours[level]);
  }
  static Rgba8 sample(int lod = 0) {
    return look_up("sampler2D", "textureLod(image, vec2(0.5), " + std::to_string(lod) + ".0)");
  }
};

TEST_F(TextureTest, ANameBecomesATextureOfOneKindWhenBound) {
  const GLuint name = generate(glGenTextures);
  EXPECT_FALSE(glIsTexture(name));
  glActiveTexture(GL_TEXTURE3);
  glBindTexture(GL_TEXTURE_3D, name);
  EXPECT_TRUE(glIsTexture(name));
  EXPECT_EQ(get_integer(GL_TEXTURE_BINDING_3D), GLint(name));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindTexture(GL_TEXTURE_2D, name));
  glDeleteTextures(1, &name);
  EXPECT_FALSE(glIsTexture(name));
  EXPECT_EQ(get_integer(GL_TEXTURE_BINDING_3D), 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindTexture(GL_TEXTURE_3D, name));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glActiveTexture(GL_TEXTURE0 + get_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS)));
}

TEST_F(TextureTest, DeletionFallsBackToTheDefaultTexture) {
  define_solid(GL_TEXTURE_2D, 0, 1, 1, red);
  glBindTexture(GL_TEXTURE_2D, 0);
  define_solid(GL_TEXTURE_2D, 0, 1, 1, green);
  glBindTexture(GL_TEXTURE_2D, texture);
  draw_lookup("sampler2D", "texture(image, uv)");
  glDeleteTextures(1, &texture);
  draw_rect({8, 0, 8, 16});
  EXPECT_EQ(read_pixel(0, 0), red);
  EXPECT_EQ(read_pixel(8, 0), green);
}

TEST_F(TextureTest, UnfinishedDrawsDoNotHoardDeletedTextures) {
  constexpr size_t megabyte = 1 << 20;
  const std::vector<Rgba8> texels(512 * 512, green);
  draw_lookup("sampler2D", "texture(image, uv)");
  const size_t before = resident_bytes();
  for (int round = 0; round < 400; ++round) {
    const GLuint name = make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 512, 512, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    glDrawArrays(GL_POINTS, 0, 1);
    glDeleteTextures(1, &name);
  }
  EXPECT_LT(resident_bytes(), before + 200 * megabyte);
}

TEST_F(TextureTest, LevelsMayArriveInAnyOrder) {
  std::array order{0, 1, 2, 3};
  use_fragment_shader(
      "uniform sampler2D image; out vec4 colour;"
      "void main() { colour = textureLod(image, vec2(0.5), floor(gl_FragCoord.x)); }");
  do {
    make_texture(GL_TEXTURE_2D);
    set(GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    for (const int level : order) define_level(level);
    fill_viewport();
    EXPECT_THAT(read_pixels({0, 0, 4, 1}), testing::ElementsAreArray(level_colours)) << testing::PrintToString(order);
  } while (std::ranges::next_permutation(order).found);
}

TEST_F(TextureTest, CubeLevelsMayArriveSmallestFirst) {
  make_texture(GL_TEXTURE_CUBE_MAP);
  glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  for (int level = 2; level >= 0; --level) {
    for (int face = 5; face >= 0; --face) {
      define_solid(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, 4 >> level, 4 >> level,
                   {uint8_t(face), uint8_t(level)});
    }
  }
  EXPECT_EQ(look_up("samplerCube", "textureLod(image, vec3(0, 0, -1), 1.0)"), (Rgba8{5, 1}));
  EXPECT_EQ(look_up("samplerCube", "textureLod(image, vec3(0, 1, 0), 2.0)"), (Rgba8{2, 2}));
  define_solid(GL_TEXTURE_CUBE_MAP_NEGATIVE_X, 0, 2, 2, red);
  EXPECT_EQ(look_up("samplerCube", "texture(image, vec3(1, 0, 0))"), black);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGenerateMipmap(GL_TEXTURE_CUBE_MAP));
}

TEST_F(TextureTest, ALevelThatDoesNotFitKeepsItsTexels) {
  for (int level = 0; level < 4; ++level) define_level(level);
  set(GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  define_solid(GL_TEXTURE_2D, 0, 64, 64, white);
  EXPECT_EQ(sample(), black);
  EXPECT_THAT(get_texels(GL_TEXTURE_2D, 1), Each(green));
  define_level(0);
  EXPECT_EQ(sample(2), blue);
}

TEST_F(TextureTest, BaseAndMaxLevelChooseWhatMustBeComplete) {
  define_level(1);
  define_level(2);
  set(GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  set(GL_TEXTURE_BASE_LEVEL, 1);
  EXPECT_EQ(sample(), black);
  set(GL_TEXTURE_MAX_LEVEL, 2);
  EXPECT_EQ(sample(), green);
  EXPECT_EQ(sample(5), blue);
  set(GL_TEXTURE_MAX_LEVEL, 0);
  EXPECT_EQ(sample(), black);
  set(GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  EXPECT_EQ(sample(), green);
  set(GL_TEXTURE_BASE_LEVEL, INT_MAX);
  EXPECT_EQ(sample(), black);
  EXPECT_GL_ERROR(GL_NO_ERROR, glGenerateMipmap(GL_TEXTURE_2D));
}

TEST_F(TextureTest, MipmapsEndAtTheLastLevelThatCanBeNamed) {
  define_solid(GL_TEXTURE_2D, 12, 4, 4, green);
  set(GL_TEXTURE_BASE_LEVEL, 12);
  glGenerateMipmap(GL_TEXTURE_2D);
  EXPECT_THAT(get_texels(GL_TEXTURE_2D, 14), ElementsAre(green));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, define_solid(GL_TEXTURE_2D, 12, 8, 8, green));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, define_solid(GL_TEXTURE_2D, 15, 1, 1, green));
}

TEST_F(TextureTest, GeneratedMipmapsAreAverages) {
  const Rgba8 texels[] = {red, green, blue, transparent};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  glGenerateMipmap(GL_TEXTURE_2D);
  EXPECT_THAT(get_texels(GL_TEXTURE_2D, 1), ElementsAre(IsNear(Rgba8{64, 64, 64, 191})));
  glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  glGenerateMipmap(GL_TEXTURE_2D);
  EXPECT_THAT(get_texels(GL_TEXTURE_2D, 1), ElementsAre(IsNear(Rgba8{137, 137, 137, 191})));
}

TEST_F(TextureTest, IntegerTexturesCannotBeFiltered) {
  const GLubyte texel[] = {255, 0, 0, 0};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8UI, 1, 1, 0, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, texel);
  EXPECT_EQ(look_up("usampler2D", "texture(image, uv)").r, 255);
  set(GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  EXPECT_EQ(look_up("usampler2D", "texture(image, uv)").r, 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGenerateMipmap(GL_TEXTURE_2D));
}

TEST_F(TextureTest, ACopyMayRedefineTheImageThatItReads) {
  const std::vector<Rgba8> texels = numbered_texels(4);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  bind_new_framebuffer();
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
  glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16, 1, 0, 1, 2, 0);
  EXPECT_THAT(get_texels(GL_TEXTURE_2D), ElementsAre(texels[1], texels[3]));
}

TEST_F(TextureTest, ImmutableStorageClampsLevelsAndRefusesRedefinition) {
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA, 8, 8));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glTexStorage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glTexStorage2D(GL_TEXTURE_2D, 5, GL_RGBA8, 8, 8));
  define_solid(GL_TEXTURE_2D, 3, 1, 1, red);
  glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 8, 8);
  EXPECT_EQ(get(GL_TEXTURE_IMMUTABLE_FORMAT), GL_TRUE);
  EXPECT_EQ(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_WIDTH, 1), 4);
  EXPECT_EQ(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_WIDTH, 3), 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, define_solid(GL_TEXTURE_2D, 0, 8, 8, red));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 8, 8));

  glTexSubImage2D(GL_TEXTURE_2D, 1, 2, 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &green);
  set(GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  set(GL_TEXTURE_BASE_LEVEL, 7);
  EXPECT_EQ(sample(), green);
}

TEST_F(TextureTest, StorageThatCannotBeHadLeavesTheTextureAsItWas) {
  define_solid(GL_TEXTURE_2D, 0, 1, 1, green);
  glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_RGBA32F, 16384, 16384, 0, GL_RGBA, GL_FLOAT, nullptr);
  EXPECT_EQ(level_parameter(GL_PROXY_TEXTURE_2D, GL_TEXTURE_WIDTH), 0);
  EXPECT_GL_ERROR(GL_OUT_OF_MEMORY,
                  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 16384, 16384, 0, GL_RGBA, GL_FLOAT, nullptr));
  EXPECT_EQ(sample(), green);
}

TEST_F(TextureTest, ParametersStartAtTheirDefaultsAndKeepWhatIsSet) {
  const struct {
    GLenum pname;
    GLint initial;
    GLint other;
    GLint bad = GL_TEXTURE_2D;
    GLenum error = GL_INVALID_ENUM;
  } parameters[] = {
      {GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_NEAREST},
      {GL_TEXTURE_MAG_FILTER, GL_LINEAR, GL_NEAREST, GL_LINEAR_MIPMAP_LINEAR},
      {GL_TEXTURE_WRAP_S, GL_REPEAT, GL_MIRRORED_REPEAT},
      {GL_TEXTURE_WRAP_T, GL_REPEAT, GL_CLAMP_TO_BORDER},
      {GL_TEXTURE_WRAP_R, GL_REPEAT, GL_MIRROR_CLAMP_TO_EDGE},
      {GL_TEXTURE_COMPARE_MODE, GL_NONE, GL_COMPARE_REF_TO_TEXTURE},
      {GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL, GL_NOTEQUAL},
      {GL_TEXTURE_SWIZZLE_G, GL_GREEN, GL_ONE},
      {GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT, GL_STENCIL_INDEX},
      {GL_TEXTURE_SRGB_DECODE_EXT, GL_DECODE_EXT, GL_SKIP_DECODE_EXT},
      {GL_TEXTURE_BASE_LEVEL, 0, 3, -1, GL_INVALID_VALUE},
      {GL_TEXTURE_MAX_LEVEL, 1000, 3, -1, GL_INVALID_VALUE},
      {GL_TEXTURE_MAX_ANISOTROPY, 1, 4, 0, GL_INVALID_VALUE},
      {GL_TEXTURE_MIN_LOD, -1000, 2, 2, GL_NO_ERROR},
      {GL_TEXTURE_MAX_LOD, 1000, 2, 2, GL_NO_ERROR},
      {GL_TEXTURE_LOD_BIAS, 0, -2, -2, GL_NO_ERROR},
  };
  glBindTexture(GL_TEXTURE_2D, 0);
  for (const auto& parameter : parameters) {
    SCOPED_TRACE(parameter.pname);
    EXPECT_EQ(get(parameter.pname), parameter.initial);
    set(parameter.pname, parameter.other);
    EXPECT_GL_ERROR(parameter.error, set(parameter.pname, parameter.bad));
    EXPECT_EQ(get(parameter.pname), parameter.other);
  }
  EXPECT_GL_ERROR(GL_INVALID_ENUM, set(GL_TEXTURE_BORDER_COLOR, 0));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, set(GL_TEXTURE_IMMUTABLE_FORMAT, GL_TRUE));
}

TEST_F(TextureTest, SomeTargetsRefuseSomeParameters) {
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glTexParameteri(GL_TEXTURE_RECTANGLE, GL_TEXTURE_WRAP_S, GL_REPEAT));
  EXPECT_GL_ERROR(GL_INVALID_ENUM,
                  glTexParameteri(GL_TEXTURE_RECTANGLE, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glTexParameteri(GL_TEXTURE_RECTANGLE, GL_TEXTURE_BASE_LEVEL, 1));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glTexParameteri(GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_MIN_FILTER, GL_NEAREST));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glTexParameteri(GL_TEXTURE_BUFFER, GL_TEXTURE_MAX_LEVEL, 0));
}

TEST_F(TextureTest, SwizzleAndBorderReachTheShader) {
  define_solid(GL_TEXTURE_2D, 0, 1, 1, {10, 20, 30, 40});
  const GLint swizzle[] = {GL_ALPHA, GL_ZERO, GL_RED, GL_ONE};
  glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, swizzle);
  EXPECT_EQ(sample(), (Rgba8{40, 0, 10, 255}));

  const GLint border[] = {INT_MAX, 0, 0, 0};
  glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, border);
  set(GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
  EXPECT_EQ(look_up("sampler2D", "texture(image, vec2(2))"), blue);

  const std::array<GLint, 4> integers{-7, 0, 1, INT_MIN};
  std::array<GLint, 4> returned{};
  glTexParameterIiv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, integers.data());
  glGetTexParameterIiv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, returned.data());
  EXPECT_EQ(returned, integers);
}

TEST_F(TextureTest, ASamplerObjectOverridesTheTexturesOwnParameters) {
  define_solid(GL_TEXTURE_2D, 0, 2, 2, green);
  const GLuint sampler = generate(glGenSamplers);
  EXPECT_TRUE(glIsSampler(sampler));
  glBindSampler(0, sampler);
  EXPECT_EQ(get_integer(GL_SAMPLER_BINDING), GLint(sampler));
  EXPECT_EQ(sample(), black);  // A new sampler wants mipmaps.
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  EXPECT_EQ(sample(), green);
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glSamplerParameteri(sampler, GL_TEXTURE_BASE_LEVEL, 0));

  set(GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glDeleteSamplers(1, &sampler);
  EXPECT_EQ(sample(), black);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindSampler(0, sampler));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR));
}

TEST_F(TextureTest, ABufferTextureFollowsItsBuffer) {
  const GLuint buffer = make_buffer(GL_TEXTURE_BUFFER, std::vector{red, green});
  make_texture(GL_TEXTURE_BUFFER);
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer);
  EXPECT_EQ(look_up("samplerBuffer", "texelFetch(image, 1)"), green);

  const std::vector<Rgba8> texels = numbered_texels(12);
  glBufferData(GL_TEXTURE_BUFFER, 48, texels.data(), GL_STATIC_DRAW);
  EXPECT_EQ(level_parameter(GL_TEXTURE_BUFFER, GL_TEXTURE_WIDTH), 12);
  EXPECT_EQ(look_up("samplerBuffer", "texelFetch(image, 11)"), texels[11]);

  glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA8, buffer, 16, 8);
  EXPECT_EQ(look_up("samplerBuffer", "texelFetch(image, textureSize(image) - 1)"), texels[5]);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA8, buffer, 32, 17));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glTexBuffer(GL_TEXTURE_BUFFER, GL_RGB8, buffer));
}

TEST_F(TextureTest, ThreeChannelBufferTexelsAreNotPadded) {
  const GLuint buffer = make_buffer(GL_TEXTURE_BUFFER, std::vector<float>{1, 0, 0, 0, 0, 1});
  make_texture(GL_TEXTURE_BUFFER);
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RGB32F, buffer);
  EXPECT_EQ(look_up("samplerBuffer", "texelFetch(image, 1)"), blue);
}

TEST_F(TextureTest, AnotherContextSeesATextureOnceItBindsIt) {
  define_solid(GL_TEXTURE_2D, 0, 1, 1, green);
  glFinish();
  const TestContext other({.share = &context()});
  other.make_current();
  glBindTexture(GL_TEXTURE_2D, texture);
  EXPECT_THAT(get_texels(GL_TEXTURE_2D), ElementsAre(green));
  define_solid(GL_TEXTURE_2D, 0, 2, 2, blue);
  glFinish();
  context().make_current();
  glBindTexture(GL_TEXTURE_2D, texture);
  EXPECT_EQ(sample(), blue);
}

}  // namespace
}  // namespace tessera::test
