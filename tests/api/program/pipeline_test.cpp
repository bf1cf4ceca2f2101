#include "api/legacy_test.h"
#include "api/program_helpers.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;
using PipelineTest = Gl46Test;
using EsPipelineTest = EsTest;
using LegacyPipelineTest = LegacyTest;

GLuint bind_stages(GLuint vertex, GLuint fragment) {
  const GLuint pipeline = generate(glGenProgramPipelines);
  glBindProgramPipeline(pipeline);
  glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, vertex);
  glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragment);
  return pipeline;
}

std::string validation_log(GLuint pipeline) {
  glValidateProgramPipeline(pipeline);
  std::array<char, 400> log{};
  glGetProgramPipelineInfoLog(pipeline, log.size(), nullptr, log.data());
  return log.data();
}

Rgba8 draw_and_read() {
  fill_viewport();
  return read_pixel(4, 4);
}

constexpr std::string_view passes_uniform = R"(
    layout(location = 0) in vec4 position; layout(location = 0) uniform vec4 value;
    layout(location = 3) out vec4 passed;
    void main() { gl_Position = position; passed = value; })";
constexpr std::string_view adds_uniform = R"(
    layout(location = 3) in vec4 renamed; layout(location = 0) uniform vec4 value; out vec4 color;
    void main() { color = renamed + value; })";

TEST_F(PipelineTest, StagesMeetByLocationAndKeepTheirOwnUniforms) {
  const GLuint vertex = make_separable({{GL_VERTEX_SHADER, passes_uniform}});
  const GLuint fragment = make_separable({{GL_FRAGMENT_SHADER, adds_uniform}});
  const GLuint pipeline = bind_stages(vertex, fragment);
  glProgramUniform4f(vertex, 0, 1, 0, 0, 0);
  glProgramUniform4f(fragment, 0, 0, 0, 0, 1);
  EXPECT_EQ(draw_and_read(), red);

  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUniform4f(0, 0, 1, 0, 0));
  glActiveShaderProgram(pipeline, vertex);
  glUniform4f(0, 0, 1, 0, 0);
  EXPECT_EQ(draw_and_read(), green);

  use_fragment_shader("out vec4 color; void main() { color = vec4(1); }");
  EXPECT_EQ(draw_and_read(), white);
  glUseProgram(0);
  EXPECT_EQ(draw_and_read(), green);
}

TEST_F(PipelineTest, ALocationMayBeTakenApart) {
  const GLuint vertex = make_separable({{GL_VERTEX_SHADER, passes_uniform}});
  bind_stages(vertex, make_separable({{GL_FRAGMENT_SHADER, R"(
      layout(location = 3, component = 2) in vec2 last; layout(location = 4) in float unwritten; out vec4 color;
      void main() { color = vec4(unwritten, last.x, 0, last.y); })"}}));
  glProgramUniform4f(vertex, 0, 0, 0, 1, 1);
  EXPECT_EQ(draw_and_read(), green);
}

TEST_F(PipelineTest, VaryingsWithNothingInCommonArePairedInOrder) {
  bind_stages(make_separable({{GL_VERTEX_SHADER, R"(
      layout(location = 0) in vec4 position; out vec4 a, b;
      void main() { gl_Position = position; a = vec4(1); b = vec4(0, 0, 1, 1); })"}}),
              make_separable({{GL_FRAGMENT_SHADER, "in vec4 x, y; out vec4 color; void main() { color = y; }"}}));
  EXPECT_EQ(draw_and_read(), blue);
}

TEST_F(PipelineTest, EachProgramHasItsOwnBlockBindings) {
  const GLuint vertex = make_separable({{GL_VERTEX_SHADER, R"(
      layout(location = 0) in vec4 position; uniform B { vec4 value; }; out vec4 passed;
      void main() { gl_Position = position; passed = value; })"}});
  const GLuint fragment = make_separable({{GL_FRAGMENT_SHADER, R"(
      in vec4 passed; uniform B { vec4 value; }; out vec4 color; void main() { color = passed + value; })"}});
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, make_buffer<float>(GL_UNIFORM_BUFFER, {0, 0, 0, 1}));
  glBindBufferBase(GL_UNIFORM_BUFFER, 1, make_buffer<float>(GL_UNIFORM_BUFFER, {0, 0, 1, 0}));
  bind_stages(vertex, fragment);
  EXPECT_EQ(draw_and_read(), black);
  glUniformBlockBinding(fragment, 0, 1);
  EXPECT_EQ(draw_and_read(), blue);
}

TEST_F(PipelineTest, FollowsALinkThatSucceedsAndOutlivesOneThatFails) {
  const GLuint vertex = make_separable({{GL_VERTEX_SHADER, passes_uniform}});
  const GLuint fragment = make_separable({{GL_FRAGMENT_SHADER, adds_uniform}});
  bind_stages(vertex, fragment);
  glProgramUniform4f(vertex, 0, 1, 0, 0, 1);
  glProgramUniform4f(fragment, 0, 0, 1, 1, 0);
  EXPECT_EQ(draw_and_read(), white);
  link_program(fragment);
  EXPECT_EQ(draw_and_read(), red);
  glAttachShader(vertex, glCreateShader(GL_VERTEX_SHADER));
  link_error(vertex);
  glClear(GL_COLOR_BUFFER_BIT);
  EXPECT_EQ(draw_and_read(), red);
}

TEST_F(PipelineTest, AProgramMustBeSeparableAndUsedWhole) {
  const GLuint pipeline = bind_stages(0, 0);
  EXPECT_THAT(validation_log(pipeline), HasSubstr("empty"));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                  glUseProgramStages(pipeline, GL_ALL_SHADER_BITS, make_program(passes_uniform, adds_uniform)));
  const GLuint both = make_separable({{GL_VERTEX_SHADER, passes_uniform}, {GL_FRAGMENT_SHADER, adds_uniform}});
  glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, both);
  EXPECT_THAT(validation_log(pipeline), HasSubstr("not for its fragment shader"));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawArrays(GL_POINTS, 0, 1));
  glUseProgramStages(pipeline, GL_ALL_SHADER_BITS, both);
  EXPECT_EQ(validation_log(pipeline), "");
}

TEST_F(PipelineTest, OneCommandMakesAProgramOrItsLog) {
  const char* source = "#version 460\nvoid main() { undeclared = 1; }";
  const GLuint broken = glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &source);
  EXPECT_FALSE(is_linked(broken));
  EXPECT_THAT(program_log(broken), HasSubstr("undeclared"));
  source = "#version 460\nvoid main() {}";
  const GLuint program = glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &source);
  EXPECT_TRUE(is_linked(program));
  EXPECT_EQ(program_parameter(program, GL_PROGRAM_SEPARABLE), GL_TRUE);
  EXPECT_EQ(program_parameter(program, GL_ATTACHED_SHADERS), 0);
}

TEST_F(EsPipelineTest, InterfacesMustMatchExactly) {
  const GLuint vertex = make_separable({{GL_VERTEX_SHADER, passes_uniform}});
  EXPECT_EQ(validation_log(bind_stages(vertex, make_separable({{GL_FRAGMENT_SHADER, adds_uniform}}))), "");
  EXPECT_THAT(validation_log(bind_stages(vertex, make_separable({{GL_FRAGMENT_SHADER, "void main() {}"}}))),
              HasSubstr("'passed' of the vertex shader has no match"));
  const GLuint coarse = make_separable({{GL_FRAGMENT_SHADER, "layout(location = 3) in lowp vec4 v; void main() {}"}});
  EXPECT_THAT(validation_log(bind_stages(vertex, coarse)), HasSubstr("precision"));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawArrays(GL_POINTS, 0, 1));
}

TEST_F(EsPipelineTest, MayLackAStage) {
  bind_stages(make_separable({{GL_VERTEX_SHADER, passes_uniform}}), 0);
  EXPECT_GL_ERROR(GL_NO_ERROR, glDrawArrays(GL_POINTS, 0, 1));
}

TEST_F(LegacyPipelineTest, FixedFunctionFillsTheEmptyStage) {
  const GLuint fragment = make_separable(
      {{GL_FRAGMENT_SHADER, "#version 120\nuniform vec4 u; void main() { gl_FragColor = gl_Color.grba + u; }"}});
  bind_stages(0, fragment);
  glProgramUniform4f(fragment, glGetUniformLocation(fragment, "u"), 1, 0, 1, 0);
  glColor3f(1, 0, 0);
  glRectf(-1, -1, 1, 1);
  EXPECT_EQ(read_pixel(4, 4), white);
}

}  // namespace
}  // namespace tessera::test
