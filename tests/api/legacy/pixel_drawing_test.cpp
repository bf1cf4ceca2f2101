#include "api/legacy_test.h"

#include <array>
#include <vector>

#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;

using RasterPositionTest = LegacyTest;
using DrawPixelsTest = LegacyTest;
using PixelMappingTest = LegacyTest;
using AccumulationTest = LegacyTest;

constexpr std::array<Rgba8, 4> square = {red, green, blue, white};

Vec4 get_vector(GLenum name) {
  Vec4 vector{};
  glGetFloatv(name, vector.data());
  return vector;
}

void draw_square(int x, int y) {
  glWindowPos2i(x, y);
  glDrawPixels(2, 2, GL_RGBA, GL_UNSIGNED_BYTE, square.data());
}

// Blending that changes nothing, but makes pixels go through the fragment stage.
void require_fragments() { glEnable(GL_BLEND); }

TEST_F(RasterPositionTest, IsTransformedAlikeWithAndWithoutAClipPlane) {
  glMatrixMode(GL_TEXTURE);
  glScalef(2, 2, 2);
  glMatrixMode(GL_PROJECTION);
  glFrustum(-1, 1, -1, 1, 1, 3);
  glDepthRange(0.5, 1);
  glColor4f(0.25f, 2, 0, 1);
  glTexCoord2f(0.5f, 3);
  for (int pass = 0; pass < 2; ++pass) {
    glRasterPos3f(1, -0.5f, -2);
    EXPECT_THAT(get_vector(GL_CURRENT_RASTER_POSITION), IsNear(Vec4{12, 6, 0.875f, 2}, 1e-5f));
    EXPECT_EQ(get_vector(GL_CURRENT_RASTER_COLOR), (Vec4{0.25f, 1, 0, 1}));
    EXPECT_EQ(get_vector(GL_CURRENT_RASTER_TEXTURE_COORDS), (Vec4{1, 6, 0, 1}));
    EXPECT_EQ(get_vector(GL_CURRENT_RASTER_DISTANCE)[0], 2);
    glRasterPos3f(2.1f, 0, -2);
    EXPECT_FALSE(get_integer(GL_CURRENT_RASTER_POSITION_VALID));
    glWindowPos2i(0, 0);
    glEnable(GL_CLIP_PLANE0);
  }
  EXPECT_THAT(read_pixels(whole_target), Each(transparent));
}

TEST_F(RasterPositionTest, IsLitClippedAndShaded) {
  glEnable(GL_LIGHTING);
  glRasterPos2i(0, 0);
  EXPECT_THAT(get_vector(GL_CURRENT_RASTER_COLOR), IsNear(Vec4{0.04f, 0.04f, 0.04f, 1}, 1e-6f));

  glUseProgram(make_program(
      {{GL_VERTEX_SHADER, "#version 110\nvoid main() { gl_Position = gl_Vertex.yxzw; gl_FrontColor = vec4(0.5); }"}}));
  glRasterPos2f(0.5f, 0);
  EXPECT_EQ(get_vector(GL_CURRENT_RASTER_POSITION), (Vec4{8, 12, 0.5f, 1}));
  EXPECT_THAT(get_vector(GL_CURRENT_RASTER_COLOR), Each(0.5f));

  glUseProgram(0);
  glClipPlane(GL_CLIP_PLANE0, std::array<double, 4>{1, 0, 0, 0}.data());
  glEnable(GL_CLIP_PLANE0);
  glRasterPos2f(-0.5f, 0);
  EXPECT_FALSE(get_integer(GL_CURRENT_RASTER_POSITION_VALID));
  glDrawPixels(2, 2, GL_RGBA, GL_UNSIGNED_BYTE, square.data());
  EXPECT_THAT(read_pixels(whole_target), Each(transparent));
}

// A clip plane sends the position through the vertex stage.
TEST_F(RasterPositionTest, IsLitAlikeWithAndWithoutAClipPlane) {
  static constexpr Vec4 tint = {0.3f, 0.5f, 0.2f, 0.7f}, place = {1, 2, 6, 2}, aim = {-0.2f, -0.3f, -1, 0};
  void (*const changes[])() = {
      [] { glEnable(GL_LIGHT0); },
      [] { glMaterialfv(GL_FRONT, GL_SPECULAR, tint.data()), glMaterialf(GL_FRONT, GL_SHININESS, 3); },
      [] { glRotatef(20, 1, 2, 0), glScalef(1.5f, 2, 1.75f); },
      [] { glEnable(GL_RESCALE_NORMAL); },
      [] { glEnable(GL_NORMALIZE); },
      [] { glLightfv(GL_LIGHT0, GL_POSITION, place.data()); },
      [] { glLightf(GL_LIGHT0, GL_LINEAR_ATTENUATION, 0.1f), glLightf(GL_LIGHT0, GL_QUADRATIC_ATTENUATION, 0.02f); },
      [] { glLightfv(GL_LIGHT0, GL_SPOT_DIRECTION, aim.data()), glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 60); },
      [] { glLightf(GL_LIGHT0, GL_SPOT_EXPONENT, 5); },
      [] { glLightModeli(GL_LIGHT_MODEL_LOCAL_VIEWER, 1); },
      [] { glLightModeli(GL_LIGHT_MODEL_COLOR_CONTROL, GL_SEPARATE_SPECULAR_COLOR); },
      [] { glEnable(GL_LIGHT3), glLightfv(GL_LIGHT3, GL_AMBIENT, tint.data()); },
      [] { glMaterialfv(GL_FRONT, GL_EMISSION, tint.data()); },
      [] { glEnable(GL_COLOR_MATERIAL), glColor4f(0.6f, 0.1f, 0.9f, 0.4f); },
      [] { glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 1); },
  };
  const auto colours = [] {
    glRasterPos3f(0.1f, 0.2f, -0.3f);
    return std::array{get_vector(GL_CURRENT_RASTER_COLOR), get_vector(GL_CURRENT_RASTER_SECONDARY_COLOR)};
  };
  glEnable(GL_LIGHTING);
  glNormal3f(0.2f, 0.3f, 0.8f);
  for (const auto& change : changes) {
    SCOPED_TRACE(&change - changes);
    change();
    const auto [primary, secondary] = colours();
    glEnable(GL_CLIP_PLANE0);
    EXPECT_THAT(colours(), ElementsAre(IsNear(primary, 1e-5f), IsNear(secondary, 1e-5f)));
    EXPECT_TRUE(get_integer(GL_CURRENT_RASTER_POSITION_VALID));
    glDisable(GL_CLIP_PLANE0);
  }
}

TEST_F(RasterPositionTest, IsSavedWithTheCurrentValues) {
  glWindowPos3f(-3, 40, 2);
  glPushAttrib(GL_CURRENT_BIT);
  glWindowPos2i(1, 1);
  glPopAttrib();
  EXPECT_EQ(get_vector(GL_CURRENT_RASTER_POSITION), (Vec4{-3, 40, 1, 1}));
}

TEST_F(DrawPixelsTest, LandsAtTheRasterPositionWithOrWithoutFragments) {
  for (int pass = 0; pass < 2; ++pass) {
    glClear(GL_COLOR_BUFFER_BIT);
    glPixelZoom(1, 1);
    draw_square(-1, 3);
    EXPECT_THAT(read_pixels({0, 3, 2, 2}), ElementsAre(green, transparent, white, transparent));
    glPixelZoom(1, -1);
    draw_square(8, 8);
    EXPECT_THAT(read_pixels({8, 6, 2, 3}), ElementsAre(blue, white, red, green, transparent, transparent));
    require_fragments();
  }
}

TEST_F(DrawPixelsTest, ZoomsAndIgnoresWhatAppliesToPolygons) {
  glViewport(0, 0, 1, 1);
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  glCullFace(GL_FRONT_AND_BACK);
  glEnable(GL_CULL_FACE);
  glPixelZoom(-1.5f, 0.5f);
  glWindowPos2f(5.25f, 2);
  glDrawPixels(4, 2, GL_RGBA, GL_UNSIGNED_BYTE, std::array{black, black, black, black, red, green, blue, white}.data());
  EXPECT_THAT(read_pixels({0, 2, 6, 1}), ElementsAre(white, blue, green, green, red, transparent));
  EXPECT_TRUE(glIsEnabled(GL_CULL_FACE));
}

TEST_F(DrawPixelsTest, FragmentsAreTestedShadedAndBlended) {
  glEnable(GL_ALPHA_TEST);
  glAlphaFunc(GL_GREATER, 0.1f);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  use_fragment_shader("#version 110\nvoid main() { gl_FragColor = gl_Color.gbra; }");
  clear_to(black);
  glDrawPixels(2, 1, GL_RGBA, GL_FLOAT, std::array<Vec4, 2>{{{1, 0, 0, 0}, {1, 0, 0, 1}}}.data());
  EXPECT_THAT(read_pixels({0, 0, 2, 1}), ElementsAre(black, blue));
}

TEST_F(DrawPixelsTest, DepthBoundsApplyWithoutTheDepthTest) {
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_BOUNDS_TEST_EXT);
  EXTENSION(glDepthBoundsEXT)(0, 0.5);
  draw_square(0, 0);
  EXPECT_EQ(read_pixel(0, 0), transparent);
  EXTENSION(glDepthBoundsEXT)(0.5, 1);
  draw_square(0, 0);
  EXPECT_EQ(read_pixel(0, 0), red);
}

TEST_F(DrawPixelsTest, DepthMakesFragmentsOfTheRasterColour) {
  glClearDepth(0.5);
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glColor3f(0, 1, 0);
  glWindowPos2i(0, 0);
  glDrawPixels(2, 1, GL_DEPTH_COMPONENT, GL_FLOAT, std::array{0.25f, 0.75f}.data());
  EXPECT_THAT(read_pixels({0, 0, 2, 1}), ElementsAre(green, transparent));
  EXPECT_NEAR(read_depth(0, 0), 0.25f, 1e-6f);
}

TEST_F(DrawPixelsTest, StencilGoesThroughItsWriteMask) {
  glClearStencil(0xf0);
  glClear(GL_STENCIL_BUFFER_BIT);
  glStencilMask(0x3c);
  glPixelTransferi(GL_INDEX_SHIFT, 1);
  glDrawPixels(1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_SHORT, std::array<uint16_t, 1>{0x107}.data());
  glPixelTransferi(GL_INDEX_SHIFT, 0);
  EXPECT_EQ(read_stencil(0, 0), 0xcc);
  EXPECT_EQ(read_stencil(1, 0), 0xf0);
}

TEST_F(DrawPixelsTest, CopiesMayOverlapTheirSource) {
  draw_square(0, 0);
  glWindowPos2i(1, 0);
  glCopyPixels(0, 0, 2, 2, GL_COLOR);
  EXPECT_THAT(read_pixels({0, 0, 3, 2}), ElementsAre(red, red, green, blue, blue, white));
}

TEST_F(DrawPixelsTest, BitmapsMaskTheRasterColourAndMoveOn) {
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
  glColor3f(1, 0, 0);
  glWindowPos2i(2, 1);
  glColor3f(0, 1, 0);
  glBitmap(3, 2, 2, 1, 5, 0.5f, std::array<GLubyte, 2>{0b0101'1000, 0b1010'0000}.data());
  EXPECT_THAT(read_pixels({0, 0, 4, 2}),
              ElementsAre(red, transparent, red, transparent, transparent, red, transparent, transparent));
  EXPECT_EQ(get_vector(GL_CURRENT_RASTER_POSITION), (Vec4{7, 1.5f, 0, 1}));
}

TEST_F(DrawPixelsTest, BitmapsThatOverlapShowTheBitsOfBoth) {
  glColor3f(1, 0, 0);
  glWindowPos2i(0, 0);
  for (const GLubyte bits : {0b1010'0000, 0b0100'0000, 0b0010'0000}) glBitmap(3, 1, 0, 0, 1, 0, &bits);
  EXPECT_THAT(read_pixels({0, 0, 6, 1}), ElementsAre(red, transparent, red, transparent, red, transparent));
}

TEST_F(DrawPixelsTest, BitmapsThatOverlapCountTwiceInTheStencilBuffer) {
  constexpr GLubyte two_pixels = 0b1100'0000;
  glClear(GL_STENCIL_BUFFER_BIT);
  glEnable(GL_STENCIL_TEST);
  glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
  glWindowPos2i(0, 0);
  for (int letter = 0; letter < 2; ++letter) glBitmap(2, 1, 0, 0, 1, 0, &two_pixels);
  EXPECT_THAT((std::array{read_stencil(0, 0), read_stencil(1, 0), read_stencil(2, 0)}), ElementsAre(1, 2, 1));
}

TEST_F(DrawPixelsTest, BitmapsInARowBlendOneByOneAndKeepTheirOrderWithVertices) {
  constexpr GLubyte two_pixels = 0b1100'0000;
  constexpr Rgba8 once{51, 0, 0, 255}, twice{102, 0, 0, 255};
  glColor3f(0, 0, 1);
  glWindowPos2i(0, 0);
  glBitmap(2, 1, 0, 0, 0, 0, &two_pixels);
  glColor3f(0, 1, 0);
  glRectf(-1, -1, 1, 1);
  glBitmap(2, 1, -1, 0, 0, 0, &two_pixels);
  EXPECT_THAT(read_pixels({0, 0, 4, 1}), ElementsAre(green, blue, blue, green));

  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  clear_to(transparent);
  glColor3f(0.2f, 0, 0);
  glWindowPos2i(0, 0);
  for (const float move : {3, 1, 0}) glBitmap(2, 1, 0, 0, move, 0, &two_pixels);
  EXPECT_THAT(read_pixels({0, 0, 7, 1}), ElementsAre(once, once, transparent, once, twice, once, transparent));
}

TEST_F(DrawPixelsTest, BitmapsKeepTheColourOfTheirOwnRasterPosition) {
  const GLubyte dot = 0x80;
  int x = 0;
  for (const Rgba8& colour : {red, red, green}) {
    glColor4ub(colour.r, colour.g, colour.b, colour.a);
    glWindowPos2i(x++, 0);
    glBitmap(1, 1, 0, 0, 0, 0, &dot);
  }
  glRasterPos2i(9, 9);  // Outside the view, which must not undo the last.
  EXPECT_THAT(read_pixels({0, 0, 4, 1}), ElementsAre(red, red, green, transparent));
}

TEST_F(DrawPixelsTest, BitmapsMayStartInsideAByteAndFromItsLowestBit) {
  glPixelStorei(GL_UNPACK_LSB_FIRST, GL_TRUE);
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 6);
  glBitmap(4, 1, 0, 0, 0, 0, std::array<GLubyte, 2>{0b0111'1111, 0b1111'1110}.data());
  EXPECT_THAT(read_pixels({0, 0, 5, 1}), ElementsAre(white, transparent, transparent, white, transparent));
}

TEST_F(DrawPixelsTest, BadArgumentsAreRefused) {
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glDrawPixels(-1, 1, GL_RGBA, GL_UNSIGNED_BYTE, square.data()));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glDrawPixels(1, 1, GL_RGBA, GL_BITMAP, square.data()));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawPixels(1, 1, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, square.data()));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glCopyPixels(0, 0, 1, 1, GL_RGBA));
  make_target(GL_RGBA8, 4, 4);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawPixels(1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, square.data()));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glAccum(GL_LOAD, 1));
}

TEST_F(PixelMappingTest, ScaleAndBiasApplyToUploadsCopiesAndReadsButNotToTextureQueries) {
  clear_to(white);
  glPixelTransferf(GL_RED_SCALE, 0.2f);
  glPixelTransferf(GL_BLUE_BIAS, -0.6f);
  constexpr Rgba8 expected{51, 255, 102, 255};
  EXPECT_EQ(read_pixel(0, 0), expected);
  make_texture(GL_TEXTURE_2D);
  define_solid(GL_TEXTURE_2D, 0, 2, 1, white);
  glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 1, 0, 0, 0, 1, 1);
  EXPECT_THAT(get_texels(GL_TEXTURE_2D), ElementsAre(expected, expected));
}

// An upload scales in its kernel, and a copy pixel by pixel.
TEST_F(PixelMappingTest, UploadsAndCopiesScaleAlike) {
  const std::vector<Rgba8> pixels = numbered_texels(target_size * target_size);
  glDrawPixels(target_size, target_size, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  glPixelTransferf(GL_RED_SCALE, 0.37f);
  glPixelTransferf(GL_RED_BIAS, 0.11f);
  glPixelTransferf(GL_BLUE_SCALE, 1.7f);
  glPixelTransferf(GL_ALPHA_BIAS, -0.3f);
  make_texture(GL_TEXTURE_2D);
  for (const GLenum format : {GL_RGBA8, GL_RGBA32F}) {
    glTexImage2D(GL_TEXTURE_2D, 0, format, target_size, target_size, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    const std::vector<Vec4> uploaded = get_texels<Vec4>(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, format, 0, 0, target_size, target_size, 0);
    EXPECT_EQ(get_texels<Vec4>(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT), uploaded);
  }
}

TEST_F(PixelMappingTest, IndicesAreLookedUp) {
  glPixelMapfv(GL_PIXEL_MAP_I_TO_R, 2, std::array{1.0f, 0.0f}.data());
  glPixelMapusv(GL_PIXEL_MAP_I_TO_G, 2, std::array<GLushort, 2>{0, 65535}.data());
  glPixelMapuiv(GL_PIXEL_MAP_I_TO_A, 1, std::array{~0u}.data());
  glDrawPixels(2, 1, GL_COLOR_INDEX, GL_UNSIGNED_BYTE, std::array<GLubyte, 2>{6, 3}.data());
  glWindowPos2i(2, 0);
  glPixelStorei(GL_UNPACK_LSB_FIRST, GL_TRUE);
  glDrawPixels(2, 1, GL_COLOR_INDEX, GL_BITMAP, std::array<GLubyte, 1>{1}.data());
  EXPECT_THAT(read_pixels({0, 0, 4, 1}), ElementsAre(red, green, green, red));
}

TEST_F(PixelMappingTest, MapsAreCheckedAndReturned) {
  const std::array entries = {-1.0f, 0.2f, 7.0f};
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glPixelMapfv(GL_PIXEL_MAP_S_TO_S, 3, entries.data()));
  glPixelMapfv(GL_PIXEL_MAP_G_TO_G, 3, entries.data());
  EXPECT_EQ(get_integer(GL_PIXEL_MAP_G_TO_G_SIZE), 3);
  std::array<GLushort, 3> returned{};
  glGetPixelMapusv(GL_PIXEL_MAP_G_TO_G, returned.data());
  EXPECT_THAT(returned, ElementsAre(0, 13107, 65535));

  clear_to({255, 128, 255, 255});
  glPixelTransferi(GL_MAP_COLOR, GL_TRUE);
  EXPECT_EQ(read_pixel(0, 0), (Rgba8{0, 51, 0, 0}));
}

TEST_F(PixelMappingTest, LuminanceIsReadAsTheSumOfTheChannels) {
  clear_to({10, 20, 30, 40});
  std::array<GLubyte, 2> pixel{};
  glReadPixels(0, 0, 1, 1, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, pixel.data());
  EXPECT_THAT(pixel, ElementsAre(60, 40));
}

TEST_F(AccumulationTest, SumsFramesInsideTheScissorAndReturnsThemThroughTheMask) {
  EXPECT_EQ(get_integer(GL_ACCUM_RED_BITS), 16);
  glClearAccum(0, -0.25f, 0.25f, 0);
  glClear(GL_ACCUM_BUFFER_BIT);
  clear_to(green);
  glAccum(GL_ACCUM, 0.5f);
  glAccum(GL_MULT, 2);
  glAccum(GL_ADD, -0.1f);
  glEnable(GL_SCISSOR_TEST);
  glScissor(1, 0, 1, 1);
  clear_to(white);
  glAccum(GL_LOAD, 0.1f);
  glDisable(GL_SCISSOR_TEST);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
  glAccum(GL_RETURN, 2);
  EXPECT_THAT(read_pixels({0, 0, 2, 1}), ElementsAre(Rgba8{0, 204, 204, 255}, Rgba8{51, 51, 51, 255}));
}

}  // namespace
}  // namespace tessera::test
