// Direct state access to buffers, vertex arrays and fixed function, and the commands that bind many objects at once.
#include "api/legacy_test.h"
#include "api/program_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using DirectStateTest = Gl46Test;
using SelectorTest = LegacyTest;

template <class T>
GLuint create_buffer(const std::vector<T>& values, GLbitfield flags = 0) {
  const GLuint buffer = generate(glCreateBuffers);
  glNamedBufferStorage(buffer, static_cast<GLsizeiptr>(values.size() * sizeof(T)), values.data(), flags);
  return buffer;
}

GLint get_indexed(GLenum name, GLuint index) {
  GLint value = -1;
  glGetIntegeri_v(name, index, &value);
  return value;
}

const std::vector<float> covering_triangle = {-1, -1, 3, -1, -1, 3};

TEST_F(DirectStateTest, AnArrayThatWasNeverBoundDraws) {
  const GLuint array = generate(glCreateVertexArrays);
  glVertexArrayVertexBuffer(array, 3, create_buffer(covering_triangle), 0, 8);
  glVertexArrayAttribFormat(array, 0, 2, GL_FLOAT, GL_FALSE, 0);
  glVertexArrayAttribBinding(array, 0, 3);
  glEnableVertexArrayAttrib(array, 0);
  glVertexArrayElementBuffer(array, create_buffer<uint8_t>({0, 1, 2}));
  EXPECT_EQ(get_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING), 0);

  use_fragment_shader("out vec4 colour; void main() { colour = vec4(0, 1, 0, 1); }");
  glBindVertexArray(array);
  glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_EQ(read_pixel(5, 5), green);
}

TEST_F(DirectStateTest, AGeneratedNameIsNotYetAnObject) {
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glNamedBufferData(generate(glGenBuffers), 4, nullptr, GL_STATIC_DRAW));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glEnableVertexArrayAttrib(generate(glGenVertexArrays), 0));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glEnableVertexArrayAttrib(0, 0));
}

TEST_F(DirectStateTest, ClearingConvertsOnePixelAndRepeatsIt) {
  constexpr size_t count = 3 * 20'000;
  const GLuint buffer = create_buffer(std::vector<float>(count + 6, 9));
  const uint8_t pixel[] = {255, 255, 255};
  glClearNamedBufferSubData(buffer, GL_RGB32F, 12, 4 * count, GL_RGB, GL_UNSIGNED_BYTE, pixel);
  const std::vector<float> values = buffer_values<float>(buffer, count + 6);
  EXPECT_EQ(std::ranges::count(values, 1), count);
  EXPECT_EQ(values[2], 9);
  EXPECT_EQ(values[count + 3], 9);

  glClearNamedBufferData(buffer, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_THAT(buffer_values<float>(buffer, count), Each(0));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glClearNamedBufferSubData(buffer, GL_R32F, 2, 4, GL_RED, GL_FLOAT, nullptr));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glClearNamedBufferData(buffer, GL_R32F, GL_DEPTH_COMPONENT, GL_FLOAT, nullptr));
}

TEST_F(DirectStateTest, APersistentMappingIsReadAndWrittenByShaders) {
  constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  const GLuint buffer = create_buffer(std::vector<GLuint>(2), access);
  auto* words = static_cast<GLuint*>(glMapNamedBufferRange(buffer, 0, 8, access));
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  glUseProgram(make_program(
      {{GL_COMPUTE_SHADER, "layout(local_size_x = 1) in; buffer B { uint a, b; }; void main() { b = 2 * a; }"}}));
  for (const GLuint value : {21u, 50u}) {
    words[0] = value;
    glDispatchCompute(1, 1, 1);
    glClientWaitSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), 0, GL_TIMEOUT_IGNORED);
    EXPECT_EQ(words[1], 2 * value);
  }
}

TEST_F(DirectStateTest, ABadNameSpoilsOnlyItsOwnBinding) {
  const GLuint buffer = create_buffer(covering_triangle);
  const GLuint names[] = {buffer, 999, buffer};
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindBuffersBase(GL_UNIFORM_BUFFER, 1, 3, names));
  EXPECT_EQ(get_indexed(GL_UNIFORM_BUFFER_BINDING, 2), 0);
  EXPECT_EQ(get_indexed(GL_UNIFORM_BUFFER_BINDING, 3), GLint(buffer));
  EXPECT_EQ(get_integer(GL_UNIFORM_BUFFER_BINDING), 0);
  glBindBuffersBase(GL_UNIFORM_BUFFER, 1, 3, nullptr);
  EXPECT_EQ(get_indexed(GL_UNIFORM_BUFFER_BINDING, 3), 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindBuffersBase(GL_UNIFORM_BUFFER, ~0u, 3, names));
}

TEST_F(DirectStateTest, DoublesReachTheShaderWhole) {
  const double values[] = {1 + 0x1p-40, 2, 3, 4 + 0x1p-40};
  glUseProgram(make_program(R"(layout(location = 2) in dvec4 value; flat out int right;
      void main() {
        gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
        right = int(value.x > 1 && value.w > 4);
      })",
                            "flat in int right; out vec4 colour; void main() { colour = vec4(0, right, 0, 1); }"));
  glVertexAttribL4dv(2, values);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_EQ(read_pixel(0, 0), green);
  double back[4] = {};
  glGetVertexAttribLdv(2, GL_CURRENT_VERTEX_ATTRIB, back);
  EXPECT_THAT(back, testing::ElementsAreArray(values));
}

TEST_F(DirectStateTest, ACoreContextRunsTheOlderExtensionsCommandsForObjects) {
  const GLuint buffer = generate(glCreateBuffers);
  EXTENSION(glNamedBufferDataEXT)(buffer, 24, covering_triangle.data(), GL_STATIC_DRAW);
  EXPECT_EQ(buffer_values<float>(buffer, 6), covering_triangle);
  EXTENSION(glMatrixLoadIdentityEXT)(GL_PROJECTION);
  EXPECT_EQ(glGetError(), GL_INVALID_OPERATION);
}

TEST_F(SelectorTest, ACommandLeavesTheSelectorAsItWas) {
  EXTENSION(glMatrixTranslatefEXT)(GL_TEXTURE2, 5, 0, 0);
  EXTENSION(glMultiTexEnviEXT)(GL_TEXTURE2, GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_ADD);
  glEnablei(GL_TEXTURE_2D, 2);
  EXPECT_EQ(get_integer(GL_MATRIX_MODE), GL_MODELVIEW);
  EXPECT_EQ(get_integer(GL_ACTIVE_TEXTURE), GL_TEXTURE0);
  EXPECT_FALSE(glIsEnabled(GL_TEXTURE_2D));

  glActiveTexture(GL_TEXTURE2);
  GLint matrix[16] = {}, mode = 0;
  glGetIntegerv(GL_TEXTURE_MATRIX, matrix);
  glGetTexEnviv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, &mode);
  EXPECT_EQ(matrix[12], 5);
  EXPECT_EQ(mode, GL_ADD);
  EXPECT_TRUE(glIsEnabled(GL_TEXTURE_2D));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, EXTENSION(glMatrixPushEXT)(GL_FLOAT));
}

TEST_F(SelectorTest, ObjectsAreMadeAtTheirFirstUse) {
  constexpr GLuint buffer = 77;
  const GLuint array = generate(glGenVertexArrays);
  EXTENSION(glNamedBufferDataEXT)(buffer, 24, covering_triangle.data(), GL_STATIC_DRAW);
  EXTENSION(glVertexArrayVertexOffsetEXT)(array, buffer, 2, GL_FLOAT, 0, 0);
  EXTENSION(glEnableVertexArrayEXT)(array, GL_VERTEX_ARRAY);
  EXPECT_EQ(get_integer(GL_ARRAY_BUFFER_BINDING), 0);
  EXPECT_FALSE(glIsEnabled(GL_VERTEX_ARRAY));
  glBindVertexArray(array);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_EQ(read_pixel(3, 3), white);
}

TEST_F(SelectorTest, MatrixCommandsGoIntoLists) {
  glNewList(1, GL_COMPILE);
  const float doubling[16] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1};
  EXTENSION(glMatrixMultfEXT)(GL_PROJECTION, doubling);
  glEndList();
  glCallList(1);
  glCallList(1);
  GLint matrix[16] = {};
  glGetIntegerv(GL_PROJECTION_MATRIX, matrix);
  EXPECT_THAT((std::array{matrix[0], matrix[15]}), ElementsAre(4, 1));
}

}  // namespace
}  // namespace tessera::test
