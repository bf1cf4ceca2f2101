#include <numeric>

#include "api/capture_helpers.h"
#include "api/draw/plain_stages.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;

using GeometryStageTest = Gl46Test;

TEST_F(GeometryStageTest, StripsOfVaryingLengthsComeOutInOrder) {
  use_capturing({passes_vertex_id, {GL_GEOMETRY_SHADER, R"(layout(points, invocations = 3) in;
                   layout(line_strip, max_vertices = 40) out;
                   in int id[]; out int seen;
                   void main() {
                     int item = 3 * id[0] + gl_InvocationID;
                     for (int i = 0; i < item % 41; ++i) {
                       seen = 100 * item + i;
                       EmitVertex();
                       if (i % 7 == 6) EndPrimitive();
                     }
                   })"}},
                {"seen"});
  std::vector<GLint> expected;
  for (int item = 0; item < 3 * 500; ++item) {
    for (int i = 1; i < item % 41; ++i) {
      if (i % 7 != 0) expected.insert(expected.end(), {100 * item + i - 1, 100 * item + i});
    }
  }
  EXPECT_EQ(captured_by(GL_LINES, expected.size(), [] { glDrawArrays(GL_POINTS, 0, 500); }), expected);
}

TEST_F(GeometryStageTest, EveryInvocationMayEmitTheMostVertices) {
  ASSERT_EQ(get_integer(GL_MAX_GEOMETRY_OUTPUT_VERTICES), 1024);
  ASSERT_EQ(get_integer(GL_MAX_GEOMETRY_SHADER_INVOCATIONS), 32);
  use_capturing({passes_vertex_id, {GL_GEOMETRY_SHADER, R"(layout(points, invocations = 32) in;
                   layout(points, max_vertices = 1024) out;
                   in int id[]; out int seen;
                   void main() {
                     for (int i = 0; i < 1024; ++i) { seen = (32 * id[0] + gl_InvocationID) * 1024 + i; EmitVertex(); }
                   })"}},
                {"seen"});
  std::vector<GLint> expected(40 * 32 * 1024);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_TRUE(captured_by(GL_POINTS, expected.size(), [] { glDrawArrays(GL_POINTS, 0, 40); }) == expected);
}

TEST_F(GeometryStageTest, EachStreamFeedsItsOwnBufferAndCounters) {
  use_capturing({passes_vertex_id, {GL_GEOMETRY_SHADER, R"(layout(points) in; layout(points, max_vertices = 2) out;
                   in int id[];
                   layout(stream = 0) out int every;
                   layout(stream = 3) out int odd;
                   void main() {
                     every = id[0];
                     EmitStreamVertex(0);
                     odd = id[0];
                     if (id[0] % 2 == 1) EmitStreamVertex(3);
                   })"}},
                {"every", "gl_NextBuffer", "odd"});
  const GLuint odd = bind_capture_buffer(1, 2);
  const auto draw = [] {
    EXPECT_THAT(captured_by(GL_POINTS, 6, [] { glDrawArrays(GL_POINTS, 0, 6); }), ElementsAre(0, 1, 2, 3, 4, 5));
  };
  EXPECT_EQ(counted_by(GL_PRIMITIVES_GENERATED, draw, 3), 3U);
  EXPECT_EQ(counted_by(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, draw, 3), 2U);
  EXPECT_EQ(counted_by(GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, draw, 0), 0U);
  EXPECT_EQ(counted_by(GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, draw, 3), 1U);
  EXPECT_EQ(counted_by(GL_TRANSFORM_FEEDBACK_OVERFLOW, draw), 1U);
  EXPECT_THAT(contents_of(odd), ElementsAre(1, 3));
}

TEST_F(GeometryStageTest, AnOldVertexShaderMayLeaveThePositionToIt) {
  const ShaderSource vertex = {GL_VERTEX_SHADER, "#version 130\nvoid main() {}"};
  const GLuint alone = attach_shaders({vertex});
  glLinkProgram(alone);
  EXPECT_FALSE(is_linked(alone));
  EXPECT_TRUE(is_linked(make_program(
      {vertex, {GL_GEOMETRY_SHADER, "layout(points) in; layout(points, max_vertices = 1) out; void main() {}"}})));
}

}  // namespace
}  // namespace tessera::test
