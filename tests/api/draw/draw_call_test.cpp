#include "api/capture_helpers.h"
#include "api/gl_test.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::FloatEq;
using testing::IsEmpty;
using testing::Pointwise;

const void* at(uintptr_t offset) { return reinterpret_cast<const void*>(offset); }

// Sees through transform feedback what the vertex shader was given.
class DrawCallTest : public GlTest {
 protected:
  static constexpr GLsizeiptr capacity = 1024;

  static void use_capture(const std::string& inputs, const std::string& type, const std::string& value) {
    const std::string text = inputs + " out " + type + " seen; void main() { seen = " + type + "(" + value + "); }";
    const GLuint program = attach_shaders({{GL_VERTEX_SHADER, text}});
    const char* name = "seen";
    glTransformFeedbackVaryings(program, 1, &name, GL_INTERLEAVED_ATTRIBS);
    link_program(program);
    glUseProgram(program);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, make_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, nullptr, capacity));
    glEnable(GL_RASTERIZER_DISCARD);
  }
  static void use_id_capture() { use_capture("", "float", "100 * gl_InstanceID + gl_VertexID"); }
  static void use_attribute_capture() { use_capture("layout(location = 0) in vec4 given;", "vec4", "given"); }

  template <class Draw>
  static std::vector<float> capture(GLenum primitives, size_t floats_per_primitive, const Draw& draw) {
    const GLuint query = generate(glGenQueries);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    glBeginTransformFeedback(primitives);
    draw();
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    GLuint written = 0;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &written);
    std::vector<float> values(written * floats_per_primitive);
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, static_cast<GLsizeiptr>(values.size() * sizeof(float)),
                       values.data());
    return values;
  }
  template <class Draw>
  static std::vector<float> points(const Draw& draw) {
    return capture(GL_POINTS, 1, draw);
  }
  static std::vector<float> first_attribute() {
    return capture(GL_POINTS, 4, [] { glDrawArrays(GL_POINTS, 0, 1); });
  }
  static void expect_attribute(const Vec4& expected) { EXPECT_THAT(first_attribute(), Pointwise(FloatEq(), expected)); }
};

TEST_F(DrawCallTest, ArrayDrawsVisitTheirVertices) {
  use_id_capture();
  EXPECT_THAT(points([] { glDrawArrays(GL_POINTS, 3, 2); }), ElementsAre(3, 4));
  EXPECT_THAT(points([] { glDrawArraysInstanced(GL_POINTS, 1, 2, 2); }), ElementsAre(1, 2, 101, 102));
  const GLint firsts[] = {9, 0, 5};
  const GLsizei counts[] = {1, 0, 2};
  EXPECT_THAT(points([&] { glMultiDrawArrays(GL_POINTS, firsts, counts, 3); }), ElementsAre(9, 5, 6));
}

TEST_F(DrawCallTest, IndexedDrawsVisitTheirVertices) {
  use_id_capture();
  make_buffer<uint16_t>(GL_ELEMENT_ARRAY_BUFFER, {7, 3, 5, 0});
  EXPECT_THAT(points([] { glDrawElements(GL_POINTS, 2, GL_UNSIGNED_SHORT, at(2)); }), ElementsAre(3, 5));
  EXPECT_THAT(points([] { glDrawElements(GL_POINTS, 3, GL_UNSIGNED_BYTE, at(0)); }), ElementsAre(7, 0, 3));
  EXPECT_THAT(points([] { glDrawRangeElementsBaseVertex(GL_POINTS, 5, 5, 1, GL_UNSIGNED_INT, at(4), -2); }),
              ElementsAre(3));
  EXPECT_THAT(points([] { glDrawElementsInstancedBaseVertex(GL_POINTS, 1, GL_UNSIGNED_SHORT, at(0), 2, 10); }),
              ElementsAre(17, 117));
  const GLsizei counts[] = {1, 2};
  const void* const offsets[] = {at(4), at(0)};
  const GLint bases[] = {20, 30};
  EXPECT_THAT(points([&] { glMultiDrawElementsBaseVertex(GL_POINTS, counts, GL_UNSIGNED_SHORT, offsets, 2, bases); }),
              ElementsAre(25, 37, 33));
}

TEST_F(DrawCallTest, ShortDrawsInARowGiveWhatEachGivesAlone) {
  use_id_capture();
  const std::vector<uint8_t> indices = {9, 8, 7, 6, 5, 4};
  make_buffer(GL_ELEMENT_ARRAY_BUFFER, indices);
  const std::pair<GLenum, GLenum> modes[] = {{GL_POINTS, GL_POINTS},         {GL_LINES, GL_LINES},
                                             {GL_LINE_LOOP, GL_LINES},       {GL_LINE_STRIP, GL_LINES},
                                             {GL_TRIANGLES, GL_TRIANGLES},   {GL_TRIANGLE_STRIP, GL_TRIANGLES},
                                             {GL_TRIANGLE_FAN, GL_TRIANGLES}};
  for (const auto& modes_in_and_out : modes) {
    const GLenum mode = modes_in_and_out.first, kind = modes_in_and_out.second;
    const auto seen = [&](void (*between)()) {
      return capture(kind,
                     kind == GL_POINTS  ? 1
                     : kind == GL_LINES ? 2
                                        : 3,
                     [&] {
                       for (const GLsizei count : {3, 6, 1, 4, 6}) {
                         glDrawArrays(mode, 10 * count, count);
                         between();
                         // The last vertex of the longest has the greatest number that there is.
                         glDrawElementsBaseVertex(mode, count, GL_UNSIGNED_BYTE, at(0), -5);
                         between();
                       }
                     });
    };
    EXPECT_EQ(seen([] {}), seen(glFinish)) << mode;
  }
}

TEST_F(DrawCallTest, EachOfManyShortDrawsKeepsItsOwnNumbers) {
  const GLsizei counts[] = {1, 1};
  const void* const offsets[] = {at(0), at(0)};
  const GLint bases[] = {4, 6};
  make_buffer<uint8_t>(GL_ELEMENT_ARRAY_BUFFER, {0});
  const auto draw = [&] { glMultiDrawElementsBaseVertex(GL_POINTS, counts, GL_UNSIGNED_BYTE, offsets, 2, bases); };
  use_capture("#version 460\n", "float", "gl_DrawID");
  EXPECT_THAT(points(draw), ElementsAre(0, 1));
  use_capture("#version 460\n", "float", "gl_BaseVertex");
  EXPECT_THAT(points(draw), ElementsAre(4, 6));
}

TEST_F(DrawCallTest, EachDrawOfOneVertexRunsItsShader) {
  const auto draw_five_times = [] {
    for (int draw = 0; draw < 5; ++draw) glDrawArrays(GL_POINTS, 0, 1);
  };
  glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, make_buffer<GLuint>(GL_ATOMIC_COUNTER_BUFFER, {0}));
  use_capture("#version 460\nlayout(binding = 0) uniform atomic_uint runs;", "float", "atomicCounterIncrement(runs)");
  EXPECT_THAT(points(draw_five_times), testing::UnorderedElementsAre(0, 1, 2, 3, 4));

  use_id_capture();
  EXPECT_EQ(counted_by(GL_VERTEX_SHADER_INVOCATIONS, draw_five_times), 5u);
}

TEST_F(DrawCallTest, ShortDrawsWaitForIndicesThatAreStillBeingWritten) {
  use_capture("", "int", "gl_VertexID");
  const GLuint indices = get_integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING);
  glBeginTransformFeedback(GL_POINTS);
  glDrawArrays(GL_POINTS, 5, 2);
  glEndTransformFeedback();
  use_id_capture();
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
  const auto draw = [] {
    for (const uintptr_t offset : {4, 0}) glDrawElements(GL_POINTS, 1, GL_UNSIGNED_INT, at(offset));
  };
  EXPECT_THAT(points(draw), ElementsAre(6, 5));
}

TEST_F(DrawCallTest, TheRestartIndexEndsAStripBeforeTheBaseVertexIsAdded) {
  use_id_capture();
  make_buffer<uint8_t>(GL_ELEMENT_ARRAY_BUFFER, {0, 1, 2, 9, 3, 4});
  glEnable(GL_PRIMITIVE_RESTART);
  glPrimitiveRestartIndex(9);
  EXPECT_THAT(capture(GL_LINES, 2, [] { glDrawElementsBaseVertex(GL_LINE_STRIP, 6, GL_UNSIGNED_BYTE, at(0), 5); }),
              ElementsAre(5, 6, 6, 7, 8, 9));
}

TEST_F(DrawCallTest, ADivisorStepsByInstanceFromTheBaseInstance) {
  use_capture("layout(location = 0) in float given;", "float", "given");
  const GLuint buffer = make_buffer<float>(GL_ARRAY_BUFFER, {0, 10, 1, 11, 2, 12, 3, 13});
  glVertexAttribFormat(0, 1, GL_FLOAT, GL_FALSE, sizeof(float));
  glVertexAttribBinding(0, 5);
  glBindVertexBuffer(5, buffer, 0, 2 * sizeof(float));
  glVertexBindingDivisor(5, 2);
  glEnableVertexAttribArray(0);
  EXPECT_THAT(points([] { glDrawArraysInstancedBaseInstance(GL_POINTS, 0, 1, 3, 1); }), ElementsAre(11, 11, 12));
}

TEST_F(DrawCallTest, ArraysAreConvertedAsTheirFormatSays) {
  use_attribute_capture();
  make_buffer<uint8_t>(GL_ARRAY_BUFFER, {255, 0, 51, 128});
  glEnableVertexAttribArray(0);
  glVertexAttribPointer(0, 3, GL_BYTE, GL_FALSE, 0, nullptr);
  expect_attribute({-1, 0, 51, 1});
  glVertexAttribPointer(0, GL_BGRA, GL_UNSIGNED_BYTE, GL_TRUE, 0, nullptr);
  expect_attribute({0.2f, 0, 1, 128 / 255.0f});
  glVertexAttribPointer(0, 4, GL_INT_2_10_10_10_REV, GL_FALSE, 0, nullptr);
  expect_attribute({255, 192, 3, -2});
}

TEST_F(DrawCallTest, ADisabledArrayGivesTheCurrentValue) {
  use_attribute_capture();
  expect_attribute({0, 0, 0, 1});
  glVertexAttrib2s(0, -3, 4);
  expect_attribute({-3, 4, 0, 1});
  glVertexAttrib4Nub(0, 255, 51, 0, 0);
  expect_attribute({1, 0.2f, 0, 0});
  glVertexAttribP4ui(0, GL_INT_2_10_10_10_REV, GL_TRUE, 511u | 512u << 10 | 2u << 30);
  expect_attribute({1, -1, 0, -1});
  glVertexAttribI2i(0, -7, 8);
  GLint current[4];
  glGetVertexAttribIiv(0, GL_CURRENT_VERTEX_ATTRIB, current);
  EXPECT_THAT(current, ElementsAre(-7, 8, 0, 1));
}

TEST_F(DrawCallTest, FetchesOutsideTheirBuffersAreHarmless) {
  use_capture("layout(location = 0) in float given;", "float", "given");
  make_buffer<float>(GL_ARRAY_BUFFER, {5});
  const auto harmless = testing::AnyOf(0, 5);  // Zero, or a value from within the buffer (GL 4.6 core, 6.4).
  glVertexAttribPointer(0, 1, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
  make_buffer<uint32_t>(GL_ELEMENT_ARRAY_BUFFER, {0, 1, 0x40000000, 0xffffffff});
  EXPECT_THAT(points([] { glDrawElements(GL_POINTS, 100, GL_UNSIGNED_INT, at(0)); }),
              ElementsAre(5, harmless, harmless, harmless));
  EXPECT_THAT(points([] { glDrawElements(GL_POINTS, 1, GL_UNSIGNED_INT, at(-4)); }), IsEmpty());
  glVertexAttribPointer(0, 1, GL_FLOAT, GL_FALSE, 0, at(-4));
  EXPECT_THAT(points([] { glDrawArrays(GL_POINTS, 1, 1); }), ElementsAre(harmless));
}

TEST_F(DrawCallTest, FeedbackAppendsWholePrimitivesUntilItsRangeIsFull) {
  use_id_capture();
  glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, get_integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING), 0,
                    5 * sizeof(float));
  const auto draw = [] {
    glDrawArrays(GL_LINES, 0, 2);
    glDrawArrays(GL_LINES, 10, 4);
  };
  EXPECT_THAT(capture(GL_LINES, 2, draw), ElementsAre(0, 1, 10, 11));
}

TEST_F(DrawCallTest, ActiveFeedbackFixesTheProgramBuffersAndPrimitives) {
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBeginTransformFeedback(GL_POINTS));
  use_id_capture();
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glEndTransformFeedback());
  const auto misuse = [] {
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBeginTransformFeedback(GL_POINTS));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawArrays(GL_LINES, 0, 2));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUseProgram(0));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0));
  };
  EXPECT_THAT(points(misuse), IsEmpty());
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBeginTransformFeedback(GL_POINTS));
}

TEST_F(DrawCallTest, ABadDrawRaisesItsErrorEveryTimeAndDrawsNothing) {
  use_id_capture();
  const GLint firsts[] = {0, 0};
  const GLsizei counts[] = {1, -1};
  EXPECT_THAT(points([&] { EXPECT_GL_ERROR(GL_INVALID_VALUE, glMultiDrawArrays(GL_POINTS, firsts, counts, 2)); }),
              IsEmpty());
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glDrawArrays(GL_QUADS, 0, 4));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glDrawElements(GL_POINTS, 1, GL_FLOAT, nullptr));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawElements(GL_POINTS, 1, GL_UNSIGNED_INT, nullptr));
  glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
  for (int time = 0; time < 2; ++time) EXPECT_GL_ERROR(GL_INVALID_FRAMEBUFFER_OPERATION, glDrawArrays(GL_POINTS, 0, 1));
  glBindVertexArray(0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawArrays(GL_POINTS, 0, 1));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glVertexAttribPointer(0, 4, GL_FLOAT, false, 0, nullptr));
  EXPECT_GL_ERROR(GL_NO_ERROR, glDisableVertexAttribArray(0));
}

}  // namespace
}  // namespace tessera::test
