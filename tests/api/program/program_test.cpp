#include "api/gl_test.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;
using ProgramTest = GlTest;

constexpr std::string_view red_shader = "out vec4 color; void main() { color = vec4(1, 0, 0, 1); }";

GLint program_parameter(GLuint program, GLenum name) {
  GLint value = -1;
  glGetProgramiv(program, name, &value);
  return value;
}

void replace_source(GLuint shader, const char* source) {
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
}

struct EditableProgram {
  GLuint fragment = compile_shader(GL_FRAGMENT_SHADER, red_shader);
  GLuint program = attach_shaders({{GL_VERTEX_SHADER, plain_vertex_shader}});

  EditableProgram() {
    glAttachShader(program, fragment);
    link_program(program);
    glUseProgram(program);
  }
};

TEST_F(ProgramTest, ShadersAndProgramsShareNamesButNotCommands) {
  const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
  const GLuint program = glCreateProgram();
  EXPECT_NE(shader, program);
  EXPECT_TRUE(glIsShader(shader) && glIsProgram(program));
  EXPECT_FALSE(glIsShader(program) || glIsProgram(shader) || glIsShader(0) || glIsProgram(0));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glCompileShader(program));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDeleteProgram(shader));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glLinkProgram(program + 100));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glCreateShader(GL_TEXTURE_2D));
}

TEST_F(ProgramTest, SourceJoinsStringsByTheirLengths) {
  const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
  const char* strings[] = {"void ignored", "main() ", "{}"};
  const GLint lengths[] = {5, -1, 3};
  glShaderSource(shader, 3, strings, lengths);
  std::array<char, 32> text{};
  GLsizei length = 0;
  glGetShaderSource(shader, text.size(), &length, text.data());
  EXPECT_STREQ(text.data(), "void main() {}");
  glGetShaderSource(shader, 5, &length, text.data());
  EXPECT_STREQ(text.data(), "void");
  EXPECT_EQ(length, 4);
}

TEST_F(ProgramTest, DeletedShaderKeepsItsNameUntilDetached) {
  const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
  const GLuint program = glCreateProgram();
  glAttachShader(program, shader);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glAttachShader(program, shader));
  glDeleteShader(shader);
  GLint deleted = GL_FALSE;
  glGetShaderiv(shader, GL_DELETE_STATUS, &deleted);
  EXPECT_TRUE(deleted && glIsShader(shader));
  glDetachShader(program, shader);
  EXPECT_FALSE(glIsShader(shader));
}

TEST_F(ProgramTest, DeletedProgramDrawsUntilItIsReplaced) {
  const EditableProgram edited;
  glDeleteShader(edited.fragment);
  glDeleteProgram(edited.program);
  EXPECT_EQ(program_parameter(edited.program, GL_DELETE_STATUS), GL_TRUE);
  fill_viewport();
  glUseProgram(0);
  EXPECT_FALSE(glIsProgram(edited.program) || glIsShader(edited.fragment));
  EXPECT_EQ(read_pixel(3, 3), red);
}

TEST_F(ProgramTest, ProgramInUseElsewhereOutlivesDeletion) {
  const GLuint program = make_program(plain_vertex_shader, red_shader);
  {
    const TestContext other({.share = &context()});
    other.make_current();
    glUseProgram(program);
    context().make_current();
    glDeleteProgram(program);
    EXPECT_TRUE(glIsProgram(program));
  }
  EXPECT_FALSE(glIsProgram(program));
}

TEST_F(ProgramTest, RelinkingReplacesTheProgramInUse) {
  const EditableProgram edited;
  fill_viewport();
  replace_source(edited.fragment, "#version 330\nout vec4 color; void main() { color = vec4(0, 1, 0, 1); }");
  link_program(edited.program);
  draw_rect({0, 0, 8, 16});
  EXPECT_EQ(read_pixel(3, 3), green);
  EXPECT_EQ(read_pixel(12, 3), red);
}

TEST_F(ProgramTest, FailedRelinkLeavesTheOldCodeInUse) {
  const EditableProgram edited;
  replace_source(edited.fragment, "not a shader");
  glLinkProgram(edited.program);
  EXPECT_FALSE(is_linked(edited.program));
  EXPECT_THAT(program_log(edited.program), HasSubstr("compilation failed"));
  fill_viewport();
  EXPECT_EQ(read_pixel(3, 3), red);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUseProgram(edited.program));
}

TEST_F(ProgramTest, SamplersOfTwoTargetsCannotShareAUnit) {
  const GLuint program = use_fragment_shader(R"(
      uniform sampler2D image; uniform samplerCube sky; out vec4 color;
      void main() { color = texture(image, vec2(0)) + texture(sky, vec3(1)); })");
  glValidateProgram(program);
  EXPECT_EQ(program_parameter(program, GL_VALIDATE_STATUS), GL_FALSE);
  EXPECT_THAT(program_log(program), HasSubstr("texture unit 0"));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, fill_viewport());

  glUniform1i(glGetUniformLocation(program, "sky"), 1);
  glValidateProgram(program);
  EXPECT_EQ(program_parameter(program, GL_VALIDATE_STATUS), GL_TRUE);
  EXPECT_GL_ERROR(GL_NO_ERROR, fill_viewport());
}

TEST_F(ProgramTest, SamplerInDeadCodeConflictsWithNothing) {
  use_fragment_shader(R"(
      uniform sampler2D image; uniform samplerCube sky; out vec4 color;
      void main() { vec4 unused = texture(sky, vec3(1)); color = texture(image, vec2(0)); })");
  EXPECT_GL_ERROR(GL_NO_ERROR, fill_viewport());
}

TEST_F(ProgramTest, GeometryQueriesNeedAGeometryShader) {
  const GLuint program = make_program({{GL_VERTEX_SHADER, plain_vertex_shader}, {GL_GEOMETRY_SHADER, R"(
      layout(lines_adjacency) in; layout(line_strip, max_vertices = 5) out; void main() {})"}});
  EXPECT_EQ(program_parameter(program, GL_GEOMETRY_INPUT_TYPE), GL_LINES_ADJACENCY);
  EXPECT_EQ(program_parameter(program, GL_GEOMETRY_OUTPUT_TYPE), GL_LINE_STRIP);
  EXPECT_EQ(program_parameter(program, GL_GEOMETRY_VERTICES_OUT), 5);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, program_parameter(use_fragment_shader(red_shader), GL_GEOMETRY_VERTICES_OUT));
}

}  // namespace
}  // namespace tessera::test
