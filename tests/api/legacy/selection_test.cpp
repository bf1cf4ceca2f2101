// Selection and feedback, and the evaluators, whose vertices feedback shows.

#include "api/legacy_test.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

using SelectionTest = LegacyTest;
using RenderFeedbackTest = LegacyTest;
using EvaluatorTest = LegacyTest;

template <class Draw>
std::vector<float> feedback_of(GLenum type, Draw draw) {
  std::vector<float> values(1000);
  glFeedbackBuffer(static_cast<GLsizei>(values.size()), type, values.data());
  glRenderMode(GL_FEEDBACK);
  draw();
  values.resize(glRenderMode(GL_RENDER));
  return values;
}

auto AreNear(const std::vector<float>& expected) { return Pointwise(FloatNear(0.005f), expected); }

void draw_point(float x, float y, float z) {
  glBegin(GL_POINTS);
  glVertex3f(x, y, z);
  glEnd();
}

TEST_F(SelectionTest, EachChangeOfNamesEndsARecordOfWhatWasHit) {
  std::vector<GLuint> records(10, 99);
  glSelectBuffer(10, records.data());
  glRenderMode(GL_SELECT);
  glPushName(5);
  draw_point(0, 0, -1);
  draw_point(0, 0, 1);
  glLoadName(6);
  draw_point(2, 0, 0);
  glPushName(7);
  glRectf(-5, -5, 5, 5);
  glClearColor(1, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  EXPECT_EQ(glRenderMode(GL_RENDER), 2);
  EXPECT_THAT(records, ElementsAre(1, 0, UINT32_MAX, 5, 2, 0x80000000, 0x80000000, 6, 7, 99));
  EXPECT_EQ(read_pixel(8, 8), transparent);
  glRectf(-1, -1, 1, 1);
  EXPECT_EQ(read_pixel(8, 8), white);
}

TEST_F(SelectionTest, OnlyWhatClippingLeavesOfEachPolygonCounts) {
  std::vector<GLuint> records(3);
  glSelectBuffer(3, records.data());
  glRenderMode(GL_SELECT);
  glBegin(GL_TRIANGLES);
  const Vec4 outside[] = {{2, 0, -1}, {3, 0, -1}, {3, 1, 1}};
  const Vec4 inside[] = {{0, 0, -0.5f}, {0.5f, 0, -0.5f}, {0, 0.5f, -0.5f}};
  const Vec4 cut_halfway[] = {{0, 0, 0}, {2, 0, 1}, {0, 0.5f, 0}};
  for (const Vec4* triangle : {outside, inside, cut_halfway}) {
    for (const int corner : {0, 1, 2}) glVertex3fv(triangle[corner].data());
  }
  glEnd();
  EXPECT_EQ(glRenderMode(GL_RENDER), 1);
  EXPECT_THAT(records, ElementsAre(0, 0x40000000, 0xbfffffff));
}

TEST_F(SelectionTest, CulledPolygonsAreNotHitAndAFullBufferSaysSo) {
  std::vector<GLuint> records(3, 99);
  glSelectBuffer(2, records.data());
  glRenderMode(GL_SELECT);
  glEnable(GL_CULL_FACE);
  glRectf(1, -1, -1, 1);
  EXPECT_EQ(glRenderMode(GL_SELECT), 0);
  glRasterPos2f(0, 0);
  EXPECT_EQ(glRenderMode(GL_RENDER), -1);
  EXPECT_THAT(records, ElementsAre(0, 0x80000000, 99));
}

TEST_F(SelectionTest, MisuseRaisesErrors) {
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glRenderMode(GL_SELECT));
  EXPECT_GL_ERROR(GL_NO_ERROR, glPopName());
  GLuint record = 0;
  glSelectBuffer(1, &record);
  glRenderMode(GL_SELECT);
  EXPECT_GL_ERROR(GL_STACK_UNDERFLOW, glPopName());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glLoadName(1));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glSelectBuffer(1, &record));
  for (GLint depth = get_integer(GL_MAX_NAME_STACK_DEPTH); depth > 0; --depth) glPushName(1);
  EXPECT_GL_ERROR(GL_STACK_OVERFLOW, glPushName(1));
}

TEST_F(RenderFeedbackTest, PrimitivesComeBackClippedAndInOrder) {
  const std::vector<float> values = feedback_of(GL_2D, [] {
    glBegin(GL_LINE_STRIP);
    glVertex2f(-1, 0);
    glVertex2f(0, 0);
    glVertex2f(0, 3);
    glEnd();
    glPassThrough(42);
    glBegin(GL_TRIANGLES);
    glVertex2f(0, 0);
    glVertex2f(0.5f, 0);
    glVertex2f(0, 0.5f);
    glEnd();
    glRasterPos2f(0.5f, -0.5f);
    glBitmap(0, 0, 0, 0, 0, 0, nullptr);
  });
  EXPECT_THAT(values, AreNear({GL_LINE_RESET_TOKEN,
                               0,
                               8,
                               8,
                               8,
                               GL_LINE_TOKEN,
                               8,
                               8,
                               8,
                               16,
                               GL_PASS_THROUGH_TOKEN,
                               42,
                               GL_POLYGON_TOKEN,
                               3,
                               8,
                               8,
                               12,
                               8,
                               8,
                               12,
                               GL_BITMAP_TOKEN,
                               12,
                               4}));
}

TEST_F(RenderFeedbackTest, FlatShadingGivesEveryVertexTheProvokingColour) {
  glShadeModel(GL_FLAT);
  const std::vector<float> values = feedback_of(GL_3D_COLOR, [] {
    glBegin(GL_LINES);
    glVertex2f(0, 0);
    glColor3f(0, 1, 0);
    glVertex2f(0.5f, 0);
    glEnd();
  });
  EXPECT_THAT(values, AreNear({GL_LINE_RESET_TOKEN, 8, 8, 0.5f, 0, 1, 0, 1, 12, 8, 0.5f, 0, 1, 0, 1}));
}

TEST_F(RenderFeedbackTest, AFlatTriangleKeepsTheTextureCoordinatesOfEachCorner) {
  glShadeModel(GL_FLAT);
  const std::vector<float> values = feedback_of(GL_3D_COLOR_TEXTURE, [] {
    glBegin(GL_TRIANGLES);
    for (const Vec4& corner : {Vec4{0, 0, 0, 1}, Vec4{1, 0, 0, 1}, Vec4{0, 1, 0, 1}}) {
      glColor4fv(corner.data());
      glTexCoord4fv(corner.data());
      glVertex4fv(corner.data());
    }
    glEnd();
  });
  EXPECT_THAT(values, AreNear({GL_POLYGON_TOKEN,
                               3,  //
                               8,
                               8,
                               0.5f,
                               0,
                               1,
                               0,
                               1,
                               0,
                               0,
                               0,
                               1,  //
                               16,
                               8,
                               0.5f,
                               0,
                               1,
                               0,
                               1,
                               1,
                               0,
                               0,
                               1,  //
                               8,
                               16,
                               0.5f,
                               0,
                               1,
                               0,
                               1,
                               0,
                               1,
                               0,
                               1}));
}

TEST_F(EvaluatorTest, ACurveGivesItsAttributesWithoutChangingTheCurrentOnes) {
  const float arch[] = {-1, 0, 0, 0, 1, 0, 1, 0, 0};
  const double colours[] = {1, 0, 0, 1, 99, 0, 0, 1, 1};
  glMap1f(GL_MAP1_VERTEX_3, 2, 4, 3, 3, arch);
  glMap1d(GL_MAP1_COLOR_4, 2, 4, 5, 2, colours);
  glEnable(GL_MAP1_VERTEX_3);
  glEnable(GL_MAP1_COLOR_4);
  glMapGrid1f(4, 2, 4);
  const std::vector<float> values = feedback_of(GL_3D_COLOR, [] {
    glEvalMesh1(GL_POINT, 1, 2);
    draw_point(0, 0, 0);
  });
  EXPECT_THAT(values, AreNear({GL_POINT_TOKEN, 4, 11, 0.5f, 0.75f, 0, 0.25f, 1,  //
                               GL_POINT_TOKEN, 8, 12, 0.5f, 0.5f,  0, 0.5f,  1,  //
                               GL_POINT_TOKEN, 8, 8,  0.5f, 1,     1, 1,     1}));
  std::vector<GLint> coefficients(8);
  glGetMapiv(GL_MAP1_COLOR_4, GL_COEFF, coefficients.data());
  EXPECT_THAT(coefficients, ElementsAre(1, 0, 0, 1, 0, 0, 1, 1));
}

TEST_F(EvaluatorTest, ASurfaceInAListIsFilledAndLitByItsOwnNormal) {
  const float slope[] = {-1, -1, -0.75f, -1, 0, -0.75f, 1, -1, 0.75f, 1, 0, 0.75f};
  glNewList(1, GL_COMPILE);
  glMap2f(GL_MAP2_VERTEX_3, 0, 1, 6, 2, 0, 1, 3, 2, slope);
  glMapGrid2f(3, 0, 1, 3, 0, 1);
  glEvalMesh2(GL_FILL, 0, 3, 0, 3);
  glEndList();
  for (const GLenum capability : {GL_MAP2_VERTEX_3, GL_AUTO_NORMAL, GL_LIGHTING, GL_LIGHT0}) glEnable(capability);
  glCallList(1);
  EXPECT_THAT(read_pixel(8, 7), IsNear(Rgba8{173, 173, 173, 255}));  // 0.04 ambient + 0.8 diffuse * 0.8
  EXPECT_EQ(read_pixel(8, 8), transparent);
}

TEST_F(EvaluatorTest, BadMapsAreRefused) {
  const float points[8] = {};
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glMap1f(GL_MAP2_NORMAL, 0, 1, 3, 2, points));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glMap1f(GL_MAP1_NORMAL, 1, 1, 3, 2, points));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glMap1f(GL_MAP1_NORMAL, 0, 1, 2, 2, points));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glMap1f(GL_MAP1_NORMAL, 0, 1, 3, get_integer(GL_MAX_EVAL_ORDER) + 1, points));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glMapGrid2f(1, 0, 1, 0, 0, 1));
}

}  // namespace
}  // namespace tessera::test
