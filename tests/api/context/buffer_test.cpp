#include <cstring>

#include "api/gl_test.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using BufferTest = GlTest;

GLint parameter(GLenum name) {
  GLint value = -1;
  glGetBufferParameteriv(GL_ARRAY_BUFFER, name, &value);
  return value;
}

std::vector<uint8_t> contents() {
  std::vector<uint8_t> bytes(parameter(GL_BUFFER_SIZE));
  glGetBufferSubData(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(bytes.size()), bytes.data());
  return bytes;
}

TEST_F(BufferTest, NewStorageReadsAsZero) {
  make_buffer(GL_ARRAY_BUFFER, std::vector<uint8_t>(100, 0xff));
  glBufferData(GL_ARRAY_BUFFER, 100, nullptr, GL_STREAM_DRAW);
  EXPECT_THAT(contents(), Each(0));
  EXPECT_EQ(parameter(GL_BUFFER_USAGE), GL_STREAM_DRAW);
}

// Storage of this size is reused, and only what was written to it is zeroed again.
TEST_F(BufferTest, ReplacedStorageKeepsNothingThatWasWrittenInAnyWay) {
  constexpr GLsizeiptr size = 8192, last = size - 4;
  constexpr uint32_t ones = ~0u;
  make_buffer(GL_COPY_READ_BUFFER, &ones, 4);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, make_buffer(GL_ARRAY_BUFFER, nullptr, size));
  glClearColor(1, 1, 1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  const auto expect_forgotten = [&] {
    EXPECT_EQ(contents().back(), 0xff);
    for (int turn = 0; turn < 3; ++turn) {
      glBufferData(GL_ARRAY_BUFFER, size, nullptr, GL_STREAM_DRAW);
      EXPECT_EQ(contents(), std::vector<uint8_t>(size));
    }
  };
  glBufferSubData(GL_ARRAY_BUFFER, last, 4, &ones);
  expect_forgotten();
  std::memset(glMapBufferRange(GL_ARRAY_BUFFER, last, 4, GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT), 0xff, 4);
  glUnmapBuffer(GL_ARRAY_BUFFER);
  expect_forgotten();
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, last, 4);
  expect_forgotten();
  glClearBufferSubData(GL_ARRAY_BUFFER, GL_R32UI, last, 4, GL_RED_INTEGER, GL_UNSIGNED_INT, &ones);
  expect_forgotten();
  for (int turn = 0; turn < 2; ++turn) {  // The second time, nothing is pending.
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, reinterpret_cast<void*>(last));
    expect_forgotten();
  }
}

TEST_F(BufferTest, StorageThatIsTooLargeIsRefusedAndLosesNothing) {
  make_buffer<uint8_t>(GL_ARRAY_BUFFER, {1, 2});
  EXPECT_GL_ERROR(GL_OUT_OF_MEMORY, glBufferData(GL_ARRAY_BUFFER, GLsizeiptr{1} << 60, nullptr, GL_STATIC_DRAW));
  EXPECT_THAT(contents(), ElementsAre(1, 2));
}

TEST_F(BufferTest, WritesAndCopiesStayInRange) {
  make_buffer<uint8_t>(GL_ARRAY_BUFFER, {1, 2, 3, 4, 5, 6});
  const uint8_t bytes[] = {8, 9};
  glBufferSubData(GL_ARRAY_BUFFER, 1, 2, bytes);
  glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, 0, 4, 2);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glBufferSubData(GL_ARRAY_BUFFER, 5, 2, bytes));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glBufferSubData(GL_ARRAY_BUFFER, INT64_MAX, INT64_MAX, bytes));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, 0, 1, 2));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glCopyBufferSubData(GL_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, 2));
  EXPECT_THAT(contents(), ElementsAre(1, 8, 9, 4, 1, 8));
}

TEST_F(BufferTest, AMappingIsAlignedAndExclusive) {
  make_buffer<uint8_t>(GL_ARRAY_BUFFER, {1, 2, 3, 4});
  auto* mapped = static_cast<uint8_t*>(glMapBufferRange(GL_ARRAY_BUFFER, 1, 2, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT));
  ASSERT_NE(mapped, nullptr);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(mapped - 1) % get_integer(GL_MIN_MAP_BUFFER_ALIGNMENT), 0u);
  mapped[1] += mapped[0];
  EXPECT_EQ(parameter(GL_BUFFER_MAP_LENGTH), 2);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, contents());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glFlushMappedBufferRange(GL_ARRAY_BUFFER, 0, 1));
  EXPECT_TRUE(glUnmapBuffer(GL_ARRAY_BUFFER));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUnmapBuffer(GL_ARRAY_BUFFER));
  EXPECT_THAT(contents(), ElementsAre(1, 2, 5, 4));
}

TEST_F(BufferTest, ImmutableStorageAllowsOnlyWhatItsFlagsSay) {
  glBindBuffer(GL_ARRAY_BUFFER, generate(glGenBuffers));
  const uint8_t bytes[] = {1, 2};
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glBufferStorage(GL_ARRAY_BUFFER, 2, bytes, GL_MAP_COHERENT_BIT));
  glBufferStorage(GL_ARRAY_BUFFER, 2, bytes, GL_MAP_READ_BIT);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBufferData(GL_ARRAY_BUFFER, 2, bytes, GL_STATIC_DRAW));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBufferSubData(GL_ARRAY_BUFFER, 0, 2, bytes));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY));
  EXPECT_THAT(contents(), ElementsAre(1, 2));
}

// Draws a two-pixel column from the bound buffer, so that each of its successive contents leaves its own mark.
class BufferHazardTest : public GlTest {
 protected:
  using Column = std::array<float, 8>;
  static Column column(int index) {
    const float left = -1 + 0.25f * static_cast<float>(index);
    return {left, -1, left + 0.25f, -1, left, 1, left + 0.25f, 1};
  }

  BufferHazardTest() {
    use_fragment_shader("out vec4 colour; void main() { colour = vec4(1); }");
    glBindBuffer(GL_ARRAY_BUFFER, generate(glGenBuffers));
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
  }
  static void draw() { glDrawArrays(GL_TRIANGLE_STRIP, 0, 4); }
  static void write_mapped(int index, GLbitfield access) {
    std::memcpy(glMapBufferRange(GL_ARRAY_BUFFER, 0, sizeof(Column), GL_MAP_WRITE_BIT | access), column(index).data(),
                sizeof(Column));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, draw());
    glUnmapBuffer(GL_ARRAY_BUFFER);
  }
};

TEST_F(BufferHazardTest, EachDrawSeesTheContentsOfItsOwnTime) {
  for (const int index : {0, 1}) {
    glBufferData(GL_ARRAY_BUFFER, sizeof(Column), column(index).data(), GL_STREAM_DRAW);
    draw();
  }
  glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof(Column), column(2).data());
  draw();
  glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof(Column) - sizeof(float), column(3).data());
  draw();
  write_mapped(4, 0);
  draw();
  write_mapped(5, GL_MAP_INVALIDATE_RANGE_BIT);
  draw();
  write_mapped(6, GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_UNSYNCHRONIZED_BIT);
  draw();
  make_buffer(GL_COPY_READ_BUFFER, column(7).data(), sizeof(Column));
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, sizeof(Column));
  draw();
  EXPECT_THAT(read_pixels({0, 8, target_size, 1}), Each(white));
}

TEST_F(BufferHazardTest, OnePlaceOfALargeBufferIsRewrittenBetweenDraws) {
  constexpr GLint first = 100;
  const std::vector<float> filling(1 << 16);
  glBufferData(GL_ARRAY_BUFFER, filling.size() * sizeof(float), filling.data(), GL_DYNAMIC_DRAW);
  // The second frame begins with an idle buffer that is known to be rewritten.
  for (int frame = 0; frame < 2; ++frame) {
    glClear(GL_COLOR_BUFFER_BIT);
    for (int index = 0; index < 8; ++index) {
      glBufferSubData(GL_ARRAY_BUFFER, first * 2 * sizeof(float), sizeof(Column), column(index).data());
      glDrawArrays(GL_TRIANGLE_STRIP, first, 4);
    }
    EXPECT_THAT(read_pixels({0, 8, target_size, 1}), Each(white)) << frame;
  }
}

TEST_F(BufferHazardTest, MapsAndCopiesGoRoundARingBehindTheDrawsThatReadIt) {
  constexpr int slots = 3;
  std::vector<Column> columns;
  for (int index = 0; index < 8; ++index) columns.push_back(column(index));
  make_buffer(GL_COPY_READ_BUFFER, columns);
  glBufferData(GL_ARRAY_BUFFER, slots * sizeof(Column), nullptr, GL_STREAM_DRAW);
  for (const bool copies : {false, true}) {
    glClear(GL_COLOR_BUFFER_BIT);
    for (int index = 0; index < 8; ++index) {
      const GLintptr offset = index % slots * sizeof(Column);
      if (copies) {
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, index * sizeof(Column), offset, sizeof(Column));
      } else {
        *static_cast<Column*>(glMapBufferRange(GL_ARRAY_BUFFER, offset, sizeof(Column), GL_MAP_WRITE_BIT)) =
            columns[index];
        glUnmapBuffer(GL_ARRAY_BUFFER);
      }
      glDrawArrays(GL_TRIANGLE_STRIP, index % slots * 4, 4);
    }
    EXPECT_THAT(read_pixels({0, 8, target_size, 1}), Each(white)) << copies;
  }
}

TEST_F(BufferHazardTest, APersistentMappingFeedsDrawsBetweenFences) {
  constexpr GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  glBufferStorage(GL_ARRAY_BUFFER, sizeof(Column), nullptr, flags);
  auto* mapped = static_cast<Column*>(glMapBufferRange(GL_ARRAY_BUFFER, 0, sizeof(Column), flags));
  for (int index = 0; index < 8; ++index) {
    *mapped = column(index);
    draw();
    GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glClientWaitSync(sync, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(sync);
  }
  EXPECT_THAT(read_pixels({0, 8, target_size, 1}), Each(white));
}

}  // namespace
}  // namespace tessera::test
