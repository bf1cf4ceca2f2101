// What the compatibility profile adds to textures and framebuffers.
#include "api/legacy_test.h"
#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;

class LegacyTextureTest : public LegacyTest {
 protected:
  const GLuint texture = make_texture(GL_TEXTURE_2D);

  static void define(GLenum internal_format, GLenum format, const void* texel) {
    glTexImage2D(GL_TEXTURE_2D, 0, internal_format, 1, 1, 0, format, GL_UNSIGNED_BYTE, texel);
  }
  static Rgba8 sample() { return look_up("sampler2D", "texture(image, uv)"); }
};

constexpr Rgba8 mixed{51, 102, 153, 204};

TEST_F(LegacyTextureTest, EachBaseFormatKeepsAndSpreadsItsComponents) {
  const struct {
    std::vector<GLenum> formats;
    Rgba8 sampled;
    Rgba8 returned;
    GLenum size_query;
  } bases[] = {
      {{GL_ALPHA, GL_ALPHA4, GL_ALPHA16, GL_ALPHA16_SNORM, GL_ALPHA16F_ARB, GL_ALPHA32F_ARB, GL_COMPRESSED_ALPHA},
       {0, 0, 0, 204},
       {0, 0, 0, 204},
       GL_TEXTURE_ALPHA_SIZE},
      {{1, GL_LUMINANCE, GL_LUMINANCE12, GL_LUMINANCE16F_ARB, GL_COMPRESSED_LUMINANCE},
       {51, 51, 51, 255},
       {51, 0, 0, 255},
       GL_TEXTURE_LUMINANCE_SIZE},
      {{2, GL_LUMINANCE_ALPHA, GL_LUMINANCE6_ALPHA2, GL_LUMINANCE16_ALPHA16, GL_LUMINANCE_ALPHA32F_ARB},
       {51, 51, 51, 204},
       {51, 0, 0, 204},
       GL_TEXTURE_LUMINANCE_SIZE},
      {{GL_SLUMINANCE8_ALPHA8}, {8, 8, 8, 204}, {51, 0, 0, 204}, GL_TEXTURE_LUMINANCE_SIZE},
      {{GL_INTENSITY, GL_INTENSITY16, GL_INTENSITY32F_ARB},
       {51, 51, 51, 51},
       {51, 0, 0, 255},
       GL_TEXTURE_INTENSITY_SIZE},
  };
  for (const auto& base : bases) {
    for (const GLenum format : base.formats) {
      SCOPED_TRACE(format);
      define(format, GL_RGBA, &mixed);
      EXPECT_THAT(get_texels(GL_TEXTURE_2D), ElementsAre(base.returned));
      EXPECT_GE(level_parameter(GL_TEXTURE_2D, base.size_query), 8);
      EXPECT_EQ(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_RED_SIZE), 0);
      for (const GLenum filter : {GL_NEAREST, GL_LINEAR}) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
        EXPECT_EQ(sample(), base.sampled);
      }
    }
  }
}

TEST_F(LegacyTextureTest, ClientLuminanceFillsRedGreenAndBlue) {
  const GLubyte texel[] = {10, 20, 30, 40};
  define(GL_RGBA, GL_LUMINANCE_ALPHA, texel);
  EXPECT_EQ(sample(), (Rgba8{10, 10, 10, 20}));
  EXPECT_THAT(get_texels<GLubyte>(GL_TEXTURE_2D, 0, GL_LUMINANCE), ElementsAre(10));
  define(GL_RGBA, GL_ALPHA, texel);
  EXPECT_EQ(sample(), (Rgba8{0, 0, 0, 10}));
  define(4, GL_ABGR_EXT, texel);
  EXPECT_EQ(sample(), (Rgba8{40, 30, 20, 10}));
}

TEST_F(LegacyTextureTest, SwizzlesChooseAmongTheBaseFormatsChannels) {
  define(GL_LUMINANCE_ALPHA, GL_RGBA, &mixed);
  const GLint swizzle[] = {GL_ALPHA, GL_BLUE, GL_ZERO, GL_GREEN};
  glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, swizzle);
  EXPECT_EQ(sample(), (Rgba8{204, 51, 0, 51}));
}

TEST_F(LegacyTextureTest, DepthIsSeenAsItsMode) {
  define(GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT, &mixed);
  EXPECT_EQ(sample(), (Rgba8{51, 51, 51, 255}));
  glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_TEXTURE_MODE, GL_ALPHA);
  EXPECT_EQ(sample(), (Rgba8{0, 0, 0, 51}));
  glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_TEXTURE_MODE, GL_INTENSITY);
  EXPECT_EQ(sample(), (Rgba8{51, 51, 51, 51}));
}

TEST_F(LegacyTextureTest, ClampMixesInHalfOfTheBorderColour) {
  define(GL_RGBA, GL_RGBA, &white);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP);
  EXPECT_THAT(look_up("sampler2D", "texture(image, vec2(3, 0.5))"), IsNear(Rgba8{128, 128, 128, 128}));
}

TEST_F(LegacyTextureTest, ABorderCountsInSizesAndOffsets) {
  const std::vector<Rgba8> texels = numbered_texels(4 * 3);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 3, 1, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  EXPECT_EQ(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_BORDER), 1);
  EXPECT_EQ(get_texels(GL_TEXTURE_2D), texels);
  EXPECT_EQ(sample(), texels[5]);
  glTexSubImage2D(GL_TEXTURE_2D, 0, -1, -1, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  EXPECT_EQ(sample(), texels[3]);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glTexSubImage2D(GL_TEXTURE_2D, 0, -2, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &red));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 4, 1, GL_RGBA, GL_FLOAT, nullptr));
}

TEST_F(LegacyTextureTest, BorderTexelsStandInForTheBorderColour) {
  const std::vector<Rgba8> texels = {white, blue, white, red, black, green, white, white, white};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 3, 3, 1, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  EXPECT_EQ(look_up("sampler2D", "texture(image, vec2(0, 0))"), black);  // Repeating ignores them.
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
  EXPECT_THAT(look_up("sampler2D", "texture(image, vec2(-3, 0.5))"), IsNear(Rgba8{128, 0, 0, 255}));
  EXPECT_THAT(look_up("sampler2D", "texture(image, vec2(3, 0.5))"), IsNear(Rgba8{0, 128, 0, 255}));
  EXPECT_EQ(look_up("sampler2D", "texture(image, vec2(0.5, -3))"), blue);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
  EXPECT_EQ(look_up("sampler2D", "texture(image, vec2(3, 0.5))"), green);
}

TEST_F(LegacyTextureTest, MipmapsOfAVolumeKeepItsBorder) {
  make_texture(GL_TEXTURE_3D);
  const std::vector<Rgba8> shell(4 * 4 * 4, red);
  const std::vector<Rgba8> core(2 * 2 * 2, green);
  glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA, 4, 4, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, shell.data());
  glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, 2, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, core.data());
  glGenerateMipmap(GL_TEXTURE_3D);
  std::vector<Rgba8> expected(3 * 3 * 3, red);
  expected[13] = green;
  EXPECT_EQ(get_texels(GL_TEXTURE_3D, 1), expected);
}

TEST_F(LegacyTextureTest, MipmapsCanFollowTheBaseLevel) {
  glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
  define_solid(GL_TEXTURE_2D, 0, 4, 4, red);
  EXPECT_THAT(get_texels(GL_TEXTURE_2D, 2), ElementsAre(red));
  clear_to(green);
  glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 4, 4);
  EXPECT_THAT(get_texels(GL_TEXTURE_2D, 2), ElementsAre(green));
}

TEST_F(LegacyTextureTest, EveryTextureIsResidentWhateverItsPriority) {
  const GLfloat too_low = -1;
  glPrioritizeTextures(1, &texture, &too_low);
  GLfloat priority = 9;
  glGetTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_PRIORITY, &priority);
  EXPECT_EQ(priority, 0);
  GLboolean residence = GL_FALSE;
  EXPECT_TRUE(glAreTexturesResident(1, &texture, &residence));
  const GLuint unknown = texture + 1;
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glAreTexturesResident(1, &unknown, &residence));
}

TEST_F(LegacyTextureTest, EnablesBelongToTheActiveUnit) {
  glEnable(GL_TEXTURE_CUBE_MAP);
  glActiveTexture(GL_TEXTURE1);
  EXPECT_FALSE(glIsEnabled(GL_TEXTURE_CUBE_MAP));
  glActiveTexture(GL_TEXTURE0 + get_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS) - 1);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glEnable(GL_TEXTURE_2D));
  glActiveTexture(GL_TEXTURE0);
  EXPECT_TRUE(glIsEnabled(GL_TEXTURE_CUBE_MAP));
}

TEST_F(LegacyTextureTest, PoppingRestoresBindingsAndParametersButNotDeletedTextures) {
  const GLuint doomed = make_texture(GL_TEXTURE_3D);
  glPushAttrib(GL_TEXTURE_BIT | GL_COLOR_BUFFER_BIT);
  glPushClientAttrib(GL_CLIENT_PIXEL_STORE_BIT);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 2);
  glBindTexture(GL_TEXTURE_2D, 0);
  glDeleteTextures(1, &doomed);
  glEnable(GL_TEXTURE_2D);
  glDrawBuffer(GL_NONE);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glPopClientAttrib();
  glPopAttrib();

  EXPECT_EQ(get_integer(GL_TEXTURE_BINDING_2D), GLint(texture));
  EXPECT_EQ(get_integer(GL_TEXTURE_BINDING_3D), 0);
  EXPECT_EQ(get_integer(GL_UNPACK_ALIGNMENT), 4);
  EXPECT_FALSE(glIsEnabled(GL_TEXTURE_2D));
  define(GL_RGBA, GL_RGBA, &green);
  EXPECT_EQ(sample(), green);
}

using LegacyFramebufferTest = LegacyTest;

TEST_F(LegacyFramebufferTest, ProgramsMayInventNames) {
  EXTENSION(glBindFramebufferEXT)(GL_FRAMEBUFFER, 77);
  EXTENSION(glBindRenderbufferEXT)(GL_RENDERBUFFER, 78);
  EXPECT_TRUE(glIsFramebuffer(77));
  EXPECT_TRUE(glIsRenderbuffer(78));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, 79));
}

TEST_F(LegacyFramebufferTest, BitCountsFollowTheDrawFramebuffer) {
  EXPECT_EQ(get_integer(GL_DEPTH_BITS), 24);
  EXPECT_EQ(get_integer(GL_STENCIL_BITS), 8);
  make_target(GL_ALPHA16, 2, 2);
  EXPECT_EQ(get_integer(GL_RED_BITS), 0);
  EXPECT_EQ(get_integer(GL_ALPHA_BITS), 16);
  EXPECT_EQ(get_integer(GL_DEPTH_BITS), 0);
  clear_to(mixed);
  EXPECT_THAT(read_pixels({0, 0, 2, 2}), Each(Rgba8{0, 0, 0, 204}));
}

TEST_F(LegacyFramebufferTest, FragmentClampingAlsoClampsQueries) {
  const auto clear_value = [] {
    Vec4 value;
    glGetFloatv(GL_COLOR_CLEAR_VALUE, value.data());
    return value;
  };
  glClearColor(2, -1, 0.5f, 1);
  EXPECT_EQ(clear_value(), (Vec4{1, 0, 0.5f, 1}));
  make_target(GL_RGBA32F, 2, 2);
  EXPECT_EQ(clear_value(), (Vec4{2, -1, 0.5f, 1}));
  glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_TRUE);
  EXPECT_EQ(clear_value(), (Vec4{1, 0, 0.5f, 1}));
}

}  // namespace
}  // namespace tessera::test
