// The lookups that came after OpenGL 3.3, image units, and the newer compressed formats, from upload to pixel.
#include <string>

#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;

class SamplingTest : public Gl46Test {
 protected:
  SamplingTest() { make_target(GL_RGBA32F, 2, 2); }

  // What `expression` gives in the lower left pixel, with `declaration` before main.
  static Vec4 evaluate(const std::string& declaration, const std::string& expression) {
    use_fragment_shader(declaration + "; in vec2 uv; out vec4 colour; void main() { colour = vec4(" + expression +
                        "); }");
    fill_viewport();
    return read_float_pixel(0, 0);
  }

  static void make_one_to_four() {
    constexpr float texels[] = {1, 2, 3, 4};
    make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, 2, 2, 0, GL_RED, GL_FLOAT, texels);
  }
};

TEST_F(SamplingTest, GatherFollowsOffsetsAndSwizzles) {
  make_one_to_four();
  EXPECT_THAT(evaluate("uniform sampler2D s", "textureGather(s, vec2(0.5))"), ElementsAre(3, 4, 2, 1));
  EXPECT_THAT(evaluate("uniform sampler2D s", "textureGatherOffset(s, vec2(0.5), ivec2(gl_FragCoord.x + 31, 0))"),
              ElementsAre(4, 3, 1, 2));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_B, GL_RED);
  EXPECT_THAT(evaluate("uniform sampler2D s", "textureGather(s, vec2(0.5), 2)"), ElementsAre(3, 4, 2, 1));
}

TEST_F(SamplingTest, GatherCrossesTheEdgesOfSeamlessCubesWithAnyFilter) {
  make_texture(GL_TEXTURE_CUBE_MAP);
  for (GLuint face = 0; face < 6; ++face) {
    const std::vector<GLuint> texels(4, face);
    glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_R32UI, 2, 2, 0, GL_RED_INTEGER, GL_UNSIGNED_INT,
                 texels.data());
  }
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  EXPECT_THAT(evaluate("uniform usamplerCube s", "textureGather(s, vec3(1, 0, 0.99))"), ElementsAre(4, 0, 0, 4));
}

TEST_F(SamplingTest, MinAndMaxFilters) {
  make_one_to_four();
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_REDUCTION_MODE_ARB, GL_MIN);
  EXPECT_EQ(evaluate("uniform sampler2D s", "texture(s, vec2(0.7))")[0], 1);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_REDUCTION_MODE_ARB, GL_MAX);
  EXPECT_EQ(evaluate("uniform sampler2D s", "texture(s, vec2(0.3, 0.25))")[0], 2);
}

TEST_F(SamplingTest, QueriesOfLevels) {
  make_texture(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  glTexStorage2D(GL_TEXTURE_2D, 3, GL_R8, 32, 32);
  EXPECT_THAT(evaluate("uniform sampler2D s", "textureQueryLod(s, uv), textureQueryLevels(s), 0"),
              ElementsAre(2, 4, 3, 0));
}

TEST_F(SamplingTest, CubeArraysChooseALayerAndAFace) {
  constexpr float texels[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  const GLuint texture = make_texture(GL_TEXTURE_CUBE_MAP_ARRAY);
  glTexImage3D(GL_TEXTURE_CUBE_MAP_ARRAY, 0, GL_R32F, 1, 1, 12, 0, GL_RED, GL_FLOAT, texels);
  EXPECT_THAT(evaluate("uniform samplerCubeArray s", "texture(s, vec4(0, -1, 0, 5)).r, textureSize(s, 0)"),
              ElementsAre(9, 1, 1, 2));
  glBindImageTexture(0, texture, 0, GL_TRUE, 0, GL_READ_ONLY, GL_R32F);
  EXPECT_THAT(evaluate("layout(r32f) uniform imageCubeArray i", "imageLoad(i, ivec3(0, 0, 10)).r, imageSize(i)"),
              ElementsAre(10, 1, 1, 2));
}

TEST_F(SamplingTest, ArraysOfSamplersMayDifferInFormat) {
  make_one_to_four();
  glActiveTexture(GL_TEXTURE1);
  make_texture(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &green);
  const std::string samplers = "layout(binding = 0) uniform sampler2D s[2]; uniform int i = ";
  EXPECT_THAT(evaluate(samplers + "0", "texture(s[i], vec2(0.9))"), ElementsAre(4, 0, 0, 1));
  EXPECT_THAT(evaluate(samplers + "1", "texture(s[i], vec2(0.9))"), ElementsAre(0, 1, 0, 1));
}

TEST_F(SamplingTest, AStoreToOneSampleOfAClearedImageLeavesTheOthers) {
  const GLuint texture = make_texture(GL_TEXTURE_2D_MULTISAMPLE);
  glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_R32F, 64, 64, GL_TRUE);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
  glClearColor(5, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);

  make_target(GL_RGBA32F, 2, 2);
  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
  use_fragment_shader("writeonly uniform image2DMS i; void main() { imageStore(i, ivec2(9), 2, vec4(7)); }");
  fill_viewport();
  glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
  EXPECT_THAT(evaluate("uniform sampler2DMS s; ivec2 at = ivec2(9)",
                       "texelFetch(s, at, 0).r, texelFetch(s, at, 1).r, texelFetch(s, at, 2).r, textureSamples(s)"),
              ElementsAre(5, 5, 7, 4));
}

TEST_F(SamplingTest, NewerFormatsCompressWhatIsUploaded) {
  const std::vector<Rgba8> texels(36, {200, 100, 40, 255});
  for (const GLint format :
       {GL_COMPRESSED_RGBA_BPTC_UNORM, GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT, GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT,
        GL_COMPRESSED_RGBA8_ETC2_EAC, GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2}) {
    make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, format, 6, 6, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    EXPECT_THAT(evaluate("uniform sampler2D s", "255 * texelFetch(s, ivec2(5), 0)"), IsNear(Vec4{200, 100, 40, 255}, 5))
        << std::hex << format;
  }
}

TEST_F(SamplingTest, AnisotropicFilteringKeepsDetailAcrossTheShortSide) {
  std::vector<Rgba8> stripes(size_t{64} * 64);
  for (size_t index = 0; index < stripes.size(); ++index) stripes[index] = index % 2 == 0 ? white : black;
  make_texture(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 64, 64, 0, GL_RGBA, GL_UNSIGNED_BYTE, stripes.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  const char* const lookup = "texture(image, gl_FragCoord.xy * vec2(1, 8) / 64.0)";
  EXPECT_THAT(look_up("sampler2D", lookup), IsNear(Rgba8{128, 128, 128, 255}));
  glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, 8);
  EXPECT_EQ(look_up("sampler2D", lookup), white);
  EXPECT_EQ(read_pixel(1, 0), black);
}

}  // namespace
}  // namespace tessera::test
