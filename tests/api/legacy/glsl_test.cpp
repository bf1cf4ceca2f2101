// GLSL's built-ins of the compatibility profile.
#include "api/legacy_test.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;

class LegacyGlslTest : public LegacyTest {
 protected:
  LegacyGlslTest() { make_target(GL_RGBA32F, 1, 1); }

  // The value of a vec4 expression in a vertex shader, where `one` is a uniform int.
  static Vec4 evaluate(const std::string& expression) {
    glUseProgram(
        make_program("#version 120\nuniform int one = 1; varying vec4 v;"
                     "void main() { gl_Position = gl_Vertex; v = " +
                         expression + "; }",
                     "#version 120\nvarying vec4 v; void main() { gl_FragColor = v; }"));
    return draw_point();
  }

  static Vec4 draw_point() {
    glBegin(GL_POINTS);
    glVertex2f(0, 0);
    glEnd();
    return read_float_pixel(0, 0);
  }
};

TEST_F(LegacyGlslTest, AttributesHaveTheirCurrentValues) {
  glColor4f(1, 2, 3, 4);
  glNormal3f(5, 6, 7);
  glFogCoordf(8);
  glSecondaryColor3f(9, 10, 11);
  glMultiTexCoord2f(GL_TEXTURE7, 12, 13);
  EXPECT_EQ(evaluate("gl_Color"), (Vec4{1, 2, 3, 4}));
  EXPECT_EQ(evaluate("vec4(gl_Normal, gl_FogCoord)"), (Vec4{5, 6, 7, 8}));
  EXPECT_EQ(evaluate("gl_SecondaryColor.rgbr"), (Vec4{9, 10, 11, 9}));
  EXPECT_EQ(evaluate("gl_MultiTexCoord7"), (Vec4{12, 13, 0, 1}));
}

TEST_F(LegacyGlslTest, ImmediateModeHasAllOfADoubleAttribute) {
  glUseProgram(
      make_program("#version 410 compatibility\nlayout(location = 1) in dvec4 wide; out vec4 v;"
                   "void main() { gl_Position = gl_Vertex; v = vec4(wide); }",
                   "#version 410 compatibility\nin vec4 v; void main() { gl_FragColor = v; }"));
  glVertexAttribL4d(1, 1, 2, 3, 4);
  EXPECT_EQ(draw_point(), (Vec4{1, 2, 3, 4}));
}

TEST_F(LegacyGlslTest, MatricesComeInEveryForm) {
  glTranslatef(1, 2, 3);
  glScalef(2, 4, 8);
  glMatrixMode(GL_TEXTURE);
  glActiveTexture(GL_TEXTURE1);
  glScalef(5, 6, 7);
  EXPECT_EQ(evaluate("gl_ModelViewMatrix[3]"), (Vec4{1, 2, 3, 1}));
  EXPECT_EQ(evaluate("gl_ModelViewMatrixTranspose[one]"), (Vec4{0, 4, 0, 2}));
  EXPECT_EQ(evaluate("gl_ModelViewProjectionMatrixInverse[3]"), (Vec4{-0.5, -0.5, -0.375, 1}));
  EXPECT_EQ(evaluate("vec4(gl_NormalMatrix * vec3(1), gl_TextureMatrix[one][one][one])"), (Vec4{0.5, 0.25, 0.125, 6}));
  EXPECT_EQ(evaluate("ftransform()"), (Vec4{1, 2, 3, 1}));
}

TEST_F(LegacyGlslTest, StructuresFollowTheState) {
  const Vec4 diffuse{0.5, 0.25, 1, 1};
  glLightfv(GL_LIGHT1, GL_DIFFUSE, diffuse.data());
  glLightf(GL_LIGHT1, GL_SPOT_EXPONENT, 3);
  glMaterialfv(GL_BACK, GL_DIFFUSE, diffuse.data());
  glMaterialf(GL_BACK, GL_SHININESS, 20);
  glFogf(GL_FOG_END, 4);
  EXPECT_EQ(evaluate("gl_LightSource[one].diffuse"), diffuse);
  EXPECT_EQ(evaluate("gl_BackLightProduct[1].diffuse"), (Vec4{0.25, 0.0625, 1, 1}));
  EXPECT_EQ(evaluate("vec4(gl_LightSource[1].spotExponent, gl_BackMaterial.shininess, gl_Fog.scale, gl_Point.size)"),
            (Vec4{3, 20, 0.25, 1}));
  glFogf(GL_FOG_END, 8);
  EXPECT_EQ(draw_point()[2], 0.125);
}

TEST_F(LegacyGlslTest, AnIndexPastTheLastLightStaysInBounds) {
  const Vec4 ambient{1, 2, 3, 4};
  glLightfv(GL_LIGHT7, GL_AMBIENT, ambient.data());
  EXPECT_EQ(evaluate("gl_LightSource[one * 100000].ambient"), ambient);
}

TEST_F(LegacyGlslTest, AStructureCanBePassedWhole) {
  glUseProgram(make_program({{GL_FRAGMENT_SHADER,
                              "#version 110\nvec4 f(gl_LightSourceParameters light) { return light.position; }"
                              "void main() { gl_FragColor = f(gl_LightSource[2]); }"}}));
  EXPECT_EQ(draw_point(), (Vec4{0, 0, 1, 0}));
}

TEST_F(LegacyGlslTest, VaryingsPassThroughAGeometryShader) {
  glUseProgram(make_program({{GL_VERTEX_SHADER, R"(#version 150 compatibility
      void main() {
        gl_Position = ftransform(); gl_FrontColor = vec4(0.5); gl_TexCoord[2] = vec4(2, 3, 4, 5); gl_FogFragCoord = 6;
      })"},
                             {GL_GEOMETRY_SHADER, R"(#version 150 compatibility
      layout(points) in; layout(points, max_vertices = 1) out;
      void main() {
        gl_Position = gl_in[0].gl_Position; gl_FrontColor = gl_in[0].gl_FrontColor / 2;
        gl_TexCoord[1] = gl_in[0].gl_TexCoord[2]; gl_FogFragCoord = gl_in[0].gl_FogFragCoord;
        EmitVertex();
      })"},
                             {GL_FRAGMENT_SHADER, R"(#version 150 compatibility
      void main() { gl_FragColor = vec4(gl_Color.r, gl_TexCoord[1].yz, gl_FogFragCoord); })"}}));
  EXPECT_EQ(draw_point(), (Vec4{0.25, 3, 4, 6}));
}

TEST_F(LegacyGlslTest, OnlyTheOldShadowLookupsFollowTheDepthMode) {
  const float depth = 0.5;
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, 1, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_TEXTURE_MODE, GL_ALPHA);
  glUseProgram(make_program({{GL_FRAGMENT_SHADER, R"(#version 130
      uniform sampler2DShadow map;
      void main() { gl_FragColor = vec4(shadow2D(map, vec3(0)).ra, texture(map, vec3(0)), texture(map, vec3(1))); })"}}));
  EXPECT_EQ(draw_point(), (Vec4{0, 1, 1, 0}));
}

TEST_F(LegacyGlslTest, ColoursMustAgreeOnInterpolation) {
  const GLuint program = attach_shaders(
      {{GL_VERTEX_SHADER, "#version 130\nvoid main() { gl_Position = gl_BackColor = gl_Vertex; }"},
       {GL_FRAGMENT_SHADER, "#version 130\nflat in vec4 gl_Color; void main() { gl_FragColor = gl_Color; }"}});
  glLinkProgram(program);
  EXPECT_THAT(program_log(program), HasSubstr("'gl_BackColor' and 'gl_Color' must be declared with the same"));
}

TEST_F(LegacyGlslTest, TheFragmentShadersBlockCanBeRedeclared) {
  const std::string vertex = R"(#version 410 compatibility
      out gl_PerVertex { vec4 gl_Position; vec4 gl_TexCoord[2]; flat vec4 gl_FrontColor; };
      void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(0.5); gl_TexCoord[1] = vec4(2, 3, 4, 5); })";
  const auto fragment = [](const std::string& members, const std::string& value) {
    return "#version 410 compatibility\nin gl_PerFragment {" + members + "}; void main() { gl_FragColor = " + value +
           "; }";
  };
  const std::string color = "flat in vec4 gl_Color;";
  glUseProgram(make_program(vertex, fragment(color + "vec4 gl_TexCoord[2];", "gl_Color * gl_TexCoord[1]")));
  EXPECT_EQ(draw_point(), (Vec4{1, 1.5, 2, 2.5}));

  const GLuint lacking =
      attach_shaders({{GL_VERTEX_SHADER, vertex}, {GL_FRAGMENT_SHADER, fragment(color, "gl_Color")}});
  glLinkProgram(lacking);
  EXPECT_THAT(program_log(lacking), HasSubstr("disagree about gl_TexCoord"));
  EXPECT_FALSE(is_compiled(compile_shader(GL_FRAGMENT_SHADER, fragment(color, "gl_SecondaryColor"))));
  EXPECT_THAT(shader_log(compile_shader(GL_FRAGMENT_SHADER, fragment("vec4 gl_FragCoord;", "vec4(1)"))),
              HasSubstr("gl_PerFragment has no member 'gl_FragCoord'"));
}

TEST_F(LegacyGlslTest, ACoreShaderLacksThem) {
  EXPECT_TRUE(is_compiled(compile_shader(GL_VERTEX_SHADER, "#version 140\nvec4 f() { return gl_Vertex; }")));
  EXPECT_THAT(shader_log(compile_shader(GL_VERTEX_SHADER, "#version 150\nvec4 f() { return gl_Vertex; }")),
              HasSubstr("'gl_Vertex' needs the compatibility profile"));
}

using CoreGlslTest = GlTest;

TEST_F(CoreGlslTest, HasNoCompatibilityShaders) {
  EXPECT_THAT(shader_log(compile_shader(GL_VERTEX_SHADER, "#version 330 compatibility\nvoid main() {}")),
              HasSubstr("needs a compatibility context"));
  EXPECT_THAT(shader_log(compile_shader(GL_VERTEX_SHADER, "#version 120\nvec4 f() { return ftransform(); }")),
              HasSubstr("compatibility profile"));
}

}  // namespace
}  // namespace tessera::test
