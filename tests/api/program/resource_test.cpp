#include "api/program_helpers.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using ResourceTest = Gl46Test;
using EsLinkTest = EsTest;

std::vector<GLint> properties(GLuint program, GLenum interface, const char* name, std::vector<GLenum> wanted) {
  std::vector<GLint> values(wanted.size());
  const GLsizei count = std::ssize(wanted);
  glGetProgramResourceiv(program, interface, glGetProgramResourceIndex(program, interface, name), count, wanted.data(),
                         count, nullptr, values.data());
  return values;
}

TEST_F(ResourceTest, StorageBlocksFollowStd430AndTheirQualifiers) {
  const GLuint program = use_fragment_shader(R"(
      struct Pair { vec2 a; float b[3]; };
      layout(std430, binding = 2) buffer Data {
        float first[3]; layout(offset = 32) dvec3 wide; layout(align = 64, row_major) mat2x3 m; Pair pairs[];
      } data;
      void main() { data.first[0] = data.pairs.length(); data.wide.z = 0.25; data.m[1][2] = 5; data.pairs[1].b[2] = 7; })");
  const std::vector<GLenum> layout = {GL_OFFSET, GL_ARRAY_STRIDE, GL_MATRIX_STRIDE, GL_TOP_LEVEL_ARRAY_STRIDE};
  EXPECT_THAT(properties(program, GL_BUFFER_VARIABLE, "Data.first", layout), ElementsAre(0, 4, 0, 0));
  EXPECT_THAT(properties(program, GL_BUFFER_VARIABLE, "Data.m", layout), ElementsAre(64, 0, 8, 0));
  EXPECT_THAT(properties(program, GL_BUFFER_VARIABLE, "Data.pairs[0].b[0]", layout), ElementsAre(96, 4, 0, 24));
  EXPECT_THAT(
      properties(program, GL_SHADER_STORAGE_BLOCK, "Data",
                 {GL_BUFFER_BINDING, GL_BUFFER_DATA_SIZE, GL_NUM_ACTIVE_VARIABLES, GL_REFERENCED_BY_VERTEX_SHADER}),
      ElementsAre(2, 128, 5, 0));

  constexpr size_t words = (88 + 3 * 24) / 4;
  const GLuint buffer = make_buffer(GL_SHADER_STORAGE_BUFFER, std::vector<float>(words));
  glShaderStorageBlockBinding(program, 0, 5);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 5, buffer);
  draw_rect({0, 0, 1, 1});
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  const std::vector<float> values = buffer_values<float>(buffer, words);
  EXPECT_EQ(values[0], 3);
  EXPECT_EQ(buffer_values<double>(buffer, 7)[6], 0.25);
  EXPECT_EQ(values[(64 + 2 * 8 + 4) / 4], 5);
  EXPECT_EQ(values[(96 + 24 + 8) / 4], 7);
}

TEST_F(ResourceTest, AComputedIndexChoosesAmongBlocksAndCounters) {
  const GLuint program = use_fragment_shader(R"(
      layout(binding = 1) uniform Colors { vec4 value; } colors[2];
      layout(binding = 3, offset = 4) uniform atomic_uint counters[2];
      layout(location = 0) uniform int which; out vec4 color;
      void main() { color = colors[which].value; atomicCounterIncrement(counters[which]); })");
  EXPECT_THAT(properties(program, GL_UNIFORM, "counters", {GL_OFFSET, GL_LOCATION, GL_ATOMIC_COUNTER_BUFFER_INDEX}),
              ElementsAre(4, -1, 0));
  glBindBufferBase(GL_UNIFORM_BUFFER, 1, make_buffer<float>(GL_UNIFORM_BUFFER, {1, 0, 0, 1}));
  glBindBufferBase(GL_UNIFORM_BUFFER, 2, make_buffer<float>(GL_UNIFORM_BUFFER, {0, 1, 0, 1}));
  const GLuint counters = make_buffer<GLuint>(GL_ATOMIC_COUNTER_BUFFER, {0, 0, 0});
  glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 3, counters);
  glUniform1i(0, 1);
  draw_rect({0, 0, 3, 2});
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  EXPECT_EQ(read_pixel(0, 0), green);
  EXPECT_THAT(buffer_values<GLuint>(counters, 3), ElementsAre(0, 0, 6));
}

TEST_F(ResourceTest, ExplicitLocationsAreKeptEvenWhenInactive) {
  const GLuint program = use_fragment_shader(R"(
      struct S { float a; vec2 b[2]; };
      layout(location = 0) uniform float inactive; layout(location = 2) uniform S s; uniform float unplaced[2];
      out vec4 color; void main() { color = vec4(s.b[1], unplaced[1], 1); })");
  EXPECT_EQ(glGetUniformLocation(program, "s.b[1]"), 4);
  EXPECT_EQ(glGetUniformLocation(program, "unplaced"), 5);
  EXPECT_GL_ERROR(GL_NO_ERROR, glUniform1f(0, 1));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUniform1f(1, 1));
}

TEST_F(ResourceTest, WideUniformsKeepAllTheirBits) {
  const GLuint program = use_fragment_shader(R"(#version 460
      #extension GL_ARB_gpu_shader_int64 : require
      layout(location = 0) uniform dmat2x3 m; layout(location = 1) uniform uint64_t big; uniform double given = 0.1LF;
      out vec4 color; void main() { color = vec4(0, m[1][0] == 1.0LF + 1e-12LF && big + 2 == 0 && given == 0.1LF, 0, 1); })");
  const std::array<double, 6> rows = {0, 1 + 1e-12, 2, 3, 4, 5};
  glUniformMatrix2x3dv(0, 1, GL_TRUE, rows.data());
  proc<PFNGLUNIFORM1UI64ARBPROC>("glUniform1ui64ARB")(1, UINT64_MAX - 1);
  fill_viewport();
  EXPECT_EQ(read_pixel(0, 0), green);

  std::array<double, 6> columns{};
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGetnUniformdv(program, 0, sizeof(columns) - 1, columns.data()));
  glGetUniformdv(program, 0, columns.data());
  EXPECT_THAT(columns, ElementsAre(0, 2, 4, 1 + 1e-12, 3, 5));
  GLuint64 big = 0;
  proc<PFNGLGETUNIFORMUI64VARBPROC>("glGetUniformui64vARB")(program, 1, &big);
  EXPECT_EQ(big, UINT64_MAX - 1);
}

TEST_F(ResourceTest, TheChoiceOfSubroutinesLastsUntilTheProgramIsUsedAgain) {
  const GLuint program = use_fragment_shader(R"(
      subroutine vec4 Paint(); subroutine void Other();
      layout(index = 0) subroutine(Paint) vec4 red() { return vec4(1, 0, 0, 1); }
      layout(index = 1) subroutine(Other) void other() {}
      layout(index = 2) subroutine(Paint) vec4 blue() { return vec4(0, 0, 1, 1); }
      layout(location = 1) subroutine uniform Paint paint;
      out vec4 color; void main() { color = paint(); })");
  EXPECT_EQ(glGetSubroutineIndex(program, GL_FRAGMENT_SHADER, "blue"), 2U);
  EXPECT_EQ(glGetSubroutineUniformLocation(program, GL_FRAGMENT_SHADER, "paint"), 1);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1, std::array{2U}.data()));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 2, std::array{0U, 1U}.data()));
  glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 2, std::array{0U, 2U}.data());
  fill_viewport();
  EXPECT_EQ(read_pixel(0, 0), blue);
  glUseProgram(program);
  fill_viewport();
  EXPECT_EQ(read_pixel(0, 0), red);
}

TEST_F(ResourceTest, QualifiersLayOutFeedback) {
  const GLuint program = make_program({{GL_VERTEX_SHADER, R"(
      layout(xfb_buffer = 1, xfb_stride = 32) out;
      layout(xfb_offset = 4) out Block { float a; float b; }; layout(xfb_offset = 16) out double wide;
      void main() { a = 1; b = 2; wide = 0.5; })"}});
  EXPECT_THAT(properties(program, GL_TRANSFORM_FEEDBACK_VARYING, "b", {GL_OFFSET, GL_TRANSFORM_FEEDBACK_BUFFER_INDEX}),
              ElementsAre(8, 0));
  const GLuint buffer = make_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, std::vector<float>(16, 9));
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 1, buffer);
  glUseProgram(program);
  glBeginTransformFeedback(GL_POINTS);
  glDrawArrays(GL_POINTS, 0, 2);
  glEndTransformFeedback();
  EXPECT_THAT(buffer_values<float>(buffer, 4), ElementsAre(9, 1, 2, 9));
  EXPECT_EQ(buffer_values<double>(buffer, 8)[6], 0.5);
}

TEST_F(ResourceTest, TheFirstVertexStandsForAll) {
  const GLuint program = make_separable({{GL_GEOMETRY_SHADER, R"(
      layout(lines) in; layout(points, max_vertices = 1) out;
      struct S { dvec4 wide; vec4 after; }; layout(location = 2) in S s[];
      void main() { gl_Position = s[1].after; })"}});
  EXPECT_EQ(glGetProgramResourceLocation(program, GL_PROGRAM_INPUT, "s[0].after"), 4);
  EXPECT_EQ(program_parameter(program, GL_ACTIVE_ATTRIBUTES), 0);
}

TEST_F(ResourceTest, QueriesRefuseWhatAnInterfaceLacks) {
  const GLuint program = use_fragment_shader("uniform vec4 u; out vec4 color; void main() { color = u; }");
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, properties(program, GL_UNIFORM, "u", {GL_IS_PER_PATCH}));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, properties(program, GL_UNIFORM, "u", {GL_TEXTURE_2D}));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, properties(program, GL_UNIFORM, "missing", {GL_TYPE}));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glGetProgramResourceIndex(program, GL_ATOMIC_COUNTER_BUFFER, "u"));
}

struct BadPair {
  std::string_view vertex;
  std::string_view fragment;
  std::string_view message;
};

void expect_link_errors(std::initializer_list<BadPair> pairs) {
  for (const BadPair& bad : pairs) {
    const std::string vertex = std::string(bad.vertex) + " void main() {}";
    const std::string fragment = std::string(bad.fragment) + " void main() {}";
    EXPECT_THAT(link_error(attach_shaders({{GL_VERTEX_SHADER, vertex}, {GL_FRAGMENT_SHADER, fragment}})),
                HasSubstr(bad.message));
  }
}

TEST_F(ResourceTest, LinkErrorsNameTheirCause) {
  expect_link_errors({
      {"layout(location = 0) uniform vec4 a[2];", "layout(location = 1) uniform int b;", "overlaps another uniform"},
      {"layout(location = 0) uniform int a;", "layout(location = 1) uniform int a;", "different locations"},
      {"layout(binding = 0) uniform atomic_uint a[2];", "layout(binding = 0, offset = 4) uniform atomic_uint b;",
       "overlap"},
      {"layout(r32f) uniform image2D i;", "layout(rgba8) uniform image2D i;", "different formats"},
      {"layout(std430) buffer B { int a; };", "layout(std140) buffer B { int a; };", "block 'B'"},
      {"layout(location = 0) out dvec3 a; layout(location = 1) out double b;", "", "overlaps"},
      {"layout(location = 0) out float a; layout(location = 0, component = 1) out int b;", "", "another kind"},
      {"layout(location = 1) out vec3 a;", "layout(location = 1) in vec4 b;", "has type vec3"},
      {"layout(xfb_offset = 0) out vec2 a; layout(xfb_offset = 4) out float b;", "", "overlaps another output"},
      {"struct S { int i; }; buffer B { S many[1][1 << 20]; };", "", "variables"},
      {"buffer B { float big[1 << 24]; };", "", "GL_MAX_SHADER_STORAGE_BLOCK_SIZE"},
  });
}

TEST_F(EsLinkTest, HasRulesOfItsOwn) {
  expect_link_errors({
      {"uniform highp float u;", "uniform mediump float u;", "different precisions"},
      {"layout(location = 0) in mat2 a; layout(location = 1) in vec2 b;", "", "overlaps"},
      {"uniform B { vec4 v; } unused[16];", "", "uniform blocks"},
      {"layout(row_major) uniform B { vec4 v; };", "uniform B { vec4 v; };", "block 'B'"},
      {"struct A { float f; }; out A v;", "struct B { float f; }; in B v;", "has type A"},
      {"#version 300 es\n", "", "versions"},
  });
  const GLuint program = attach_shaders({{GL_VERTEX_SHADER, "void main() {}"}});
  EXPECT_THAT(link_error(program), HasSubstr("needs a vertex and a fragment shader"));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glAttachShader(program, glCreateShader(GL_VERTEX_SHADER)));
}

}  // namespace
}  // namespace tessera::test
