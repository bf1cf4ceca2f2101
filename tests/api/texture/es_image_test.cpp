// The rules of OpenGL ES for textures, read-back and framebuffers.
#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;

// These have no name in the headers of OpenGL.
constexpr GLenum half_float_oes = 0x8D61;
constexpr GLenum luminance = 0x1909;
constexpr GLenum etc1_rgb8 = 0x8D64;
constexpr GLenum palette4_rgba8 = 0x8B91;
using AttachMultisample = void (*)(GLenum, GLenum, GLenum, GLuint, GLint, GLsizei);

void define(GLenum internal_format, GLenum format, GLenum type, const void* pixels = nullptr) {
  glTexImage2D(GL_TEXTURE_2D, 0, internal_format, 1, 1, 0, format, type, pixels);
}

Rgba8 sample() {
  use_fragment_shader("uniform sampler2D image; out vec4 colour; void main() { colour = texture(image, vec2(0.5)); }");
  fill_viewport();
  return read_pixel(0, 0);
}

GLenum status_with(GLenum attachment, GLuint texture) {
  bind_new_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
  return glCheckFramebufferStatus(GL_FRAMEBUFFER);
}

using EsImageTest = EsTest;

TEST_F(EsImageTest, AnUnsizedFormatTakesItsSizeFromTheType) {
  make_texture(GL_TEXTURE_2D);
  define(GL_RGBA, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4);
  EXPECT_EQ(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_RED_SIZE), 4);
  const uint16_t one = 0x3c00;
  define(luminance, luminance, half_float_oes, &one);
  EXPECT_EQ(level_parameter(GL_TEXTURE_2D, GL_TEXTURE_INTERNAL_FORMAT), luminance);
  EXPECT_EQ(sample(), white);
  define(GL_BGRA, GL_BGRA, GL_UNSIGNED_BYTE, &red);
  EXPECT_EQ(sample(), blue);
}

TEST_F(EsImageTest, UploadsConvertOnlyAsTheTablesAllow) {
  make_texture(GL_TEXTURE_2D);
  EXPECT_GL_ERROR(GL_NO_ERROR, define(GL_RGBA16F, GL_RGBA, GL_FLOAT));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, define(GL_RGBA8, GL_RGBA, GL_FLOAT));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, define(GL_RGB, GL_RGBA, GL_UNSIGNED_BYTE));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, define(GL_RGB12, GL_RGB, GL_UNSIGNED_SHORT));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, define(GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, define(GL_RGB8, GL_BGR, GL_UNSIGNED_BYTE));
}

TEST_F(EsImageTest, ReadsTakeTheStandardPixelsOrTheImplementationsOwn) {
  make_target(GL_RGB565, 1, 1);
  clear_to(red);
  EXPECT_EQ(read_pixel(0, 0), red);
  uint32_t pixel = 0;
  glReadPixels(0, 0, 1, 1, get_integer(GL_IMPLEMENTATION_COLOR_READ_FORMAT),
               get_integer(GL_IMPLEMENTATION_COLOR_READ_TYPE), &pixel);
  EXPECT_EQ(pixel, 0xf800);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glReadPixels(0, 0, 1, 1, GL_RED, GL_FLOAT, &pixel));
}

TEST_F(EsImageTest, CopiesCannotInventChannelsOrChangeSizes) {
  make_target(GL_RGB8, 1, 1);
  make_texture(GL_TEXTURE_2D);
  const auto copy_as = [](GLenum format) { glCopyTexImage2D(GL_TEXTURE_2D, 0, format, 0, 0, 1, 1, 0); };
  EXPECT_GL_ERROR(GL_NO_ERROR, copy_as(luminance));
  EXPECT_GL_ERROR(GL_NO_ERROR, copy_as(GL_RG8));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, copy_as(GL_RGBA));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, copy_as(GL_RGB565));
  make_target(GL_RGBA16F, 1, 1);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, copy_as(GL_RGBA));
}

TEST_F(EsImageTest, PackedDepthAndStencilResolveIntoTheDefaultFramebuffer) {
  bind_new_framebuffer();
  attach_new_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 1, 1, 4);
  glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 7);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glBlitFramebuffer(0, 0, 1, 1, 0, 0, 1, 1, GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  EXPECT_EQ(read_stencil(0, 0), 7);
  uint32_t depth = 0;
  glReadPixels(0, 0, 1, 1, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT_24_8, &depth);
  EXPECT_EQ(depth >> 8, 0xffffff);
}

TEST_F(EsImageTest, SizedDepthIsFilteredOnlyByComparison) {
  make_texture(GL_TEXTURE_2D);
  const uint16_t far = 0xffff;
  define(GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, &far);
  EXPECT_EQ(sample(), red);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  EXPECT_EQ(sample(), black);
  define(GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, &far);
  EXPECT_EQ(sample(), white);
}

TEST_F(EsImageTest, FewerFormatsAreRenderable) {
  const GLuint texture = make_texture(GL_TEXTURE_2D);
  define(GL_RGBA32F, GL_RGBA, GL_FLOAT);
  EXPECT_EQ(status_with(GL_COLOR_ATTACHMENT0, texture), GL_FRAMEBUFFER_COMPLETE);
  define(GL_RGBA, GL_RGBA, GL_FLOAT);
  EXPECT_EQ(status_with(GL_COLOR_ATTACHMENT0, texture), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
  define(GL_RGB32F, GL_RGB, GL_FLOAT);
  EXPECT_EQ(status_with(GL_COLOR_ATTACHMENT0, texture), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
  define(luminance, luminance, GL_UNSIGNED_BYTE);
  EXPECT_EQ(status_with(GL_COLOR_ATTACHMENT0, texture), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
}

TEST_F(EsImageTest, Etc1ComesOnlyFromItsBlocks) {
  EXPECT_GL_ERROR(GL_INVALID_VALUE, define(etc1_rgb8, etc1_rgb8, GL_UNSIGNED_BYTE));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glCopyTexImage2D(GL_TEXTURE_2D, 0, etc1_rgb8, 0, 0, 4, 4, 0));
  glCompressedTexImage2D(GL_TEXTURE_2D, 0, etc1_rgb8, 8, 4, 0, 16, nullptr);
  GLint bytes = 0;
  glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_COMPRESSED_IMAGE_SIZE, &bytes);
  EXPECT_EQ(bytes, 16);
}

TEST_F(EsImageTest, AnArrayAttachedAsOneImageGivesItsFirstLayer) {
  const GLuint texture = generate(glGenTextures);
  glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
  const Rgba8 layers[] = {green, red};
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, 1, 1, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, layers);
  bind_new_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_ARRAY, texture, 0);
  EXPECT_EQ(read_pixel(0, 0), green);
}

TEST_F(EsImageTest, Etc1IsSampled) {
  make_texture(GL_TEXTURE_2D);
  const uint8_t block[8] = {0xff, 0, 0};
  glCompressedTexImage2D(GL_TEXTURE_2D, 0, etc1_rgb8, 4, 4, 0, sizeof(block), block);
  EXPECT_EQ(sample(), (Rgba8{255, 2, 2, 255}));
}

TEST_F(EsImageTest, ImplicitSamplesStartFromTheTextureAndResolveIntoIt) {
  const GLuint texture = make_texture(GL_TEXTURE_2D);
  define_solid(GL_TEXTURE_2D, 0, 1, 1, blue);
  bind_new_framebuffer();
  proc<AttachMultisample>("glFramebufferTexture2DMultisampleEXT")(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                                                                  texture, 0, 4);
  attach_new_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 1, 1, 4);
  EXPECT_EQ(get_integer(GL_SAMPLES), 4);
  glEnable(GL_SAMPLE_MASK);
  glSampleMaski(0, 0b0011);
  draw_solid_rect(whole_target, {1, 0, 0, 1});
  EXPECT_THAT(read_pixel(0, 0), IsNear(Rgba8{128, 0, 128, 255}));
  draw_solid_rect(whole_target, {0, 1, 0, 1});
  glDisable(GL_SAMPLE_MASK);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  EXPECT_THAT(sample(), IsNear(Rgba8{64, 128, 64, 255}));
}

TEST_F(EsImageTest, OnlyTheExtensionsMultisampleRenderbuffersCanBeRead) {
  make_target(GL_RGBA8, 1, 1, 4);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, read_pixel(0, 0));
  proc<PFNGLRENDERBUFFERSTORAGEMULTISAMPLEPROC>("glRenderbufferStorageMultisampleEXT")(GL_RENDERBUFFER, 4, GL_BGRA, 1,
                                                                                       1);
  clear_to(red);
  EXPECT_EQ(read_pixel(0, 0), red);
}

class PalettedTextureTest : public GlTest {
 protected:
  PalettedTextureTest() : GlTest({.api = Api::es1}) {}
};

TEST_F(PalettedTextureTest, OneCallDefinesEveryLevel) {
  const struct {
    Rgba8 palette[16] = {red, green, blue};
    uint8_t indices[2] = {0x10, 0x20};
  } data;
  const GLuint texture = make_texture(GL_TEXTURE_2D);
  EXPECT_GL_ERROR(GL_INVALID_VALUE,
                  glCompressedTexImage2D(GL_TEXTURE_2D, 0, palette4_rgba8, 2, 1, 0, sizeof(data), &data));
  glCompressedTexImage2D(GL_TEXTURE_2D, -1, palette4_rgba8, 2, 1, 0, sizeof(data), &data);

  proc<PFNGLBINDFRAMEBUFFERPROC>("glBindFramebufferOES")(GL_FRAMEBUFFER, 1);
  const auto attach = proc<PFNGLFRAMEBUFFERTEXTURE2DPROC>("glFramebufferTexture2DOES");
  attach(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  EXPECT_THAT(read_pixels({0, 0, 2, 1}), ElementsAre(green, red));
  attach(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 1);
  EXPECT_EQ(read_pixel(0, 0), blue);
}

}  // namespace
}  // namespace tessera::test
