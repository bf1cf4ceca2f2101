#include "api/legacy_test.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

class FixedFunctionTest : public LegacyTest {
 protected:
  static Rgba8 shade() {
    glRectf(-1, -1, 1, 1);
    return read_pixel(8, 8);
  }

  static void enable_texture(GLenum unit, GLenum format, Rgba8 texel) {
    glActiveTexture(unit);
    glBindTexture(GL_TEXTURE_2D, generate(glGenTextures));
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
    glEnable(GL_TEXTURE_2D);
  }

  static void light_with(const Vec4& position) {
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glLightfv(GL_LIGHT0, GL_POSITION, position.data());
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, Vec4{}.data());
    glMaterialfv(GL_FRONT_AND_BACK, GL_DIFFUSE, Vec4{1, 1, 1, 1}.data());
  }

  // The colour of a vertex at the origin.
  static Rgba8 shade_point() {
    glPointSize(4);
    glBegin(GL_POINTS);
    glVertex2f(0, 0);
    glEnd();
    return read_pixel(8, 8);
  }
};

TEST_F(FixedFunctionTest, MatricesComposeAndStack) {
  glTranslatef(1, 2, 3);
  glPushMatrix();
  glRotatef(90, 0, 0, 5);
  glScalef(2, 1, 1);
  std::array<float, 16> matrix{};
  glGetFloatv(GL_MODELVIEW_MATRIX, matrix.data());
  EXPECT_THAT(matrix, Pointwise(FloatNear(1e-6f), {0, 2, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1}));
  glPopMatrix();
  glGetFloatv(GL_TRANSPOSE_MODELVIEW_MATRIX, matrix.data());
  EXPECT_THAT(matrix, ElementsAre(1, 0, 0, 1, 0, 1, 0, 2, 0, 0, 1, 3, 0, 0, 0, 1));
  EXPECT_GL_ERROR(GL_STACK_UNDERFLOW, glPopMatrix());
  for (GLint depth = 1; depth < get_integer(GL_MAX_MODELVIEW_STACK_DEPTH); ++depth) glPushMatrix();
  EXPECT_GL_ERROR(GL_STACK_OVERFLOW, glPushMatrix());
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glFrustum(-1, 1, -1, 1, 0, 1));
}

TEST_F(FixedFunctionTest, PlanesGoThroughTheInverseOfAnyModelview) {
  const float rows[] = {2, 1, 0, 5, 0, 3, 1, 0, 1, 0, 4, 0, 0, 0, 2, 1};
  glLoadTransposeMatrixf(rows);
  const double plane[] = {5, 7, 22, 9};  // (1, 2, 3, 4) times the matrix.
  glClipPlane(GL_CLIP_PLANE2, plane);
  std::array<double, 4> stored{};
  glGetClipPlane(GL_CLIP_PLANE2, stored.data());
  EXPECT_THAT(stored, Pointwise(testing::DoubleNear(1e-5), {1, 2, 3, 4}));
}

TEST_F(FixedFunctionTest, ClipPlanesCutFixedFunctionAndShaders) {
  const double right_half[] = {1, 0, 0, 0};
  glClipPlane(GL_CLIP_PLANE1, right_half);
  glEnable(GL_CLIP_PLANE1);
  glRectf(-1, -1, 1, 1);
  EXPECT_THAT(read_pixels({7, 8, 2, 1}), ElementsAre(transparent, white));
  glUseProgram(make_program({{GL_VERTEX_SHADER, R"(#version 120
      void main() { gl_Position = gl_Vertex; gl_ClipVertex = -gl_Vertex; gl_FrontColor = vec4(2, -1, 0, 1); })"}}));
  glRectf(-1, -1, 1, 1);
  EXPECT_THAT(read_pixels({7, 8, 2, 1}), ElementsAre(red, white));
}

TEST_F(FixedFunctionTest, DiffuseLightFollowsTheNormal) {
  light_with({0, 0.6f, 0.8f, 0});
  EXPECT_THAT(shade(), IsNear(Rgba8{204, 204, 204, 255}));
  glScalef(2, 2, 2);
  EXPECT_THAT(shade(), IsNear(Rgba8{102, 102, 102, 255}));
  glEnable(GL_RESCALE_NORMAL);
  EXPECT_THAT(shade(), IsNear(Rgba8{204, 204, 204, 255}));
  glEnable(GL_NORMALIZE);
  glNormal3f(0, 7, 0);
  EXPECT_THAT(shade(), IsNear(Rgba8{153, 153, 153, 255}));
}

TEST_F(FixedFunctionTest, SpotLightsAttenuateAndCutOff) {
  light_with({0, 0, 2, 1});
  glLightf(GL_LIGHT0, GL_QUADRATIC_ATTENUATION, 0.25f);
  glLightfv(GL_LIGHT0, GL_SPOT_DIRECTION, Vec4{3, 0, -4}.data());
  glLightf(GL_LIGHT0, GL_SPOT_EXPONENT, 2);
  glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 40);
  EXPECT_THAT(shade_point(), IsNear(Rgba8{82, 82, 82, 255}));  // 0.8^2 / (1 + 4 / 4)
  glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 30);
  EXPECT_EQ(shade_point(), black);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 100));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glLightf(GL_LIGHT0, GL_POSITION, 0));
}

TEST_F(FixedFunctionTest, SeparateHighlightsSurviveTexturing) {
  light_with({0, 0.96f, 0.28f, 0});  // The half vector is (0, 0.6, 0.8).
  EXPECT_THAT(shade(), IsNear(Rgba8{71, 71, 71, 255}));
  glMaterialfv(GL_FRONT, GL_SPECULAR, Vec4{0, 1, 0, 1}.data());
  EXPECT_THAT(shade(), IsNear(Rgba8{71, 255, 71, 255}));
  glMaterialf(GL_FRONT, GL_SHININESS, 3);
  enable_texture(GL_TEXTURE0, GL_RGBA, black);
  EXPECT_EQ(shade(), black);
  glLightModeli(GL_LIGHT_MODEL_COLOR_CONTROL, GL_SEPARATE_SPECULAR_COLOR);
  EXPECT_THAT(shade(), IsNear(Rgba8{0, 131, 0, 255}));
}

TEST_F(FixedFunctionTest, BackFacesHaveTheirOwnMaterial) {
  light_with({0, 0, -1, 0});
  glMaterialfv(GL_BACK, GL_DIFFUSE, Vec4{0, 0, 1, 1}.data());
  glFrontFace(GL_CW);
  EXPECT_EQ(shade(), black);
  glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, GL_TRUE);
  EXPECT_EQ(shade(), blue);
}

TEST_F(FixedFunctionTest, MaterialKeepsTheColourThatItTracked) {
  light_with({0, 0, 1, 0});
  glEnable(GL_COLOR_MATERIAL);
  glColor3f(1, 0, 0);
  EXPECT_EQ(shade(), red);
  glColor3f(0, 1, 0);
  glDisable(GL_COLOR_MATERIAL);
  glColor3f(0, 0, 1);
  EXPECT_EQ(shade(), green);
}

TEST_F(FixedFunctionTest, FlatShadingTakesTheLastVertex) {
  glShadeModel(GL_FLAT);
  glBegin(GL_TRIANGLES);
  glVertex2f(-1, -1);
  glVertex2f(3, -1);
  glColor3f(0, 0, 1);
  glVertex2f(-1, 3);
  glEnd();
  EXPECT_EQ(read_pixel(1, 1), blue);
}

TEST_F(FixedFunctionTest, TextureFunctionsDependOnTheFormat) {
  struct Case {
    GLint mode;
    GLenum format;
    Rgba8 expected;
  };
  constexpr Case cases[] = {
      {GL_REPLACE, GL_RGB, {51, 102, 204, 102}},        {GL_REPLACE, GL_ALPHA, {255, 0, 153, 153}},
      {GL_MODULATE, GL_RGBA, {51, 0, 122, 61}},         {GL_DECAL, GL_RGBA, {133, 61, 184, 102}},
      {GL_BLEND, GL_LUMINANCE, {204, 51, 122, 102}},    {GL_BLEND, GL_INTENSITY, {204, 51, 122, 133}},
      {GL_ADD, GL_LUMINANCE_ALPHA, {255, 51, 204, 61}},
  };
  glColor4f(1, 0, 0.6f, 0.4f);
  glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, Vec4{0, 1, 0, 1}.data());
  for (const Case& texturing : cases) {
    enable_texture(GL_TEXTURE0, texturing.format, {51, 102, 204, 153});
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, texturing.mode);
    EXPECT_THAT(shade(), IsNear(texturing.expected)) << std::hex << texturing.mode << ' ' << texturing.format;
  }
}

TEST_F(FixedFunctionTest, CombinersReadOtherUnits) {
  enable_texture(GL_TEXTURE3, GL_RGBA, {245, 225, 255, 255});
  enable_texture(GL_TEXTURE1, GL_RGBA, {50, 40, 30, 255});
  glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
  glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_SUBTRACT);
  glTexEnvi(GL_TEXTURE_ENV, GL_SRC1_RGB, GL_TEXTURE3);
  glTexEnvi(GL_TEXTURE_ENV, GL_OPERAND1_RGB, GL_ONE_MINUS_SRC_COLOR);
  glTexEnvi(GL_TEXTURE_ENV, GL_RGB_SCALE, 2);
  EXPECT_THAT(shade(), IsNear(Rgba8{77, 18, 60, 255}));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glTexEnvi(GL_TEXTURE_ENV, GL_RGB_SCALE, 3));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_ALPHA, GL_DOT3_RGB));
}

TEST_F(FixedFunctionTest, GeneratedCoordinatesPassThroughTheTextureMatrix) {
  glUseProgram(make_program({{GL_FRAGMENT_SHADER, "#version 120\nvoid main() { gl_FragColor = gl_TexCoord[0]; }"}}));
  glTexGeni(GL_S, GL_TEXTURE_GEN_MODE, GL_OBJECT_LINEAR);
  glTexGenfv(GL_S, GL_OBJECT_PLANE, Vec4{0, 0, 0, 0.2f}.data());
  glTexGeni(GL_R, GL_TEXTURE_GEN_MODE, GL_NORMAL_MAP);
  glEnable(GL_TEXTURE_GEN_S);
  glEnable(GL_TEXTURE_GEN_R);
  glNormal3f(0, 0, 0.8f);
  glMatrixMode(GL_TEXTURE);
  glTranslatef(0, 0.4f, 0);
  EXPECT_THAT(shade(), IsNear(Rgba8{51, 102, 204, 255}));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glTexGeni(GL_R, GL_TEXTURE_GEN_MODE, GL_SPHERE_MAP));
}

TEST_F(FixedFunctionTest, FogGrowsWithDistance) {
  glEnable(GL_FOG);
  glTranslatef(0, 0, -0.5f);
  glFogf(GL_FOG_DENSITY, 3);
  glFogf(GL_FOG_END, 2);
  for (const auto& [mode, level] : {std::pair<GLint, uint8_t>{GL_LINEAR, 191}, {GL_EXP, 57}, {GL_EXP2, 27}}) {
    glFogi(GL_FOG_MODE, mode);
    EXPECT_THAT(shade(), IsNear(Rgba8{level, level, level, 255}));
  }
}

TEST_F(FixedFunctionTest, AlphaTestAppliesToProgramsAndKeepsTheirUniforms) {
  const GLuint program = use_fragment_shader("uniform vec4 value; out vec4 color; void main() { color = value; }");
  glUniform4f(glGetUniformLocation(program, "value"), 0, 1, 0, 0.5f);
  glEnable(GL_ALPHA_TEST);
  glAlphaFunc(GL_GREATER, 0.6f);
  EXPECT_EQ(shade(), transparent);
  glUniform4f(glGetUniformLocation(program, "value"), 0, 1, 0, 1);
  EXPECT_EQ(shade(), green);
  glUniform4f(glGetUniformLocation(program, "value"), 0, 0, 0, 0);
  glDisable(GL_ALPHA_TEST);
  EXPECT_EQ(shade(), transparent);
}

TEST_F(FixedFunctionTest, SpritesReplaceCoordinatesOnlyInPoints) {
  glUseProgram(make_program({{GL_FRAGMENT_SHADER, "#version 120\nvoid main() { gl_FragColor = gl_TexCoord[0]; }"}}));
  glEnable(GL_POINT_SPRITE);
  glTexEnvi(GL_POINT_SPRITE, GL_COORD_REPLACE, GL_TRUE);
  EXPECT_THAT(shade_point(), IsNear(Rgba8{159, 96, 0, 255}));
  EXPECT_EQ(shade(), black);
}

TEST_F(FixedFunctionTest, PointsShrinkWithDistance) {
  glPointParameterfv(GL_POINT_DISTANCE_ATTENUATION, Vec4{0, 0, 16}.data());
  glTranslatef(0, 0, -0.5f);
  shade_point();
  EXPECT_THAT(read_pixels({8, 8, 2, 1}), ElementsAre(white, transparent));
}

TEST_F(FixedFunctionTest, PositionsEqualThoseOfShaders) {
  const auto draw = [] { glRectf(-3.1f, -2.9f, 3.3f, 2.7f); };
  glMatrixMode(GL_PROJECTION);
  glFrustum(-0.3, 0.4, -0.3, 0.3, 0.7, 30);
  glMatrixMode(GL_MODELVIEW);
  glTranslatef(0.1f, 0.2f, -3.7f);
  glRotatef(23, 1, 2, 3);
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  draw();
  glDepthFunc(GL_NOTEQUAL);
  for (const std::string position : {"ftransform()", "gl_ModelViewProjectionMatrix * gl_Vertex"}) {
    glUseProgram(
        make_program({{GL_VERTEX_SHADER,
                       "#version 120\nvoid main() { gl_FrontColor = vec4(0); gl_Position = " + position + "; }"}}));
    draw();
    EXPECT_THAT(read_pixels(whole_target), testing::Each(white)) << position;
  }
}

}  // namespace
}  // namespace tessera::test
