#include "api/legacy_test.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;

// Draws in pixels. Column `n` is the four pixels from x = 4 * n, over the whole height.
class ColumnTest : public LegacyTest {
 protected:
  ColumnTest() { glOrtho(0, target_size, 0, target_size, -1, 1); }

  static void set_colour(const Rgba8& colour) { glColor4ub(colour.r, colour.g, colour.b, colour.a); }
  static void quad_vertices(int column) {
    glVertex2i(4 * column, 0);
    glVertex2i(4 * column + 4, 0);
    glVertex2i(4 * column + 4, target_size);
    glVertex2i(4 * column, target_size);
  }
  static void draw_column(int column, GLenum mode = GL_QUADS) {
    glBegin(mode);
    quad_vertices(column);
    glEnd();
  }
  static std::vector<Rgba8> columns() {
    return {read_pixel(2, 8), read_pixel(6, 8), read_pixel(10, 8), read_pixel(14, 8)};
  }
  static Vec4 current_colour() {
    Vec4 colour;
    glGetFloatv(GL_CURRENT_COLOR, colour.data());
    return colour;
  }
};

using ImmediateTest = ColumnTest;

TEST_F(ImmediateTest, EachPrimitiveOfABatchKeepsItsColourAndMode) {
  draw_column(0, GL_POLYGON);
  set_colour(red);
  draw_column(1, GL_POLYGON);
  set_colour(green);
  draw_column(3, GL_TRIANGLE_FAN);
  set_colour(blue);
  EXPECT_THAT(columns(), ElementsAre(white, red, transparent, green));
  EXPECT_THAT(current_colour(), ElementsAre(0, 0, 1, 1));
}

TEST_F(ImmediateTest, AChangeOfStateComesAfterTheVerticesBeforeIt) {
  draw_column(0);
  glTranslatef(8, 0, 0);
  glColorMask(GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
  draw_column(0);
  EXPECT_THAT(columns(), ElementsAre(white, transparent, red, transparent));
}

TEST_F(ImmediateTest, LeftoverVerticesDoNotJoinTheNextPrimitive) {
  glBegin(GL_QUADS);
  glVertex2i(16, 16);
  glEnd();
  draw_column(0);
  EXPECT_THAT(columns(), ElementsAre(white, transparent, transparent, transparent));
}

TEST_F(ImmediateTest, ManyPrimitivesAreEachDrawnOnce) {
  const GLuint query = generate(glGenQueries);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  for (int index = 0; index < 20000; ++index) {
    glColor3ub(index, 0, 0);
    glRecti(1, 1, 2, 2);
  }
  glEndQuery(GL_SAMPLES_PASSED);
  GLuint samples = 0;
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
  EXPECT_EQ(samples, 20000u);
  EXPECT_EQ(read_pixel(1, 1).r, 19999 % 256);
}

TEST_F(ImmediateTest, AMaterialMayChangeWithinAStrip) {
  glEnable(GL_LIGHTING);
  const Vec4 none = {0, 0, 0, 1};
  glLightModelfv(GL_LIGHT_MODEL_AMBIENT, none.data());
  glEnable(GL_CULL_FACE);
  glBegin(GL_TRIANGLE_STRIP);
  for (int edge = 0; edge <= 4; ++edge) {
    const Vec4 emission = {edge % 2 == 1 ? 1.0f : 0, edge % 2 == 0 ? 1.0f : 0, 0, 1};
    glMaterialfv(GL_FRONT, GL_EMISSION, emission.data());
    glVertex2i(4 * edge, target_size);
    glVertex2i(4 * edge, 0);
  }
  glEnd();
  for (int column = 0; column < 4; ++column) {
    // Seven eighths of the way from one edge's colour to the next's.
    EXPECT_THAT(read_pixel(4 * column + 3, 8),
                IsNear(column % 2 == 0 ? Rgba8{223, 32, 0, 255} : Rgba8{32, 223, 0, 255}));
  }
}

TEST_F(ImmediateTest, OtherCommandsAreRefusedBetweenBeginAndEnd) {
  const GLuint buffer = make_buffer<int>(GL_ARRAY_BUFFER, {0});
  glBegin(GL_POINTS);
  EXPECT_FALSE(glIsBuffer(buffer));
  glEnable(GL_BLEND);
  glEnd();
  EXPECT_EQ(glGetError(), GLenum{GL_INVALID_OPERATION});
  EXPECT_FALSE(glIsEnabled(GL_BLEND));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glEnd());
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glBegin(GL_FILL));
}

TEST_F(ImmediateTest, ALineStippleDoesNotDependOnTheLengthOfTheSteps) {
  glEnable(GL_LINE_STIPPLE);
  glLineStipple(1, 0x3c5a);
  for (const auto& [step, y] : {std::pair{16.0f, 3.5f}, {1.0f, 3.02f}, {0.25f, 3.02f}, {0.3f, 3.4f}, {1.6f, 3.4f}}) {
    glClear(GL_COLOR_BUFFER_BIT);
    glBegin(GL_LINE_STRIP);
    for (int index = 0; static_cast<float>(index) * step < 17.5f; ++index)
      glVertex2f(static_cast<float>(index) * step, y);
    glEnd();
    uint32_t pattern = 0;
    for (int x = 0; x < target_size; ++x) pattern |= uint32_t{read_pixel(x, 3) == white} << x;
    EXPECT_EQ(pattern, 0x3c5aU) << "in steps of " << step;
  }
}

TEST_F(ImmediateTest, AStippleRoundTripsAndMasksPolygons) {
  std::array<GLubyte, 128> pattern;
  pattern.fill(0xf0);
  glPolygonStipple(pattern.data());
  pattern.fill(0);
  glGetPolygonStipple(pattern.data());
  EXPECT_THAT(pattern, Each(0xf0));
  glEnable(GL_POLYGON_STIPPLE);
  glRecti(0, 0, target_size, target_size);
  EXPECT_THAT(columns(), ElementsAre(white, transparent, white, transparent));
}

class ClientArrayTest : public ColumnTest {
 protected:
  struct Vertex {
    Rgba8 colour;
    float x, y;
  };

  ClientArrayTest() {
    for (const Rgba8& colour : {red, green, blue, white}) {
      const auto left = static_cast<float>(vertices.size());
      vertices.insert(vertices.end(),
                      {{colour, left, 0}, {colour, left + 4, 0}, {colour, left + 4, 16}, {colour, left, 16}});
    }
    glInterleavedArrays(GL_C4UB_V2F, 0, vertices.data());
  }

  std::vector<Vertex> vertices;
};

TEST_F(ClientArrayTest, ADrawCopiesItsVerticesBeforeItReturns) {
  glDrawArrays(GL_QUADS, 4, 4);
  const GLubyte indices[] = {8, 9, 10, 11};
  glDrawElementsBaseVertex(GL_QUADS, 4, GL_UNSIGNED_BYTE, indices, 4);
  glBegin(GL_QUADS);
  for (int element = 0; element < 4; ++element) glArrayElement(element);
  glEnd();
  std::ranges::fill(vertices, Vertex{});
  EXPECT_THAT(columns(), ElementsAre(red, green, transparent, white));
}

TEST_F(ClientArrayTest, BuffersAndClientMemoryMix) {
  make_buffer(GL_ARRAY_BUFFER, std::vector<Rgba8>(16, green));
  glColorPointer(4, GL_UNSIGNED_BYTE, 0, nullptr);
  make_buffer<GLuint>(GL_ELEMENT_ARRAY_BUFFER, {8, 9, 10, 11, ~0u, 12, 13, 14, 15});
  glEnable(GL_PRIMITIVE_RESTART);
  glPrimitiveRestartIndex(~0u);
  glDrawElements(GL_POLYGON, 9, GL_UNSIGNED_INT, nullptr);
  EXPECT_THAT(columns(), ElementsAre(transparent, transparent, green, green));
}

TEST_F(ClientArrayTest, ArraysAndImmediateModeTakeTurns) {
  glDrawArrays(GL_QUADS, 0, 4);
  set_colour(white);
  draw_column(1);
  glDrawArrays(GL_QUADS, 8, 4);
  glDisableClientState(GL_COLOR_ARRAY);
  set_colour(green);
  glDrawArrays(GL_QUADS, 12, 4);
  EXPECT_THAT(columns(), ElementsAre(red, white, blue, green));
}

TEST_F(ClientArrayTest, AListTakesTheElementsWhenItIsCompiled) {
  glNewList(1, GL_COMPILE);
  glDrawArrays(GL_QUADS, 4, 8);
  glEndList();
  std::ranges::fill(vertices, Vertex{});
  glCallList(1);
  EXPECT_THAT(columns(), ElementsAre(transparent, green, blue, transparent));
}

TEST_F(ClientArrayTest, TheClientStackRestoresArrays) {
  glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
  glVertexPointer(3, GL_SHORT, 0, nullptr);
  glDisableClientState(GL_COLOR_ARRAY);
  glPopClientAttrib();
  void* pointer = nullptr;
  glGetPointerv(GL_VERTEX_ARRAY_POINTER, &pointer);
  EXPECT_EQ(pointer, &vertices[0].x);
  glDrawArrays(GL_QUADS, 0, 16);
  EXPECT_THAT(columns(), ElementsAre(red, green, blue, white));
}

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

using AttributeStackTest = ColumnTest;

TEST_F(AttributeStackTest, OnlyThePushedGroupsAreRestored) {
  glEnablei(GL_BLEND, 1);
  glPushAttrib(GL_COLOR_BUFFER_BIT | GL_CURRENT_BIT);
  glEnable(GL_BLEND);
  glEnable(GL_CULL_FACE);
  glColorMask(GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
  glColor3f(1, 1, 0);
  draw_column(0);
  glPopAttrib();
  draw_column(1);
  EXPECT_THAT(columns(), ElementsAre(red, white, transparent, transparent));
  EXPECT_FALSE(glIsEnabled(GL_BLEND));
  EXPECT_TRUE(glIsEnabledi(GL_BLEND, 1));
  EXPECT_TRUE(glIsEnabled(GL_CULL_FACE));
}

TEST_F(AttributeStackTest, TheStackHasLimits) {
  EXPECT_GL_ERROR(GL_STACK_UNDERFLOW, glPopAttrib());
  for (int depth = 0; depth < get_integer(GL_MAX_ATTRIB_STACK_DEPTH); ++depth) glPushAttrib(GL_ALL_ATTRIB_BITS);
  EXPECT_GL_ERROR(GL_STACK_OVERFLOW, glPushAttrib(GL_ALL_ATTRIB_BITS));
}

using CompatibilityTest = LegacyTest;

TEST_F(CompatibilityTest, AProgramMayInventNames) {
  glBindBuffer(GL_ARRAY_BUFFER, 1);
  EXPECT_TRUE(glIsBuffer(1));
  EXPECT_NE(generate(glGenBuffers), 1u);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindVertexArray(77));
}

TEST_F(CompatibilityTest, TheExtensionStringHasEveryExtension) {
  std::string joined;
  for (int index = 0; index < get_integer(GL_NUM_EXTENSIONS); ++index) {
    joined += reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, index)) + std::string(" ");
  }
  EXPECT_EQ(reinterpret_cast<const char*>(glGetString(GL_EXTENSIONS)), joined);
}

TEST_F(CompatibilityTest, ACoreContextHasNoneOfIt) {
  const TestContext core({});
  core.make_current();
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBegin(GL_POINTS));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glColor3f(0, 0, 0));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glEnable(GL_LINE_STIPPLE));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glHint(GL_FOG_HINT, GL_NICEST));
  context().make_current();
}

using PrimitiveIdTest = LegacyTest;

TEST_F(PrimitiveIdTest, EachBeginCountsFromZero) {
  use_fragment_shader("out vec4 c; void main() { c = vec4(gl_PrimitiveID / 255.0, 0, 0, 1); }");
  // Each pair has two primitives, in columns of their own.
  const auto draw_pairs = [] {
    float x = -1;
    for (const GLenum mode : {GL_QUADS, GL_QUADS, GL_QUAD_STRIP, GL_QUAD_STRIP}) {
      glBegin(mode);
      for (int quad = 0; quad < 2; ++quad, x += 0.25f) {
        if (mode == GL_QUADS || quad == 0) {
          glVertex2f(x, mode == GL_QUADS ? 1 : -1);
          glVertex2f(x, mode == GL_QUADS ? -1 : 1);
        }
        glVertex2f(x + 0.25f, -1);
        glVertex2f(x + 0.25f, 1);
      }
      glEnd();
    }
  };
  const auto expect_ids = [] {
    for (int column = 0; column < 8; ++column) EXPECT_EQ(read_pixel(2 * column, 8).r, column % 2) << column;
    glClear(GL_COLOR_BUFFER_BIT);
  };
  draw_pairs();
  expect_ids();
  glNewList(1, GL_COMPILE);
  draw_pairs();
  glEndList();
  glCallList(1);
  expect_ids();
}

TEST_F(LegacyTest, ShapesThatCannotBeginNameOnlyTheCause) {
  glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
  EXPECT_GL_ERROR(GL_INVALID_FRAMEBUFFER_OPERATION, glRectf(-1, -1, 1, 1));
  EXPECT_THAT(last_message(), testing::HasSubstr("not complete"));
  EXPECT_GL_ERROR(GL_INVALID_FRAMEBUFFER_OPERATION, glEvalMesh1(GL_LINE, 0, 1));
  EXPECT_THAT(last_message(), testing::HasSubstr("not complete"));
}

using NullArrayTest = LegacyTest;

TEST_F(NullArrayTest, IsNotReadInAnyInterleavedFormat) {
  for (GLenum format = GL_V2F; format <= GL_T4F_C4F_N3F_V4F; ++format) {
    glInterleavedArrays(format, 0, nullptr);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBegin(GL_TRIANGLES);
    for (int element = 0; element < 3; ++element) glArrayElement(element);
    glEnd();
    EXPECT_EQ(read_pixel(8, 8), transparent) << format;
  }
}

}  // namespace
}  // namespace tessera::test
