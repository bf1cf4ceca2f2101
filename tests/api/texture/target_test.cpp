// What every texture target must do.
#include <algorithm>
#include <climits>
#include <ostream>

#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

struct TargetCase {
  const char* name;
  GLenum target;
  int dimensions;
  const char* sampler;
  const char* lookup;  // Of the last texel.
  GLenum proxy;
  GLenum size_limit;
  GLenum image_target = target;
};
void PrintTo(const TargetCase& test, std::ostream* stream) { *stream << test.name; }

constexpr TargetCase target_cases[] = {
    {"Line", GL_TEXTURE_1D, 1, "sampler1D", "texture(image, 0.99)", GL_PROXY_TEXTURE_1D, GL_MAX_TEXTURE_SIZE},
    {"Plane", GL_TEXTURE_2D, 2, "sampler2D", "texture(image, vec2(0.99))", GL_PROXY_TEXTURE_2D, GL_MAX_TEXTURE_SIZE},
    {"Volume", GL_TEXTURE_3D, 3, "sampler3D", "texture(image, vec3(0.99))", GL_PROXY_TEXTURE_3D,
     GL_MAX_3D_TEXTURE_SIZE},
    {"Rectangle", GL_TEXTURE_RECTANGLE, 2, "sampler2DRect", "texture(image, vec2(4.5))", GL_PROXY_TEXTURE_RECTANGLE,
     GL_MAX_RECTANGLE_TEXTURE_SIZE},
    {"Lines", GL_TEXTURE_1D_ARRAY, 2, "sampler1DArray", "texture(image, vec2(0.99, 4))", GL_PROXY_TEXTURE_1D_ARRAY,
     GL_MAX_TEXTURE_SIZE},
    {"Planes", GL_TEXTURE_2D_ARRAY, 3, "sampler2DArray", "texture(image, vec3(0.99, 0.99, 4))",
     GL_PROXY_TEXTURE_2D_ARRAY, GL_MAX_TEXTURE_SIZE},
    {"Cube", GL_TEXTURE_CUBE_MAP, 2, "samplerCube", "texture(image, vec3(0.99, -0.99, 1))", GL_PROXY_TEXTURE_CUBE_MAP,
     GL_MAX_CUBE_MAP_TEXTURE_SIZE, GL_TEXTURE_CUBE_MAP_POSITIVE_Z},
};

// Each image is five texels long in each of its dimensions.
class TextureTargetTest : public GlTest, public testing::WithParamInterface<TargetCase> {
 protected:
  const TargetCase& test = GetParam();
  const GLenum image = test.image_target;
  std::vector<Rgba8> texels = numbered_texels(test.dimensions == 1 ? 5 : test.dimensions == 2 ? 25 : 125);
  const GLuint texture = make_texture(test.target);

  void define(GLenum target, int width, int length, const void* data) const {
    if (test.dimensions == 1) return glTexImage1D(target, 0, GL_RGBA8, width, 0, GL_RGBA, GL_UNSIGNED_BYTE, data);
    if (test.dimensions == 2)
      return glTexImage2D(target, 0, GL_RGBA8, width, length, 0, GL_RGBA, GL_UNSIGNED_BYTE, data);
    glTexImage3D(target, 0, GL_RGBA8, width, length, length, 0, GL_RGBA, GL_UNSIGNED_BYTE, data);
  }

  void define_texels() const {
    if (test.target == GL_TEXTURE_CUBE_MAP) {
      for (int face = 0; face < 6; ++face) define_solid(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 5, 5, blue);
    }
    define(image, 5, 5, texels.data());
  }

  // Replaces one texel, with `at` for each of its coordinates.
  void update(int at, Rgba8 texel) const {
    if (test.dimensions == 1) return glTexSubImage1D(image, 0, at, 1, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
    if (test.dimensions == 2) return glTexSubImage2D(image, 0, at, at, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
    glTexSubImage3D(image, 0, at, at, at, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
  }
};

TEST_P(TextureTargetTest, TexelsAreReturnedAndSampled) {
  define_texels();
  EXPECT_EQ(get_texels(image), texels);
  EXPECT_EQ(look_up(test.sampler, test.lookup), texels.back());
}

TEST_P(TextureTargetTest, AnUpdateChangesOnlyItsTexelsAndLaterDraws) {
  define_texels();
  draw_lookup(test.sampler, test.lookup);
  update(4, green);
  draw_rect({8, 0, 8, 16});
  EXPECT_EQ(read_pixel(0, 0), texels.back());
  EXPECT_EQ(read_pixel(8, 0), green);
  texels.back() = green;
  EXPECT_EQ(get_texels(image), texels);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, update(5, red));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, update(-1, red));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, update(INT_MAX, red));
}

TEST_P(TextureTargetTest, CopiesFromTheFramebuffer) {
  define_texels();
  clear_to(red);
  draw_solid_rect({0, 1, 16, 1}, {0, 1, 0, 1});
  // The first column is outside the framebuffer.
  if (test.dimensions == 1) glCopyTexSubImage1D(image, 0, 3, -1, 1, 2);
  if (test.dimensions == 2) glCopyTexSubImage2D(image, 0, 3, 3, -1, 0, 2, 2);
  if (test.dimensions == 3) glCopyTexSubImage3D(image, 0, 3, 3, 4, -1, 0, 2, 2);
  texels.back() = green;
  if (test.dimensions > 1) texels[texels.size() - 6] = red;
  EXPECT_EQ(get_texels(image), texels);
}

TEST_P(TextureTargetTest, CanBeDrawnTo) {
  define_texels();
  bind_new_framebuffer();
  if (test.dimensions == 1) {
    glFramebufferTexture1D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image, texture, 0);
  } else if (test.dimensions == 3 || image == GL_TEXTURE_1D_ARRAY) {
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 4);
  } else {
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image, texture, 0);
  }
  const int top = image == GL_TEXTURE_1D || image == GL_TEXTURE_1D_ARRAY ? 0 : 4;
  draw_solid_rect({4, top, 1, 1}, {0, 1, 0, 1});
  texels.back() = green;
  EXPECT_EQ(read_pixel(3, top), texels[texels.size() - 2]);
  EXPECT_EQ(get_texels(image), texels);
}

TEST_P(TextureTargetTest, AnIncompleteTextureIsOpaqueBlack) { EXPECT_EQ(look_up(test.sampler, test.lookup), black); }

TEST_P(TextureTargetTest, AProxyForgetsWhatIsTooLarge) {
  const int too_wide = get_integer(test.size_limit) + 1;
  const int length = test.target == GL_TEXTURE_CUBE_MAP ? too_wide : 1;
  define(test.proxy, 64, 64, nullptr);
  EXPECT_EQ(level_parameter(test.proxy, GL_TEXTURE_WIDTH), 64);
  EXPECT_EQ(level_parameter(image, GL_TEXTURE_WIDTH), 0);
  EXPECT_GL_ERROR(GL_NO_ERROR, define(test.proxy, too_wide, length, nullptr));
  EXPECT_EQ(level_parameter(test.proxy, GL_TEXTURE_WIDTH), 0);
  EXPECT_EQ(level_parameter(test.proxy, GL_TEXTURE_RED_SIZE), 0);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, define(image, too_wide, length, nullptr));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, define(test.proxy, -1, -1, nullptr));
}

TEST_P(TextureTargetTest, MipmapsShrinkTexelsButNotLayers) {
  std::ranges::fill(texels, blue);
  define_texels();
  if (image == GL_TEXTURE_RECTANGLE) {
    EXPECT_GL_ERROR(GL_INVALID_ENUM, glGenerateMipmap(test.target));
    return;
  }
  glGenerateMipmap(test.target);
  const bool is_array = image == GL_TEXTURE_1D_ARRAY || image == GL_TEXTURE_2D_ARRAY;
  EXPECT_EQ(get_texels(image, 2), std::vector(is_array ? 5 : 1, blue));
  EXPECT_EQ(level_parameter(image, GL_TEXTURE_WIDTH, 3), 0);
  glTexParameteri(test.target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameterf(test.target, GL_TEXTURE_MIN_LOD, 1.5f);
  EXPECT_EQ(look_up(test.sampler, test.lookup), blue);
}

INSTANTIATE_TEST_SUITE_P(All, TextureTargetTest, testing::ValuesIn(target_cases), testing::PrintToStringParamName());

}  // namespace
}  // namespace tessera::test
