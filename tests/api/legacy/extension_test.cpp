// Vendors' additions to fixed function and immediate mode.
#include <cmath>

#include "api/legacy_test.h"

namespace tessera::test {
namespace {

using LegacyExtensionTest = LegacyTest;

// The texel is 0.2, the constant colour 0.4 and the primary colour 0.6.
Rgba8 combine(GLenum mode, GLenum function, std::initializer_list<GLint> sources) {
  const Vec4 texel = {0.2f, 0.2f, 0.2f, 1}, constant = {0.4f, 0.4f, 0.4f, 1};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_FLOAT, texel.data());
  glEnable(GL_TEXTURE_2D);
  glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, constant.data());
  glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, mode);
  glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, function);
  for (GLenum index = 0; const GLint source : sources) {
    glTexEnvi(GL_TEXTURE_ENV, GL_SRC0_RGB + index, source);
    glTexEnvi(GL_TEXTURE_ENV, GL_OPERAND0_RGB + index++, GL_SRC_COLOR);
  }
  glColor3f(0.6f, 0.6f, 0.6f);
  glRectf(-1, -1, 1, 1);
  return read_pixel(0, 0);
}

TEST_F(LegacyExtensionTest, CombinersTakeThreeAndFourArguments) {
  EXPECT_NEAR(combine(GL_COMBINE, GL_MODULATE_ADD_ATI, {GL_TEXTURE, GL_CONSTANT, GL_PRIMARY_COLOR}).r, 255 * 0.52, 1);
  EXPECT_NEAR(combine(GL_COMBINE, GL_MODULATE_SUBTRACT_ATI, {GL_ONE, GL_TEXTURE, GL_PRIMARY_COLOR}).r, 255 * 0.4, 1);
  EXPECT_NEAR(combine(GL_COMBINE4_NV, GL_ADD, {GL_TEXTURE, GL_CONSTANT, GL_PRIMARY_COLOR, GL_PREVIOUS}).r, 255 * 0.44,
              1);
}

TEST_F(LegacyExtensionTest, RadialFogGrowsAwayFromTheAxis) {
  glEnable(GL_FOG);
  glFogi(GL_FOG_MODE, GL_LINEAR);
  glFogf(GL_FOG_END, 2 * std::sqrt(2.0f));
  glRectf(-1, -1, 1, 1);
  EXPECT_EQ(read_pixel(0, 0), white);
  glFogi(GL_FOG_DISTANCE_MODE_NV, GL_EYE_RADIAL_NV);
  glRectf(-1, -1, 1, 1);
  EXPECT_THAT(read_pixel(0, 0), IsNear(Rgba8{128, 128, 128, 255}));
}

TEST_F(LegacyExtensionTest, TheActiveFaceHasItsOwnStencilState) {
  glEnable(GL_STENCIL_TEST);
  glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
  EXTENSION(glActiveStencilFaceEXT)(GL_BACK);
  glStencilOp(GL_KEEP, GL_KEEP, GL_INVERT);
  const auto draw_back_face = [] { glRectf(1, -1, -1, 1); };
  draw_back_face();
  EXPECT_EQ(read_stencil(0, 0), 1);
  glEnable(GL_STENCIL_TEST_TWO_SIDE_EXT);
  draw_back_face();
  EXPECT_EQ(read_stencil(0, 0), 0xfe);
}

TEST_F(LegacyExtensionTest, InvertedPackingReversesRowsOfBytesAndOfBits) {
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, 1, 1);
  glClearStencil(1);
  glClear(GL_STENCIL_BUFFER_BIT);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glPixelStorei(GL_PACK_INVERT_MESA, true);
  for (const GLenum type : {GL_UNSIGNED_BYTE, GL_BITMAP}) {
    std::array<GLubyte, 3> rows{};
    glReadPixels(0, 0, 1, 3, GL_STENCIL_INDEX, type, rows.data());
    EXPECT_THAT(rows, testing::ElementsAre(0, 0, type == GL_BITMAP ? 0x80 : 1));
  }
}

TEST_F(LegacyExtensionTest, HalvesAndRestartsGoIntoAList) {
  constexpr GLhalfNV zero = 0, one = 0x3c00, minus_one = 0xbc00, half = 0x3800, minus_half = 0xb800;
  glNewList(1, GL_COMPILE);
  EXTENSION(glColor3hNV)(zero, one, zero);
  glBegin(GL_TRIANGLE_STRIP);
  for (const GLhalfNV x : {minus_one, minus_half, half, one}) {
    if (x == half) EXTENSION(glPrimitiveRestartNV)();
    for (const GLhalfNV y : {minus_one, one}) EXTENSION(glVertex2hNV)(x, y);
  }
  glEnd();
  glEndList();
  glCallList(1);
  EXPECT_EQ(read_pixel(3, 8), green);
  EXPECT_EQ(read_pixel(8, 8), transparent);
  EXPECT_EQ(read_pixel(12, 8), green);
}

TEST_F(LegacyExtensionTest, RobustQueriesRefuseASmallBuffer) {
  std::array<GLubyte, 128> bytes{};
  std::array<GLfloat, 2> domain{};
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, EXTENSION(glGetnPolygonStippleARB)(127, bytes.data()));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, EXTENSION(glGetnMapfvARB)(GL_MAP1_VERTEX_3, GL_DOMAIN, 7, domain.data()));
  EXPECT_EQ(bytes[0] + domain[1], 0);
  EXTENSION(glGetnPolygonStippleARB)(128, bytes.data());
  EXTENSION(glGetnMapfvARB)(GL_MAP1_VERTEX_3, GL_DOMAIN, 8, domain.data());
  EXPECT_EQ(bytes[127], 0xff);
  EXPECT_EQ(domain[1], 1);
}

}  // namespace
}  // namespace tessera::test
