// Every internal format, through uploads, read-back, sampling, drawing and clearing.
#include <algorithm>
#include <cmath>
#include <ostream>

#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr GLenum unorm = GL_UNSIGNED_NORMALIZED;
constexpr GLenum snorm = GL_SIGNED_NORMALIZED;
constexpr GLenum floating = GL_FLOAT;
constexpr GLenum unsigned_integer = GL_UNSIGNED_INT;
constexpr GLenum signed_integer = GL_INT;

struct ColourFormat {
  const char* text;
  GLenum name;
  GLenum type;
  std::array<int, 4> bits;  // The least that each channel must have.

  bool is_integer() const { return type == unsigned_integer || type == signed_integer; }
};
void PrintTo(const ColourFormat& format, std::ostream* stream) { *stream << format.text; }

#define FORMAT(name, type, ...)        \
  ColourFormat {                       \
    #name, name, type, { __VA_ARGS__ } \
  }
constexpr ColourFormat colour_formats[] = {
    FORMAT(GL_R8, unorm, 8),
    FORMAT(GL_RG8, unorm, 8, 8),
    FORMAT(GL_RGB8, unorm, 8, 8, 8),
    FORMAT(GL_RGBA8, unorm, 8, 8, 8, 8),
    FORMAT(GL_R16, unorm, 16),
    FORMAT(GL_RG16, unorm, 16, 16),
    FORMAT(GL_RGB16, unorm, 16, 16, 16),
    FORMAT(GL_RGBA16, unorm, 16, 16, 16, 16),
    FORMAT(GL_R8_SNORM, snorm, 8),
    FORMAT(GL_RG8_SNORM, snorm, 8, 8),
    FORMAT(GL_RGB8_SNORM, snorm, 8, 8, 8),
    FORMAT(GL_RGBA8_SNORM, snorm, 8, 8, 8, 8),
    FORMAT(GL_R16_SNORM, snorm, 16),
    FORMAT(GL_RG16_SNORM, snorm, 16, 16),
    FORMAT(GL_RGB16_SNORM, snorm, 16, 16, 16),
    FORMAT(GL_RGBA16_SNORM, snorm, 16, 16, 16, 16),
    FORMAT(GL_R16F, floating, 16),
    FORMAT(GL_RG16F, floating, 16, 16),
    FORMAT(GL_RGB16F, floating, 16, 16, 16),
    FORMAT(GL_RGBA16F, floating, 16, 16, 16, 16),
    FORMAT(GL_R32F, floating, 32),
    FORMAT(GL_RG32F, floating, 32, 32),
    FORMAT(GL_RGB32F, floating, 32, 32, 32),
    FORMAT(GL_RGBA32F, floating, 32, 32, 32, 32),
    FORMAT(GL_R8UI, unsigned_integer, 8),
    FORMAT(GL_RG8UI, unsigned_integer, 8, 8),
    FORMAT(GL_RGB8UI, unsigned_integer, 8, 8, 8),
    FORMAT(GL_RGBA8UI, unsigned_integer, 8, 8, 8, 8),
    FORMAT(GL_R8I, signed_integer, 8),
    FORMAT(GL_RG8I, signed_integer, 8, 8),
    FORMAT(GL_RGB8I, signed_integer, 8, 8, 8),
    FORMAT(GL_RGBA8I, signed_integer, 8, 8, 8, 8),
    FORMAT(GL_R16UI, unsigned_integer, 16),
    FORMAT(GL_RG16UI, unsigned_integer, 16, 16),
    FORMAT(GL_RGB16UI, unsigned_integer, 16, 16, 16),
    FORMAT(GL_RGBA16UI, unsigned_integer, 16, 16, 16, 16),
    FORMAT(GL_R16I, signed_integer, 16),
    FORMAT(GL_RG16I, signed_integer, 16, 16),
    FORMAT(GL_RGB16I, signed_integer, 16, 16, 16),
    FORMAT(GL_RGBA16I, signed_integer, 16, 16, 16, 16),
    FORMAT(GL_R32UI, unsigned_integer, 32),
    FORMAT(GL_RG32UI, unsigned_integer, 32, 32),
    FORMAT(GL_RGB32UI, unsigned_integer, 32, 32, 32),
    FORMAT(GL_RGBA32UI, unsigned_integer, 32, 32, 32, 32),
    FORMAT(GL_R32I, signed_integer, 32),
    FORMAT(GL_RG32I, signed_integer, 32, 32),
    FORMAT(GL_RGB32I, signed_integer, 32, 32, 32),
    FORMAT(GL_RGBA32I, signed_integer, 32, 32, 32, 32),
    FORMAT(GL_RGB10_A2, unorm, 10, 10, 10, 2),
    FORMAT(GL_RGB10_A2UI, unsigned_integer, 10, 10, 10, 2),
    FORMAT(GL_R11F_G11F_B10F, floating, 11, 11, 10),
    FORMAT(GL_RGB9_E5, floating, 9, 9, 9),
    FORMAT(GL_RGB565, unorm, 5, 6, 5),
    FORMAT(GL_RGBA4, unorm, 4, 4, 4, 4),
    FORMAT(GL_RGB5_A1, unorm, 5, 5, 5, 1),
    FORMAT(GL_RGB10, unorm, 10, 10, 10),
    FORMAT(GL_R3_G3_B2, unorm, 3, 3, 2),
    FORMAT(GL_RGB4, unorm, 4, 4, 4),
    FORMAT(GL_RGB5, unorm, 5, 5, 5),
    FORMAT(GL_RGB12, unorm, 12, 12, 12),
    FORMAT(GL_RGBA2, unorm, 2, 2, 2, 2),
    FORMAT(GL_RGBA12, unorm, 12, 12, 12, 12),
    FORMAT(GL_RED, unorm, 8),
    FORMAT(GL_RG, unorm, 8, 8),
    FORMAT(GL_RGB, unorm, 8, 8, 8),
    FORMAT(GL_RGBA, unorm, 8, 8, 8, 8),
};

// A texel as the application sees it: four floats, or four integers of the format's signedness.
union Texel {
  Vec4 floats;
  std::array<GLint, 4> integers;
};

class ColourFormatTest : public GlTest, public testing::WithParamInterface<ColourFormat> {
 protected:
  const ColourFormat& format = GetParam();
  const GLenum client_format = format.is_integer() ? GL_RGBA_INTEGER : GL_RGBA;
  const GLenum client_type = format.is_integer() ? format.type : GL_FLOAT;
  const std::string prefix = format.is_integer() ? (format.type == signed_integer ? "i" : "u") : "";

  // Near the ends of each channel's range, and in a float format exact.
  Texel sample_texel() const {
    if (format.type == floating) return {.floats = {0.25f, 3.5f, 0.75f, 2}};
    if (format.type == unorm) return {.floats = {0.2f, 0.9f, 0.6f, 0.7f}};
    if (format.type == snorm) return {.floats = {-0.2f, 0.9f, -1, 0.7f}};
    Texel texel{.integers = {}};
    for (int channel = 0; channel < 4; ++channel) {
      const int64_t range = int64_t{1} << std::max(format.bits[channel], 2);
      texel.integers[channel] = GLint(format.type == signed_integer ? channel - range / 2 : range - 1 - channel % 2);
    }
    return texel;
  }

  // Channels that the format lacks read as (0, 0, 0, 1).
  void expect_sample_texel(const Texel& actual) const {
    const Texel expected = sample_texel();
    for (int channel = 0; channel < 4; ++channel) {
      SCOPED_TRACE(channel);
      const int bits = format.bits[channel];
      if (format.is_integer()) {
        EXPECT_EQ(actual.integers[channel], bits != 0 ? expected.integers[channel] : channel == 3);
      } else if (bits == 0 || format.type == floating) {
        EXPECT_EQ(actual.floats[channel], bits != 0 ? expected.floats[channel] : channel == 3);
      } else {
        const double step = 1 / (std::ldexp(1.0, format.type == snorm ? bits - 1 : bits) - 1);
        EXPECT_NEAR(actual.floats[channel], expected.floats[channel], step * 0.51);
      }
    }
  }

  void upload_sample_texels() const {
    const std::vector<Texel> texels(5 * 3, sample_texel());
    make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, format.name, 5, 3, 0, client_format, client_type, texels.data());
  }

  void make_wide_target() const {
    make_target(format.is_integer() ? (format.type == signed_integer ? GL_RGBA32I : GL_RGBA32UI) : GL_RGBA32F, 4, 4);
  }

  void draw_texture() const {
    use_fragment_shader("uniform " + prefix + "sampler2D image; out " + prefix +
                        "vec4 colour; void main() { colour = texture(image, vec2(0.5)); }");
    fill_viewport();
  }

  Texel read_texel() const {
    Texel texel{};
    glClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
    glReadPixels(1, 2, 1, 1, client_format, client_type, &texel);
    return texel;
  }

  void clear_to_sample_texel() const {
    const Texel texel = sample_texel();
    if (format.type == signed_integer) return glClearBufferiv(GL_COLOR, 0, texel.integers.data());
    if (format.is_integer()) return glClearBufferuiv(GL_COLOR, 0, reinterpret_cast<const GLuint*>(&texel));
    glClearBufferfv(GL_COLOR, 0, texel.floats.data());
  }
};

class RenderableFormatTest : public ColourFormatTest {};

TEST_P(ColourFormatTest, ReportsItsChannels) {
  upload_sample_texels();
  EXPECT_EQ(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_INTERNAL_FORMAT), GLint(format.name));
  for (int channel = 0; channel < 4; ++channel) {
    const int bits = level_parameter(GL_TEXTURE_2D, GL_TEXTURE_RED_SIZE + channel);
    EXPECT_GE(bits, format.bits[channel]);
    EXPECT_EQ(bits == 0, format.bits[channel] == 0);
    EXPECT_EQ(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_RED_TYPE + channel), GLint(bits ? format.type : GL_NONE));
  }
}

TEST_P(ColourFormatTest, ReadsBackAndSamplesAsUploaded) {
  upload_sample_texels();
  for (const Texel& texel : get_texels<Texel>(GL_TEXTURE_2D, 0, client_format, client_type)) expect_sample_texel(texel);
  make_wide_target();
  draw_texture();
  expect_sample_texel(read_texel());
}

TEST_P(RenderableFormatTest, KeepsWhatIsClearedOrDrawn) {
  make_target(format.name, 4, 4);
  clear_to_sample_texel();
  expect_sample_texel(read_texel());

  upload_sample_texels();
  make_target(format.name, 4, 4);
  draw_texture();
  expect_sample_texel(read_texel());
}

TEST_P(RenderableFormatTest, ResolvesAndCopies) {
  const GLuint multisample = make_target(format.name, 4, 4, 4);
  clear_to_sample_texel();
  const GLuint resolved = make_target(format.name, 4, 4);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, multisample);
  glBlitFramebuffer(0, 0, 4, 4, 0, 0, 4, 4, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
  make_texture(GL_TEXTURE_2D);
  glCopyTexImage2D(GL_TEXTURE_2D, 0, format.name, 1, 1, 1, 1, 0);
  expect_sample_texel(get_texels<Texel>(GL_TEXTURE_2D, 0, client_format, client_type).at(0));
}

std::vector<ColourFormat> renderable_formats() {
  std::vector<ColourFormat> formats(std::begin(colour_formats), std::end(colour_formats));
  std::erase_if(formats, [](const ColourFormat& format) { return format.name == GL_RGB9_E5; });
  return formats;
}

INSTANTIATE_TEST_SUITE_P(All, ColourFormatTest, testing::ValuesIn(colour_formats), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(All, RenderableFormatTest, testing::ValuesIn(renderable_formats()),
                         testing::PrintToStringParamName());

using TextureFormatTest = GlTest;

TEST_F(TextureFormatTest, SrgbIsDecodedOnlyBySampling) {
  constexpr Rgba8 encoded{188, 0, 255, 188};
  make_texture(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &encoded);
  EXPECT_THAT(get_texels(GL_TEXTURE_2D), ElementsAre(encoded));
  EXPECT_THAT(look_up("sampler2D", "texture(image, uv)"), IsNear(Rgba8{128, 0, 255, 188}));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT);
  EXPECT_EQ(look_up("sampler2D", "texture(image, uv)"), encoded);
  EXPECT_THAT(look_up("sampler2D", "texelFetch(image, ivec2(0), 0)"), IsNear(Rgba8{128, 0, 255, 188}));
}

TEST_F(TextureFormatTest, DepthFormatsRoundTripAndSampleAsRed) {
  for (const GLenum format : {GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT32,
                              GL_DEPTH_COMPONENT32F, GL_DEPTH_STENCIL, GL_DEPTH24_STENCIL8, GL_DEPTH32F_STENCIL8}) {
    SCOPED_TRACE(format);
    const float depths[] = {0.2f, 1};
    make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, format, 2, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    EXPECT_THAT(get_texels<float>(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, GL_FLOAT),
                ElementsAre(testing::FloatNear(0.2f, 1e-5f), 1));
    EXPECT_EQ(get_texels<GLuint>(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT)[1], 0xffffffff);
    EXPECT_EQ(look_up("sampler2D", "texture(image, uv)"), (Rgba8{51, 0, 0, 255}));
  }
}

TEST_F(TextureFormatTest, DepthAndStencilTravelTogetherOrAlone) {
  const GLuint packed[] = {0x12345678, 0xffffff01, 0x000000ff, 0x80000080};
  make_texture(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, 4, 1, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, packed);
  EXPECT_THAT(get_texels<GLuint>(GL_TEXTURE_2D, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8),
              testing::ElementsAreArray(packed));
  EXPECT_THAT(get_texels<GLubyte>(GL_TEXTURE_2D, 0, GL_STENCIL_INDEX), ElementsAre(0x78, 0x01, 0xff, 0x80));
  EXPECT_THAT(get_texels<float>(GL_TEXTURE_2D, 0, GL_STENCIL_INDEX, GL_FLOAT), ElementsAre(0x78, 0x01, 0xff, 0x80));

  struct Wide {
    float depth;
    GLuint stencil;
  };
  const Wide wide = get_texels<Wide>(GL_TEXTURE_2D, 0, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV)[1];
  EXPECT_EQ(wide.depth, 1);
  EXPECT_EQ(wide.stencil & 0xff, 1u);

  glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
  EXPECT_EQ(look_up("usampler2D", "float(texture(image, uv).r) / 255.0").r, 0x78);
}

TEST_F(TextureFormatTest, GenericCompressedFormatsLoseNothing) {
  const std::vector<Rgba8> texels = numbered_texels(16);
  make_texture(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  EXPECT_EQ(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_COMPRESSED), GL_FALSE);
  EXPECT_EQ(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_INTERNAL_FORMAT), GL_RGBA);
  EXPECT_EQ(get_texels(GL_TEXTURE_2D), texels);
  EXPECT_GL_ERROR(GL_INVALID_ENUM,
                  glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA, 4, 4, 0, 16, &texels[0]));
}

struct BlockCase {
  GLenum format;
  std::vector<GLubyte> block;  // Every texel takes the first end point.
  Rgba8 colour;
};

const BlockCase block_cases[] = {
    {GL_COMPRESSED_RED_RGTC1, {200, 9, 0, 0, 0, 0, 0, 0}, {200, 0, 0, 255}},
    {GL_COMPRESSED_SIGNED_RED_RGTC1, {127, 9, 0, 0, 0, 0, 0, 0}, red},
    {GL_COMPRESSED_RG_RGTC2, {200, 9, 0, 0, 0, 0, 0, 0, 70, 9, 0, 0, 0, 0, 0, 0}, {200, 70, 0, 255}},
    {GL_COMPRESSED_SIGNED_RG_RGTC2, {0, 9, 0, 0, 0, 0, 0, 0, 127, 9, 0, 0, 0, 0, 0, 0}, green},
    {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, {0x00, 0xf8, 0, 0, 0, 0, 0, 0}, red},
    {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, {0x1f, 0x00, 0, 0, 0, 0, 0, 0}, blue},
    {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT,
     {0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0xe0, 0x07, 0, 0, 0, 0, 0, 0},
     {0, 255, 0, 0x88}},
    {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, {99, 9, 0, 0, 0, 0, 0, 0, 0xe0, 0x07, 0, 0, 0, 0, 0, 0}, {0, 255, 0, 99}},
};

std::vector<GLubyte> repeated(const std::vector<GLubyte>& block, int count) {
  std::vector<GLubyte> blocks;
  for (int index = 0; index < count; ++index) blocks.insert(blocks.end(), block.begin(), block.end());
  return blocks;
}

TEST_F(TextureFormatTest, CompressedBlocksAreKeptAndDecoded) {
  for (const BlockCase& test : block_cases) {
    SCOPED_TRACE(test.format);
    const std::vector<GLubyte> blocks = repeated(test.block, 2 * 2 * 3);
    make_texture(GL_TEXTURE_2D_ARRAY);
    glCompressedTexImage3D(GL_TEXTURE_2D_ARRAY, 0, test.format, 7, 5, 3, 0, blocks.size(), blocks.data());
    ASSERT_EQ(level_parameter(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPRESSED_IMAGE_SIZE), GLint(blocks.size()));
    std::vector<GLubyte> returned(blocks.size());
    glGetCompressedTexImage(GL_TEXTURE_2D_ARRAY, 0, returned.data());
    EXPECT_EQ(returned, blocks);
    EXPECT_THAT(get_texels(GL_TEXTURE_2D_ARRAY), Each(test.colour));
    EXPECT_EQ(look_up("sampler2DArray", "texture(image, vec3(0.99, 0.99, 2))"), test.colour);
  }
}

TEST_F(TextureFormatTest, PlainPixelsAreCompressedAndGetMipmaps) {
  for (const BlockCase& test : block_cases) {
    SCOPED_TRACE(test.format);
    const std::vector<Rgba8> texels(8 * 6, test.colour);
    make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, test.format, 8, 6, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    for (int level = 0; level < 4; ++level) {
      EXPECT_EQ(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_COMPRESSED, level), GL_TRUE);
      EXPECT_THAT(get_texels(GL_TEXTURE_2D, level), Each(IsNear(test.colour)));
    }
  }
}

TEST_F(TextureFormatTest, CompressedUpdatesGoByWholeBlocks) {
  const BlockCase& test = block_cases[0];
  const auto update = [&](int x, int y, int width, int height, GLenum format, int bytes) {
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, x, y, width, height, format, bytes, test.block.data());
  };
  make_texture(GL_TEXTURE_2D);
  glTexStorage2D(GL_TEXTURE_2D, 1, test.format, 6, 4);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, update(2, 0, 4, 4, test.format, 8));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, update(0, 0, 2, 4, test.format, 8));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, update(0, 0, 4, 4, GL_COMPRESSED_SIGNED_RED_RGTC1, 8));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, update(0, 0, 4, 4, test.format, 7));
  EXPECT_GL_ERROR(GL_NO_ERROR, update(4, 0, 2, 4, test.format, 8));
  const std::vector<Rgba8> texels = get_texels(GL_TEXTURE_2D);
  EXPECT_EQ(texels[3], black);
  EXPECT_EQ(texels[4], test.colour);
}

TEST_F(TextureFormatTest, MismatchedFormatsAreRefused) {
  const auto define = [](GLenum internal_format, GLenum format, GLenum type) {
    glTexImage2D(GL_TEXTURE_2D, 0, internal_format, 4, 4, 0, format, type, nullptr);
  };
  EXPECT_GL_ERROR(GL_INVALID_VALUE, define(4, GL_RGBA, GL_UNSIGNED_BYTE));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, define(GL_RGBA8, GL_RGBA8, GL_UNSIGNED_BYTE));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, define(GL_RGBA8, GL_RGBA, GL_DOUBLE));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, define(GL_DEPTH_STENCIL, GL_DEPTH_STENCIL, GL_FLOAT));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, define(GL_RGBA8, GL_RGBA, GL_UNSIGNED_SHORT_5_6_5));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, define(GL_RGBA8, GL_DEPTH_COMPONENT, GL_FLOAT));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, define(GL_RGBA8UI, GL_RGBA_INTEGER, GL_FLOAT));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, define(GL_RGBA8UI, GL_RGBA, GL_UNSIGNED_BYTE));
  EXPECT_THAT(last_message(),
              testing::HasSubstr("glTexImage2D: format is GL_RGBA and the internal format is GL_RGBA8UI"));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glTexImage3D(GL_TEXTURE_3D, 0, GL_DEPTH_COMPONENT, 1, 1, 1, 0,
                                                     GL_DEPTH_COMPONENT, GL_FLOAT, nullptr));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                  glTexImage3D(GL_TEXTURE_3D, 0, GL_COMPRESSED_RED_RGTC1, 4, 4, 1, 0, GL_RED, GL_FLOAT, nullptr));
}

}  // namespace
}  // namespace tessera::test
