#include "api/legacy_test.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr GLenum vertex = GL_VERTEX_PROGRAM_ARB;
constexpr GLenum fragment = GL_FRAGMENT_PROGRAM_ARB;

class AssemblyProgramTest : public LegacyTest {
 protected:
  static void load(GLenum target, const std::string& text) {
    EXTENSION(glProgramStringARB)(target, GL_PROGRAM_FORMAT_ASCII_ARB, static_cast<GLsizei>(text.size()), text.data());
  }
  static void use(GLenum target, const std::string& body) {
    load(target, (target == vertex ? "!!ARBvp1.0\n" : "!!ARBfp1.0\n") + body + "\nEND");
    EXPECT_EQ(get_integer(GL_PROGRAM_ERROR_POSITION_ARB), -1) << error_string();
    glEnable(target);
  }
  static std::string error_string() { return reinterpret_cast<const char*>(glGetString(GL_PROGRAM_ERROR_STRING_ARB)); }
  static GLint property(GLenum target, GLenum name) {
    GLint value = -1;
    EXTENSION(glGetProgramivARB)(target, name, &value);
    return value;
  }
  static Rgba8 drawn_colour() {
    glRectf(-1, -1, 1, 1);
    return read_pixel(8, 8);
  }
};

TEST_F(AssemblyProgramTest, InstructionsComputeWhatTheyShould) {
  const std::pair<std::string, Vec4> cases[] = {
      {"MAD result.color, {1, 2, 3, 4}.wzyx, -{2}.x, 1;", {-7, -5, -3, -1}},
      {"MUL_SAT result.color, {1, 0.25, -3}, 2;", {1, 0.5f, 0, 1}},
      {"DPH result.color, {1, 2, 3, 100}, {4, 5, 6, 7};", {39, 39, 39, 39}},
      {"XPD result.color.xyz, {1, 0, 0}, {0, 2, 0};", {0, 0, 2, 1}},
      {"LIT result.color, {0.5, 3, 0, 2};", {1, 0.5f, 9, 1}},
      {"LIT result.color, {-0.5, 3, 0, 2};", {1, 0, 0, 1}},
      {"CMP result.color, {-1, 0, 1, -2}, 3, 4;", {3, 4, 4, 3}},
      {"LRP result.color, {0, 0.25, 1, 2}, 8, 4;", {4, 5, 8, 12}},
      {"SWZ result.color, {2, 3, 4, 5}, -a, 0, -1, r;", {-5, 0, -1, 2}},
      {"RSQ result.color, {-4}.x; POW result.color.a, {0}.x, {0}.x;", {0.5f, 0.5f, 0.5f, 1}},
      {"TEMP t; MOV t, {1, 2, 3, 4}; MOV t.xy, t.yxzw; MOV result.color, t;", {2, 1, 3, 4}},
  };
  make_target(GL_RGBA32F, 4, 4);
  for (const auto& [body, expected] : cases) {
    use(fragment, body);
    glRectf(-1, -1, 1, 1);
    EXPECT_THAT(read_float_pixel(1, 1), IsNear(expected, 1e-4f)) << body;
  }
}

TEST_F(AssemblyProgramTest, ParametersAndStateAreReadAtEachDraw) {
  use(vertex, R"(PARAM mvp[] = {state.matrix.mvp};
                 DP4 result.position.x, mvp[0], vertex.position;
                 DP4 result.position.y, mvp[1], vertex.position;
                 MOV result.position.zw, vertex.position;
                 ADD result.color, program.env[3], program.local[3];)");
  EXTENSION(glProgramEnvParameter4fARB)(vertex, 3, 1, 0, 0, 1);
  EXPECT_EQ(drawn_colour(), red);
  EXTENSION(glProgramLocalParameter4dARB)(vertex, 3, -1, 1, 0, 0);
  glTranslatef(1, 0, 0);
  EXPECT_EQ(drawn_colour(), green);
  EXPECT_EQ(read_pixel(7, 8), red);
  glDisable(vertex);
  EXPECT_EQ(drawn_colour(), white);
}

TEST_F(AssemblyProgramTest, ALightProductHasTheAlphaOfItsOwnMaterialColour) {
  use(fragment, "MOV result.color, state.lightprod[0].back.specular;");
  const float specular[] = {0, 1, 0, 0.2f};
  glMaterialfv(GL_BACK, GL_SPECULAR, specular);
  EXPECT_EQ(drawn_colour(), (Rgba8{0, 255, 0, 51}));
}

TEST_F(AssemblyProgramTest, AnAddressRegisterChoosesAmongMixedBindings) {
  use(vertex, R"(OPTION ARB_position_invariant;
                 PARAM colours[] = {{1, 0, 0}, {0, 1, 0}, program.local[4..5], state.fog.color};
                 ADDRESS a;
                 ARL a.x, vertex.attrib[6].x;
                 MOV result.color, colours[a.x + 1];)");
  const float locals[] = {0, 0, 1, 1, 1, 1, 1, 1};
  EXTENSION(glProgramLocalParameters4fvEXT)(vertex, 4, 2, locals);
  std::vector<Rgba8> colours;
  for (const float index : {-0.5f, 0.5f, 1.0f, 2.0f, 3.0f}) {
    glVertexAttrib1f(6, index);
    colours.push_back(drawn_colour());
  }
  EXPECT_THAT(colours, ElementsAre(red, green, blue, white, transparent));
  glVertexAttrib1f(6, -1e9f);
  EXPECT_THAT(colours, testing::Contains(drawn_colour()));
}

TEST_F(AssemblyProgramTest, LookupsNeedNoEnabledTextureAndKillDiscards) {
  glActiveTexture(GL_TEXTURE2);
  const Rgba8 texels[] = {red, blue};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  use(fragment, R"(TEMP t;
                   SUB t, fragment.position.x, 4;
                   KIL t;
                   TXP result.color, fragment.texcoord[1], texture[2], 2D;)");
  glMultiTexCoord4f(GL_TEXTURE1, 3, 0, 0, 4);
  EXPECT_EQ(drawn_colour(), blue);
  EXPECT_EQ(read_pixel(3, 8), transparent);
}

TEST_F(AssemblyProgramTest, ABadStringNamesItsFaultAndKeepsTheOldProgram) {
  use(fragment, "MOV result.color, {0, 1, 0};");
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, load(fragment, "!!ARBfp1.0\nMOV result.color, missing;\nEND"));
  EXPECT_EQ(get_integer(GL_PROGRAM_ERROR_POSITION_ARB), 29);
  EXPECT_THAT(error_string(), HasSubstr("line 2, column 19: 'missing' is not declared"));
  EXPECT_EQ(drawn_colour(), green);

  for (const char* body :
       {"TEMP t, t;", "TEMP state;", "TEMP t; RCP t, t;", "TEMP t; MOV t.yx, t;", "TEMP t; MOV t, t.xgzw;",
        "PARAM p[2] = {1};", "OPTION unheard_of;", "MOV result.color, program.env[99999999999];",
        "TEMP t; TEX t, t, texture, 2D; TEX t, t, texture[0], 3D;", "#"}) {
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, load(fragment, std::string("!!ARBfp1.0 ") + body + " END"));
  }
}

TEST_F(AssemblyProgramTest, TextAsEditorsSaveItLoads) {
  load(fragment, "\xef\xbb\xbf!!ARBfp1.0\r\n# caf\xc3\xa9\r\n\tMOV result.color, {0., .0, 1e0};\r\nEND\r\n\x1a");
  glEnable(fragment);
  EXPECT_EQ(drawn_colour(), blue);
}

TEST_F(AssemblyProgramTest, ANumberOutOfRangeIsZeroOrInfinite) {
  const std::string zeros(400, '0');
  use(fragment, "MOV result.color, {0." + zeros + "1, 1e-999, 1" + zeros + "e-1};");
  EXPECT_EQ(drawn_colour(), blue);
}

TEST_F(AssemblyProgramTest, ObjectsHaveOneTargetAndNeedAStringToDraw) {
  const GLuint name = generate(EXTENSION(glGenProgramsARB));
  EXPECT_FALSE(EXTENSION(glIsProgramARB)(name));
  EXTENSION(glBindProgramARB)(fragment, name);
  EXPECT_TRUE(EXTENSION(glIsProgramARB)(name));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, EXTENSION(glBindProgramARB)(vertex, name));
  glEnable(fragment);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glRectf(-1, -1, 1, 1));

  use(fragment, "TEMP a, b; TEX a, fragment.color, texture, 2D; TEX b, a, texture, 2D; MOV result.color, b;");
  EXPECT_EQ(property(fragment, GL_PROGRAM_INSTRUCTIONS_ARB), 3);
  EXPECT_EQ(property(fragment, GL_PROGRAM_TEX_INDIRECTIONS_ARB), 2);
  EXTENSION(glDeleteProgramsARB)(1, &name);
  EXPECT_EQ(property(fragment, GL_PROGRAM_BINDING_ARB), 0);
  const GLuint past_the_end = property(vertex, GL_MAX_PROGRAM_ENV_PARAMETERS_ARB);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, EXTENSION(glProgramEnvParameter4fARB)(vertex, past_the_end, 0, 0, 0, 0));
}

}  // namespace
}  // namespace tessera::test
