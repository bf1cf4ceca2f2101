// The limits of the context, of buffers and vertex arrays and of fixed function, each used to its maximum.
#include <algorithm>
#include <string>

#include "api/legacy_test.h"

namespace tessera::test {
namespace {

using LimitTest = Gl46Test;
using LegacyLimitTest = LegacyTest;

constexpr char green_if_right[] =
    "flat in int right; out vec4 colour; void main() { colour = vec4(1 - right, right, 0, 1); }";

// A vertex shader that covers the viewport with one triangle, in green if `condition` holds.
void use_checking_program(const std::string& declarations, const std::string& condition) {
  glUseProgram(make_program(declarations + R"(
      flat out int right;
      void main() {
        gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
        right = int()" + condition +
                                ");\n}",
                            green_if_right));
}

TEST_F(LimitTest, EveryAttributeReadsItsOwnBindingAtTheLargestStrideAndOffset) {
  const int count = get_integer(GL_MAX_VERTEX_ATTRIBS);
  const int stride = get_integer(GL_MAX_VERTEX_ATTRIB_STRIDE);
  const int offset = get_integer(GL_MAX_VERTEX_ATTRIB_RELATIVE_OFFSET);
  ASSERT_GE(get_integer(GL_MAX_VERTEX_ATTRIB_BINDINGS), count);
  std::string condition = "true";
  for (int index = 0; index < count; ++index) {
    std::vector<uint8_t> bytes(2 * stride + offset + 1);
    bytes.back() = index + 1;
    const int binding = count - 1 - index;
    glBindVertexBuffer(binding, make_buffer(GL_ARRAY_BUFFER, bytes), 0, stride);
    glVertexAttribIFormat(index, 1, GL_UNSIGNED_BYTE, offset);
    glVertexAttribBinding(index, binding);
    glEnableVertexAttribArray(index);
    condition += " && values[" + std::to_string(index) + "] == " + std::to_string(index + 1);
  }
  use_checking_program("layout(location = 0) in uint values[gl_MaxVertexAttribs];", condition);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_EQ(read_pixel(0, 0), green);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glBindVertexBuffer(0, 0, 0, stride + 1));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glVertexAttribIFormat(0, 1, GL_UNSIGNED_BYTE, offset + 1));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glEnableVertexAttribArray(count));
}

TEST_F(LimitTest, TheLastBindingOfEachBufferTargetReachesAShader) {
  const auto bind_last = [](GLenum target, GLenum limit, GLuint value) {
    const int last = get_integer(limit) - 1;
    const GLuint buffer = make_buffer(target, std::vector<GLuint>(4, value));
    glBindBufferBase(target, last, buffer);
    EXPECT_GL_ERROR(GL_INVALID_VALUE, glBindBufferBase(target, last + 1, buffer));
    return "layout(binding = " + std::to_string(last) + ") ";
  };
  use_checking_program(
      bind_last(GL_UNIFORM_BUFFER, GL_MAX_UNIFORM_BUFFER_BINDINGS, 5) + "uniform A { uint a; };" +
          bind_last(GL_SHADER_STORAGE_BUFFER, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, 6) + "buffer B { uint b; };" +
          bind_last(GL_ATOMIC_COUNTER_BUFFER, GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS, 7) + "uniform atomic_uint c;",
      "a == 5 && b == 6 && atomicCounter(c) == 7");
  glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_EQ(read_pixel(0, 0), green);
}

TEST_F(LimitTest, EachViewportHasItsOwnAreaScissorAndDepthRange) {
  const int count = get_integer(GL_MAX_VIEWPORTS);
  ASSERT_LE(count, target_size);
  glUseProgram(make_program(R"(#extension GL_ARB_shader_viewport_layer_array : require
      void main() {
        gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
        gl_ViewportIndex = gl_InstanceID;
      })",
                            "out vec4 colour; void main() { colour = vec4(gl_FragCoord.z, 0, 0, 1); }"));
  glEnable(GL_SCISSOR_TEST);
  for (int index = 0; index < count; ++index) {
    glViewportIndexedf(index, static_cast<float>(index), 0, 1, target_size);
    glScissorIndexed(index, 0, index, target_size, 1);
    glDepthRangeIndexed(index, index / 255.0, index / 255.0);
  }
  glDrawArraysInstanced(GL_TRIANGLES, 0, 3, count);
  for (int index = 0; index < count; ++index) {
    EXPECT_EQ(read_pixel(index, index), (Rgba8{static_cast<uint8_t>(index), 0, 0, 255}));
    EXPECT_EQ(read_pixel(index, (index + 1) % count), transparent);
  }
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glViewportIndexedf(count, 0, 0, 1, 1));
}

TEST_F(LimitTest, TheLargestViewportReachesItsLastPixel) {
  GLint size[2] = {};
  glGetIntegerv(GL_MAX_VIEWPORT_DIMS, size);
  glViewport(8 - size[0], 8 - size[1], size[0], size[1]);
  draw_solid_rect({size[0] - 1, size[1] - 1, 1, 1}, {0, 1, 0, 1});
  EXPECT_EQ(read_pixel(7, 7), green);
  EXPECT_EQ(read_pixel(6, 7), transparent);
  EXPECT_EQ(read_pixel(8, 7), transparent);
}

TEST_F(LimitTest, TheLargestPointAndLineAreAsWideAsStated) {
  GLfloat point[2] = {}, line[2] = {};
  glGetFloatv(GL_POINT_SIZE_RANGE, point);
  glGetFloatv(GL_ALIASED_LINE_WIDTH_RANGE, line);
  const int side = static_cast<int>(std::max(point[1], line[1])) + 8;
  make_target(GL_RGBA8, side, 4);
  glUseProgram(make_program("void main() { gl_Position = vec4(0, gl_VertexID == 0 ? 0 : 1, 0, 1); }",
                            "out vec4 colour; void main() { colour = vec4(1); }"));
  glPointSize(point[1]);
  glLineWidth(line[1]);
  for (const auto& [mode, width] : {std::pair{GL_POINTS, point[1]}, {GL_LINES, line[1]}}) {
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(mode, 0, mode == GL_POINTS ? 1 : 2);
    EXPECT_EQ(std::ranges::count(read_pixels({0, 2, side, 1}), white), width);
  }
}

TEST_F(LimitTest, LabelsMessagesAndGroupsFillTheirLimits) {
  const std::string label(get_integer(GL_MAX_LABEL_LENGTH) - 1, 'a');
  const GLuint buffer = make_buffer(GL_ARRAY_BUFFER, nullptr, 4);
  glObjectLabel(GL_BUFFER, buffer, -1, label.c_str());
  GLsizei length = 0;
  glGetObjectLabel(GL_BUFFER, buffer, 0, &length, nullptr);
  EXPECT_EQ(length, std::ssize(label));

  const std::string message(get_integer(GL_MAX_DEBUG_MESSAGE_LENGTH) - 1, 'b');
  for (int depth = 1; depth < get_integer(GL_MAX_DEBUG_GROUP_STACK_DEPTH); ++depth)
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, message.c_str());
  EXPECT_EQ(last_message(), message);
  EXPECT_GL_ERROR(GL_STACK_OVERFLOW, glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, ""));
}

TEST_F(LegacyLimitTest, StacksHoldTheirStatedDepth) {
  const auto fill = [](GLenum limit, GLenum depth, const auto& push) {
    while (get_integer(depth) < get_integer(limit))
      ASSERT_NO_FATAL_FAILURE(push(); ASSERT_EQ(glGetError(), GLenum{GL_NO_ERROR}));
    EXPECT_GL_ERROR(GL_STACK_OVERFLOW, push());
  };
  fill(GL_MAX_MODELVIEW_STACK_DEPTH, GL_MODELVIEW_STACK_DEPTH, glPushMatrix);
  glMatrixMode(GL_PROJECTION);
  fill(GL_MAX_PROJECTION_STACK_DEPTH, GL_PROJECTION_STACK_DEPTH, glPushMatrix);
  glMatrixMode(GL_TEXTURE);
  fill(GL_MAX_TEXTURE_STACK_DEPTH, GL_TEXTURE_STACK_DEPTH, glPushMatrix);
  fill(GL_MAX_ATTRIB_STACK_DEPTH, GL_ATTRIB_STACK_DEPTH, [] { glPushAttrib(GL_ALL_ATTRIB_BITS); });
  fill(GL_MAX_CLIENT_ATTRIB_STACK_DEPTH, GL_CLIENT_ATTRIB_STACK_DEPTH,
       [] { glPushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS); });
  std::array<GLuint, 4> hits{};
  glSelectBuffer(hits.size(), hits.data());
  glRenderMode(GL_SELECT);
  fill(GL_MAX_NAME_STACK_DEPTH, GL_NAME_STACK_DEPTH, [] { glPushName(1); });
}

TEST_F(LegacyLimitTest, ListsNestToTheStatedDepth) {
  const int depth = get_integer(GL_MAX_LIST_NESTING);
  glNewList(1, GL_COMPILE);
  glTranslatef(1, 0, 0);
  glCallList(1);
  glEndList();
  glCallList(1);
  GLint matrix[16] = {};
  glGetIntegerv(GL_MODELVIEW_MATRIX, matrix);
  EXPECT_EQ(matrix[12], depth);
}

TEST_F(LegacyLimitTest, EveryLightAndClipPlaneCounts) {
  const int lights = get_integer(GL_MAX_LIGHTS), planes = get_integer(GL_MAX_CLIP_PLANES);
  const Vec4 none = {0, 0, 0, 1}, all = {1, 1, 1, 1}, step = {0, 8 / 255.0f, 0, 1};
  glEnable(GL_LIGHTING);
  glLightModelfv(GL_LIGHT_MODEL_AMBIENT, none.data());
  glMaterialfv(GL_FRONT, GL_AMBIENT, all.data());
  glMaterialfv(GL_FRONT, GL_DIFFUSE, none.data());
  for (int light = 0; light < lights; ++light) {
    glEnable(GL_LIGHT0 + light);
    glLightfv(GL_LIGHT0 + light, GL_AMBIENT, step.data());
  }
  for (int plane = 0; plane < planes; ++plane) {
    const double keeps_right_side[] = {1, 0, 0, 1 - 2.0 * (plane + 1) / target_size};
    glClipPlane(GL_CLIP_PLANE0 + plane, keeps_right_side);
    glEnable(GL_CLIP_PLANE0 + plane);
  }
  glRectf(-1, -1, 1, 1);
  EXPECT_EQ(read_pixel(planes - 1, 0), transparent);
  EXPECT_EQ(read_pixel(planes, 0), (Rgba8{0, static_cast<uint8_t>(8 * lights), 0, 255}));
}

TEST_F(LegacyLimitTest, ACurveOfTheHighestOrderEndsAtItsLastPoint) {
  const int order = get_integer(GL_MAX_EVAL_ORDER);
  std::vector<float> points(3 * order);
  points[3 * order - 3] = points[3 * order - 2] = 15.0f / 16;
  glMap1f(GL_MAP1_VERTEX_3, 0, 1, 3, order, points.data());
  glEnable(GL_MAP1_VERTEX_3);
  glBegin(GL_POINTS);
  glEvalCoord1f(1);
  glEnd();
  EXPECT_EQ(read_pixel(15, 15), white);
}

}  // namespace
}  // namespace tessera::test
