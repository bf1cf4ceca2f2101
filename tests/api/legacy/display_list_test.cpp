#include "api/legacy/column_test.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;

using DisplayListTest = ColumnTest;

TEST_F(DisplayListTest, CompilingChangesNothingUnlessItExecutesToo) {
  for (const GLenum mode : {GL_COMPILE, GL_COMPILE_AND_EXECUTE}) {
    glNewList(1, mode);
    set_colour(red);
    draw_column(0);
    glEnable(GL_CULL_FACE);
    EXPECT_EQ(glIsEnabled(GL_CULL_FACE), mode != GL_COMPILE);
    glEndList();
    EXPECT_EQ(read_pixel(2, 8), mode == GL_COMPILE ? transparent : red);
    EXPECT_EQ(current_colour()[1], mode == GL_COMPILE ? 1 : 0);
  }
}

TEST_F(DisplayListTest, VerticesInheritWhatTheListDoesNotSetAndLeaveWhatItDoes) {
  glNewList(1, GL_COMPILE);
  draw_column(0);
  glBegin(GL_QUADS);
  quad_vertices(1);
  set_colour(green);
  quad_vertices(2);
  glEnd();
  set_colour(white);
  draw_column(3, GL_POLYGON);
  set_colour(blue);
  glEndList();
  set_colour(red);
  glCallList(1);
  EXPECT_THAT(columns(), ElementsAre(red, red, green, white));
  glCallList(1);
  EXPECT_THAT(columns(), ElementsAre(blue, blue, green, white));
}

TEST_F(DisplayListTest, ANestedListMayChangeTheCurrentValuesAndIsFoundAtTheCall) {
  glNewList(1, GL_COMPILE);
  set_colour(red);
  draw_column(0);
  glCallList(2);
  draw_column(1);
  set_colour(red);
  draw_column(2);
  glEndList();
  glNewList(2, GL_COMPILE);
  set_colour(green);
  glEndList();
  glCallList(1);
  EXPECT_THAT(columns(), ElementsAre(red, green, red, transparent));
}

TEST_F(DisplayListTest, APrimitiveMaySpanLists) {
  const GLuint first = glGenLists(3);
  glNewList(first, GL_COMPILE);
  glBegin(GL_QUADS);
  glEndList();
  glNewList(first + 1, GL_COMPILE);
  set_colour(green);
  quad_vertices(1);
  glEndList();
  glNewList(first + 2, GL_COMPILE);
  glEnd();
  glEndList();
  glListBase(first);
  const GLubyte offsets[] = {0, 0, 0, 1, 0, 2};
  glCallLists(3, GL_2_BYTES, offsets);
  EXPECT_THAT(columns(), ElementsAre(transparent, green, transparent, transparent));
}

TEST_F(DisplayListTest, DataIsCopiedUnderThePixelStoreModesOfTheTime) {
  std::vector<Rgba8> texels = {red, green};
  Vec4 fog = {0, 0, 1, 1};
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
  glNewList(1, GL_COMPILE);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  glFogfv(GL_FOG_COLOR, fog.data());
  glEndList();
  texels.assign(2, blue);
  fog = {};
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
  make_buffer(GL_PIXEL_UNPACK_BUFFER, texels);
  glCallList(1);
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  EXPECT_EQ(texels[0], green);
  glGetFloatv(GL_FOG_COLOR, fog.data());
  EXPECT_THAT(fog, ElementsAre(0, 0, 1, 1));
}

TEST_F(DisplayListTest, ErrorsComeAtTheCallAndNameTheCommand) {
  glNewList(1, GL_COMPILE);
  EXPECT_GL_ERROR(GL_NO_ERROR, glLineWidth(-1));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glNewList(2, GL_COMPILE));
  glEndList();
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glCallList(1));
  EXPECT_THAT(last_message(), testing::StartsWith("glLineWidth"));
}

TEST_F(DisplayListTest, ABadArgumentOfAVertexCommandIsReportedAtTheCall) {
  const std::tuple<void (*)(), GLenum, const char*> cases[] = {
      {[] { glVertexAttrib1f(999, 0); }, GL_INVALID_VALUE, "glVertexAttrib1f"},
      {[] { glVertexAttribI1i(999, 0); }, GL_INVALID_VALUE, "glVertexAttribI1i"},
      {[] { glMultiTexCoord1f(GL_BLEND, 0); }, GL_INVALID_ENUM, "glMultiTexCoord1f"},
      {[] { glColorP4ui(GL_FLOAT, 0); }, GL_INVALID_ENUM, "glColorP4ui"},
  };
  for (const auto& [command, error, name] : cases) {
    glClear(GL_COLOR_BUFFER_BIT);
    glNewList(1, GL_COMPILE);
    glBegin(GL_QUADS);
    command();
    quad_vertices(0);
    glEnd();
    EXPECT_GL_ERROR(GL_NO_ERROR, glEndList());
    EXPECT_GL_ERROR(error, glCallList(1));
    EXPECT_THAT(last_message(), testing::StartsWith(name));
    EXPECT_EQ(columns()[0], white);
  }
}

TEST_F(DisplayListTest, ABadPixelFormatIsReportedAtTheCall) {
  glNewList(1, GL_COMPILE);
  EXPECT_GL_ERROR(GL_NO_ERROR, glDrawPixels(1, 1, GL_BLEND, GL_UNSIGNED_BYTE, &red));
  glEndList();
  glNewList(2, GL_COMPILE);
  EXPECT_GL_ERROR(GL_NO_ERROR,
                  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_SHORT_5_6_5, &red));
  glEndList();
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glCallList(1));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glCallList(2));
}

TEST_F(DisplayListTest, AGenericAttributeGetsItsTypeAtTheCall) {
  const auto first_component = [](GLuint index) {
    Vec4 value{};
    glGetVertexAttribfv(index, GL_CURRENT_VERTEX_ATTRIB, value.data());
    return value[0];
  };
  glVertexAttrib1f(1, 0.5f);
  glVertexAttribI1i(3, 4);
  glNewList(1, GL_COMPILE);
  glVertexAttribI1i(1, -7);
  glVertexAttrib1f(2, 1);
  glVertexAttrib1f(3, 2.5f);
  draw_column(0);
  glVertexAttribI1ui(2, 9);
  glEndList();
  EXPECT_THAT((std::array{first_component(1), first_component(2), first_component(3)}), ElementsAre(0.5f, 0, 4));
  glCallList(1);
  EXPECT_THAT((std::array{first_component(1), first_component(2), first_component(3)}), ElementsAre(-7, 9, 2.5f));
}

TEST_F(DisplayListTest, RecursionStopsAtTheNestingLimit) {
  glLoadIdentity();
  glNewList(1, GL_COMPILE);
  glTranslatef(1, 0, 0);
  glCallList(1);
  glEndList();
  glCallList(1);
  float matrix[16];
  glGetFloatv(GL_MODELVIEW_MATRIX, matrix);
  EXPECT_EQ(matrix[12], get_integer(GL_MAX_LIST_NESTING));
}

TEST_F(DisplayListTest, NamesComeInRangesThatAvoidThoseInUse) {
  glNewList(3, GL_COMPILE);
  EXPECT_FALSE(glIsList(3));
  glEndList();
  const GLuint first = glGenLists(4);
  EXPECT_GT(first, 3u);
  EXPECT_TRUE(glIsList(first + 3));
  glDeleteLists(first + 1, INT32_MAX);
  EXPECT_TRUE(glIsList(3));
  EXPECT_TRUE(glIsList(first));
  EXPECT_FALSE(glIsList(first + 3));
}

}  // namespace
}  // namespace tessera::test
