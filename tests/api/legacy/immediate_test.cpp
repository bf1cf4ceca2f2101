#include "api/legacy/column_test.h"
// After the header of the compatibility profile.
#include <cmath>

#include "api/capture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;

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

// The entry points of these commands leave the batch waiting.
TEST_F(ImmediateTest, EachCommandThatMayKeepABatchDrawsItBeforeAChange) {
  static constexpr Vec4 black = {0, 0, 0, 1};
  const auto light = [] {
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glNormal3f(0, 0, -1);  // The fixture's modelview matrix turns it round.
  };
  const auto texture = [] {
    glBindTexture(GL_TEXTURE_2D, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &red);
    glEnable(GL_TEXTURE_2D);
  };
  const struct {
    const char* name;
    void (*change)();
    void (*set_up)() = [] {};
  } cases[] = {
      {"glEnable", [] { glEnable(GL_LIGHTING); }},
      {"glDisable", [] { glDisable(GL_TEXTURE_2D); }, texture},
      {"glBindTexture", [] { glBindTexture(GL_TEXTURE_2D, 0); }, texture},
      {"glTexEnv", [] { glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_ADD); }, texture},
      {"glMaterial", [] { glMaterialfv(GL_FRONT, GL_DIFFUSE, black.data()); }, light},
      {"glLight", [] { glLightfv(GL_LIGHT0, GL_DIFFUSE, black.data()); }, light},
      {"glFog", [] { glFogi(GL_FOG_MODE, GL_LINEAR), glFogf(GL_FOG_START, -9); }, [] { glEnable(GL_FOG); }},
      {"glPolygonMode", [] { glPolygonMode(GL_FRONT, GL_POINT); }},
      {"glFrontFace", [] { glFrontFace(GL_CW); }, [] { glEnable(GL_CULL_FACE); }},
      {"glAlphaFunc", [] { glAlphaFunc(GL_NEVER, 0); }, [] { glEnable(GL_ALPHA_TEST); }},
      {"glBlendFunc", [] { glBlendFunc(GL_ZERO, GL_ONE); }, [] { glEnable(GL_BLEND); }},
      {"glColorMask", [] { glColorMask(GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE); }},
      {"pop of a colour", [] { glPopAttrib(), glPushAttrib(0); }, [] { set_colour(green); }},
      {"pop of a capability", [] { glPopAttrib(), glPushAttrib(0); }, [] { glEnable(GL_LIGHTING); }},
  };
  for (const auto& [name, change, set_up] : cases) {
    SCOPED_TRACE(name);
    glClear(GL_COLOR_BUFFER_BIT);
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    set_up();
    draw_column(0);
    glFlush();
    draw_column(1);
    change();
    draw_column(2);
    glPopAttrib();
    const std::vector<Rgba8> drawn = columns();
    EXPECT_EQ(drawn[1], drawn[0]);
    EXPECT_NE(drawn[2], drawn[0]);
  }
}

TEST_F(ImmediateTest, EachFaceOfAPrimitiveKeepsItsMaterial) {
  const auto glow = [](const Vec4& colour) { glMaterialfv(GL_FRONT_AND_BACK, GL_EMISSION, colour.data()); };
  glEnable(GL_LIGHTING);
  glLightModelfv(GL_LIGHT_MODEL_AMBIENT, Vec4{}.data());
  glow({1, 1, 1, 1});
  draw_column(0);
  glBegin(GL_QUADS);
  glow({1, 0, 0, 1});
  quad_vertices(1);
  glow({0, 1, 0, 1});
  quad_vertices(2);
  glow({0, 0, 1, 1});
  glEnd();
  draw_column(3);
  EXPECT_THAT(columns(), ElementsAre(white, red, green, blue));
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

TEST_F(ImmediateTest, TheStippleOfAnOutlineStartsAfreshThoughItsFirstCornersAreClipped) {
  const GLdouble right_half[] = {1, 0, 0, 0};
  glClipPlane(GL_CLIP_PLANE0, right_half);
  glEnable(GL_CLIP_PLANE0);
  glEnable(GL_LINE_STIPPLE);
  glLineStipple(1, 0x00ff);
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  const auto shown_after_outline_of = [](int size) {
    glClear(GL_COLOR_BUFFER_BIT);
    glBegin(GL_QUADS);
    for (const auto& [x, y] : {std::pair{1, 13}, {1 + size, 13}, {1 + size, 14}, {1, 14}}) glVertex2i(x, y);
    for (const auto& [x, y] : {std::pair{-9, 9}, {-5, 3}, {15, 3}, {-5, 9}}) glVertex2i(x, y);
    glEnd();
    std::vector<Rgba8> pixels;
    for (int at = 0; at < 10 * target_size; ++at) pixels.push_back(read_pixel(at % target_size, at / target_size));
    return pixels;
  };
  EXPECT_THAT(shown_after_outline_of(3), testing::Contains(white));
  EXPECT_EQ(shown_after_outline_of(3), shown_after_outline_of(5));
}

TEST_F(ImmediateTest, ALineStippleCountsTheFragmentsOfAZigzag) {
  const auto count_fragments = [](int first, int last) {
    return counted_by(GL_SAMPLES_PASSED, [&] {
      glBegin(GL_LINE_STRIP);
      for (int corner = first; corner <= last; ++corner)
        glVertex2d(8 + 5 * std::sin(corner * 2.1), 8 + 5 * std::sin(corner * 1.3));
      glEnd();
    });
  };
  constexpr GLushort pattern = 0x3c5a;
  glLineStipple(2, pattern);
  GLuint64 counter = 0, shown = 0;
  for (int last = 1; last < 40; ++last) {
    glDisable(GL_LINE_STIPPLE);
    for (GLuint64 left = count_fragments(last - 1, last); left > 0; --left)
      shown += pattern >> (counter++ / 2 % 16) & 1;
    glEnable(GL_LINE_STIPPLE);
    EXPECT_EQ(count_fragments(0, last), shown) << last;
  }
  EXPECT_GT(shown, 50u);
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

}  // namespace
}  // namespace tessera::test
