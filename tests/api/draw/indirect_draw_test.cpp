// Draws and queries whose arguments or results stay on the server's side: in buffers and in feedback objects.
#include "api/capture_helpers.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;

class IndirectDrawTest : public Gl46Test {
 protected:
  // Captures an integer expression for each vertex.
  static GLuint use_capture(const std::string& value, const std::string& declarations = "") {
    return use_capturing({{GL_VERTEX_SHADER, declarations + "out int seen; void main() { seen = " + value + "; }"}},
                         {"seen"});
  }
  template <class Draw>
  static std::vector<GLint> points(size_t count, const Draw& draw) {
    return captured_by(GL_POINTS, count, draw);
  }
};

TEST_F(IndirectDrawTest, EachCommandHasItsOwnParameters) {
  use_capture("10000 * gl_DrawID + 1000 * gl_BaseInstance + 100 * gl_BaseVertex + 10 * gl_InstanceID + gl_VertexID");
  make_buffer<GLuint>(GL_DRAW_INDIRECT_BUFFER, {2, 1, 3, 0, 0, 1, 0, 0, 1, 2, 7, 5});
  EXPECT_THAT(points(5, [] { glMultiDrawArraysIndirect(GL_POINTS, nullptr, 3, 0); }),
              ElementsAre(3, 4, 25007, 25017, -1));

  make_buffer<GLushort>(GL_ELEMENT_ARRAY_BUFFER, {0, 1, 2, 3});
  make_buffer<GLuint>(GL_DRAW_INDIRECT_BUFFER, {1, 1, 3, 2, 0, 99, 1, 1, 1, 0, 4, 99, 1, 1, 0, 0, 0, 99});
  make_buffer<GLuint>(GL_PARAMETER_BUFFER, {9, 2});
  EXPECT_THAT(points(3,
                     [] {
                       proc<PFNGLMULTIDRAWELEMENTSINDIRECTCOUNTPROC>("glMultiDrawElementsIndirectCount")(
                           GL_POINTS, GL_UNSIGNED_SHORT, nullptr, 4, 3, 24);
                     }),
              ElementsAre(205, 14001, -1));
}

TEST_F(IndirectDrawTest, CommandsMayComeFromAnEarlierDraw) {
  use_capture("gl_VertexID == 0 ? 2 : 1");
  const GLuint commands = bind_capture_buffer(0, 4);
  glBeginTransformFeedback(GL_POINTS);
  glDrawArrays(GL_POINTS, 0, 4);
  glEndTransformFeedback();
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands);
  use_capture("gl_VertexID");
  EXPECT_THAT(points(3, [] { glDrawArraysIndirect(GL_POINTS, nullptr); }), ElementsAre(1, 2, -1));
}

TEST_F(IndirectDrawTest, CommandsMustLieInTheirBuffer) {
  use_capture("0");
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawArraysIndirect(GL_POINTS, nullptr));
  make_buffer<GLuint>(GL_DRAW_INDIRECT_BUFFER, {1, 1, 0, 0});
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glMultiDrawArraysIndirect(GL_POINTS, nullptr, INT32_MAX, 1 << 30));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawArraysIndirect(GL_POINTS, reinterpret_cast<const void*>(-4)));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glMultiDrawArraysIndirect(GL_POINTS, nullptr, 1, 2));
  const auto draw_counted = proc<PFNGLMULTIDRAWARRAYSINDIRECTCOUNTPROC>("glMultiDrawArraysIndirectCount");
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, draw_counted(GL_POINTS, nullptr, 0, 1, 0));
}

TEST_F(IndirectDrawTest, DoublesReachTheShaderWhole) {
  use_capture("int(given.w - 1e12lf) + int(constant.z)",
              "layout(location = 0) in dvec4 given; layout(location = 2) in dvec3 constant;");
  make_buffer<GLdouble>(GL_ARRAY_BUFFER, {0, 0, 0, 1e12 + 1, 0, 0, 0, 1e12 + 2});
  glVertexAttribLPointer(0, 4, GL_DOUBLE, 0, nullptr);
  glEnableVertexAttribArray(0);
  glVertexAttribL3d(2, 0, 0, 10);
  EXPECT_THAT(points(2, [] { glDrawArrays(GL_POINTS, 0, 2); }), ElementsAre(11, 12));
}

TEST_F(IndirectDrawTest, AShaderWithSideEffectsRunsOnlyForTheVerticesDrawn) {
  use_capture("++runs[gl_VertexID]", "layout(std430, binding = 0) buffer Runs { int runs[]; };");
  const GLuint runs = make_buffer<GLint>(GL_SHADER_STORAGE_BUFFER, {0, 0, 0});
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, runs);
  make_buffer<GLubyte>(GL_ELEMENT_ARRAY_BUFFER, {0, 2, 0, 2});
  glDrawElements(GL_POINTS, 4, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_THAT(contents_of(runs), ElementsAre(1, 0, 1));
}

using FeedbackObjectTest = IndirectDrawTest;

TEST_F(FeedbackObjectTest, APausedObjectKeepsItsPlaceAndItsProgram) {
  const GLuint program = use_capture("gl_VertexID");
  const GLuint object = generate(glGenTransformFeedbacks);
  glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, object);
  const GLuint buffer = bind_capture_buffer(0, 4);
  glBeginTransformFeedback(GL_POINTS);
  glDrawArrays(GL_POINTS, 1, 1);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0));
  glPauseTransformFeedback();
  glDrawArrays(GL_POINTS, 2, 1);
  glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glLinkProgram(program));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDeleteTransformFeedbacks(1, &object));
  use_capture("-gl_VertexID");
  EXPECT_THAT(points(1, [] { glDrawArrays(GL_POINTS, 5, 1); }), ElementsAre(-5));

  glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, object);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glResumeTransformFeedback());
  glUseProgram(program);
  glResumeTransformFeedback();
  glDrawArrays(GL_POINTS, 3, 2);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawTransformFeedback(GL_POINTS, object));
  glEndTransformFeedback();
  EXPECT_THAT(contents_of(buffer), ElementsAre(1, 3, 4, -1));

  glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
  EXPECT_THAT(points(7, [&] { glDrawTransformFeedbackInstanced(GL_POINTS, object, 2); }),
              ElementsAre(0, 1, 2, 0, 1, 2, -1));
}

TEST_F(FeedbackObjectTest, SkippedComponentsKeepTheirContents) {
  use_capturing({{GL_VERTEX_SHADER, "out int a, b; void main() { a = gl_VertexID; b = 7; }"}},
                {"a", "gl_SkipComponents1", "b"});
  EXPECT_THAT(points(6, [] { glDrawArrays(GL_POINTS, 0, 2); }), ElementsAre(0, -1, 7, 1, -1, 7));
}

using QueryResultTest = IndirectDrawTest;

TEST_F(QueryResultTest, StatisticsCountWhatWasSubmitted) {
  use_capture("0");
  const auto draw = [] { glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 5, 2); };
  EXPECT_EQ(counted_by(GL_VERTICES_SUBMITTED, draw), 10U);
  EXPECT_EQ(counted_by(GL_PRIMITIVES_SUBMITTED, draw), 6U);
  EXPECT_EQ(counted_by(GL_VERTEX_SHADER_INVOCATIONS, draw), 10U);
  EXPECT_EQ(counted_by(GL_CLIPPING_INPUT_PRIMITIVES, draw), 6U);
  EXPECT_EQ(counted_by(GL_GEOMETRY_SHADER_INVOCATIONS, draw), 0U);
}

TEST_F(QueryResultTest, AResultGoesIntoTheQueryBuffer) {
  const GLuint query = generate(glGenQueries);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  draw_solid_rect({0, 0, 2, 3}, {1, 1, 1, 1});
  glEndQuery(GL_SAMPLES_PASSED);
  const GLuint buffer = make_buffer<GLint>(GL_QUERY_BUFFER, {-1, -1, -1, -1});
  glGetQueryObjectiv(query, GL_QUERY_RESULT_NO_WAIT, nullptr);
  glGetQueryBufferObjectui64v(query, buffer, GL_QUERY_RESULT_AVAILABLE, 8);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGetQueryBufferObjecti64v(query, buffer, GL_QUERY_RESULT, 12));
  EXPECT_THAT(contents_of(buffer), ElementsAre(6, -1, 1, 0));
}

}  // namespace
}  // namespace tessera::test
