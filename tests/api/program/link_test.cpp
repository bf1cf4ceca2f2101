#include "api/program_helpers.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using LinkTest = GlTest;

TEST_F(LinkTest, ErrorsNameTheirCause) {
  struct Case {
    std::string_view vertex;
    std::string_view fragment;
    std::string_view message;
  };
  constexpr Case cases[] = {
      {"void main() {}", "in vec4 v; out vec4 c; void main() { c = v; }", "reads 'v'"},
      {"out vec3 v; void main() {}", "in vec4 v; void main() {}", "'v' has type vec3 in the vertex shader, but vec4"},
      {"flat out vec4 v; void main() {}", "in vec4 v; void main() {}", "interpolation of 'v'"},
      {"out B { vec4 a; }; void main() {}", "in B { vec4 b; }; void main() {}", "block 'B'"},
      {"uniform int u; void main() {}", "uniform float u; void main() {}", "uniform 'u' has different types"},
      {"uniform int u = 1; void main() {}", "uniform int u = 2; void main() {}", "different initialisers"},
      {"uniform B { mat4 m; }; void main() {}", "layout(row_major) uniform B { mat4 m; }; void main() {}", "block 'B'"},
      {"uniform B { vec4 big[4097]; }; void main() {}", "void main() {}", "GL_MAX_UNIFORM_BLOCK_SIZE"},
      {"uniform vec4 u[4097]; void main() { gl_Position = u[gl_VertexID]; }", "void main() {}", "uniform components"},
      {"layout(location = 14) in mat4 m; void main() { gl_Position = m[0]; }", "void main() {}", "attribute 'm'"},
      {"void main() {}",
       "layout(location = 0) out vec4 a[2]; layout(location = 1) out vec4 b; void main() { a[0] = b = vec4(0); }",
       "overlaps"},
      {"#version 130\nvoid main() {}", "#version 130\nvoid main() {}", "gl_Position"},
  };
  for (const Case& bad : cases) {
    EXPECT_THAT(link_error(attach_shaders({{GL_VERTEX_SHADER, bad.vertex}, {GL_FRAGMENT_SHADER, bad.fragment}})),
                HasSubstr(bad.message));
  }
  EXPECT_THAT(link_error(glCreateProgram()), HasSubstr("no shaders"));
  EXPECT_THAT(link_error(attach_shaders(
                  {{GL_VERTEX_SHADER, "void main() {}"}, {GL_GEOMETRY_SHADER, "layout(points) in; void main() {}"}})),
              HasSubstr("max_vertices"));
}

TEST_F(LinkTest, LayoutsOverrideBindingsAndTheRestFillTheGaps) {
  const GLuint program = attach_shaders({{GL_VERTEX_SHADER, R"(
      layout(location = 1) in vec4 fixed_place; in vec4 bound; in mat2x4 wide; in vec4 narrow; in vec4 unused;
      void main() { gl_Position = fixed_place + bound + wide[1] + narrow; })"}});
  glBindAttribLocation(program, 7, "fixed_place");
  glBindAttribLocation(program, 3, "bound");
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindAttribLocation(program, 0, "gl_Vertex"));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glBindAttribLocation(program, get_integer(GL_MAX_VERTEX_ATTRIBS), "bound"));
  link_program(program);
  EXPECT_EQ(glGetAttribLocation(program, "fixed_place"), 1);
  EXPECT_EQ(glGetAttribLocation(program, "bound"), 3);
  EXPECT_EQ(glGetAttribLocation(program, "wide"), 4);
  EXPECT_EQ(glGetAttribLocation(program, "narrow"), 0);
  EXPECT_EQ(glGetAttribLocation(program, "unused"), -1);
}

TEST_F(LinkTest, BoundOutputsFeedDualSourceBlending) {
  const GLuint program = attach_shaders({{GL_VERTEX_SHADER, plain_vertex_shader}, {GL_FRAGMENT_SHADER, R"(
      out vec4 weight; out vec4 color; void main() { color = vec4(1); weight = vec4(0, 1, 0, 1); })"}});
  glBindFragDataLocation(program, 0, "color");
  glBindFragDataLocationIndexed(program, 0, 1, "weight");
  link_program(program);
  EXPECT_EQ(glGetFragDataIndex(program, "weight"), 1);
  glUseProgram(program);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC1_COLOR, GL_ZERO);
  fill_viewport();
  EXPECT_EQ(read_pixel(1, 1), green);
}

TEST_F(LinkTest, VaryingsOfEveryShapeCrossAGeometryShader) {
  glUseProgram(make_program({{GL_VERTEX_SHADER, R"(
      layout(location = 0) in vec4 position;
      out Vertex { float dead; vec2 pair[2]; flat int number; } vertex;
      void main() {
        gl_Position = position;
        vertex.dead = 9.0; vertex.pair = vec2[2](vec2(1, 2), vec2(3, 4)); vertex.number = -5;
      })"},
                             {GL_GEOMETRY_SHADER, R"(
      layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
      in Vertex { float dead; vec2 pair[2]; flat int number; } corners[];
      struct Parcel { mat2 matrix; int number; };
      flat out Parcel parcel;
      void main() {
        for (int i = 0; i < 3; ++i) {
          gl_Position = gl_in[i].gl_Position;
          parcel = Parcel(mat2(corners[i].pair[0], corners[i].pair[1]), corners[i].number);
          EmitVertex();
        }
      })"},
                             {GL_FRAGMENT_SHADER, R"(
      struct Parcel { mat2 matrix; int number; };
      flat in Parcel parcel; out vec4 color;
      void main() { color = vec4(parcel.matrix[1].y, parcel.matrix[0], -parcel.number) / 255.0; })"}}));
  fill_viewport();
  EXPECT_EQ(read_pixel(5, 9), (Rgba8{4, 1, 2, 5}));
}

GLuint capturing_program(const std::vector<const char*>& names) {
  const GLuint program = attach_shaders({{GL_VERTEX_SHADER, R"(
      out float list[3]; out Block { vec2 member; } instance;
      void main() { gl_Position = vec4(1, 2, 3, 4); list = float[3](5, 6, 7); instance.member = vec2(8, 9); })"}});
  glTransformFeedbackVaryings(program, static_cast<GLsizei>(names.size()), names.data(), GL_INTERLEAVED_ATTRIBS);
  return program;
}

TEST_F(LinkTest, FeedbackCapturesElementsMembersAndBuiltIns) {
  const GLuint program = capturing_program({"list[1]", "Block.member", "gl_Position"});
  link_program(program);
  glUseProgram(program);
  std::vector<float> captured(7);
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, make_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, captured));
  glBeginTransformFeedback(GL_POINTS);
  glDrawArrays(GL_POINTS, 0, 1);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glLinkProgram(program));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUseProgram(0));
  glEndTransformFeedback();
  glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, sizeof(float) * captured.size(), captured.data());
  EXPECT_THAT(captured, ElementsAre(6, 8, 9, 1, 2, 3, 4));
}

TEST_F(LinkTest, FeedbackRefusesUnknownAndRepeatedNames) {
  EXPECT_THAT(link_error(capturing_program({"list[3]"})), HasSubstr("no output"));
  EXPECT_THAT(link_error(capturing_program({"list", "list[2]"})), HasSubstr("more than once"));
}

}  // namespace
}  // namespace tessera::test
