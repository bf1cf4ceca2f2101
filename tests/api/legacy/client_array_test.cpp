#include <algorithm>

#include "api/legacy/column_test.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;

class ClientArrayTest : public ColumnTest {
 protected:
  struct Vertex {
    Rgba8 colour;
    float x, y;
  };

  ClientArrayTest() {
    for (const Rgba8& colour : {red, green, blue, white}) {
      const auto left = static_cast<float>(vertices.size());
      vertices.insert(vertices.end(),
                      {{colour, left, 0}, {colour, left + 4, 0}, {colour, left + 4, 16}, {colour, left, 16}});
    }
    glInterleavedArrays(GL_C4UB_V2F, 0, vertices.data());
  }

  std::vector<Vertex> vertices;
};

TEST_F(ClientArrayTest, ADrawCopiesItsVerticesBeforeItReturns) {
  glDrawArrays(GL_QUADS, 4, 4);
  const GLubyte indices[] = {8, 9, 10, 11};
  glDrawElementsBaseVertex(GL_QUADS, 4, GL_UNSIGNED_BYTE, indices, 4);
  glBegin(GL_QUADS);
  for (int element = 0; element < 4; ++element) glArrayElement(element);
  glEnd();
  std::ranges::fill(vertices, Vertex{});
  EXPECT_THAT(columns(), ElementsAre(red, green, transparent, white));
}

TEST_F(ClientArrayTest, BuffersAndClientMemoryMix) {
  make_buffer(GL_ARRAY_BUFFER, std::vector<Rgba8>(16, green));
  glColorPointer(4, GL_UNSIGNED_BYTE, 0, nullptr);
  make_buffer<GLuint>(GL_ELEMENT_ARRAY_BUFFER, {8, 9, 10, 11, ~0u, 12, 13, 14, 15});
  glEnable(GL_PRIMITIVE_RESTART);
  glPrimitiveRestartIndex(~0u);
  glDrawElements(GL_POLYGON, 9, GL_UNSIGNED_INT, nullptr);
  EXPECT_THAT(columns(), ElementsAre(transparent, transparent, green, green));
}

TEST_F(ClientArrayTest, ArraysAndImmediateModeTakeTurns) {
  glDrawArrays(GL_QUADS, 0, 4);
  set_colour(white);
  draw_column(1);
  glDrawArrays(GL_QUADS, 8, 4);
  glDisableClientState(GL_COLOR_ARRAY);
  set_colour(green);
  glDrawArrays(GL_QUADS, 12, 4);
  EXPECT_THAT(columns(), ElementsAre(red, white, blue, green));
}

TEST_F(ClientArrayTest, AListTakesTheElementsWhenItIsCompiled) {
  glNewList(1, GL_COMPILE);
  glDrawArrays(GL_QUADS, 4, 8);
  glEndList();
  std::ranges::fill(vertices, Vertex{});
  glCallList(1);
  EXPECT_THAT(columns(), ElementsAre(transparent, green, blue, transparent));
}

TEST_F(ClientArrayTest, TheClientStackRestoresArrays) {
  glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
  glVertexPointer(3, GL_SHORT, 0, nullptr);
  glDisableClientState(GL_COLOR_ARRAY);
  glPopClientAttrib();
  void* pointer = nullptr;
  glGetPointerv(GL_VERTEX_ARRAY_POINTER, &pointer);
  EXPECT_EQ(pointer, &vertices[0].x);
  glDrawArrays(GL_QUADS, 0, 16);
  EXPECT_THAT(columns(), ElementsAre(red, green, blue, white));
}

using NullArrayTest = LegacyTest;

TEST_F(NullArrayTest, IsNotReadInAnyInterleavedFormat) {
  for (GLenum format = GL_V2F; format <= GL_T4F_C4F_N3F_V4F; ++format) {
    glInterleavedArrays(format, 0, nullptr);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBegin(GL_TRIANGLES);
    for (int element = 0; element < 3; ++element) glArrayElement(element);
    glEnd();
    EXPECT_EQ(read_pixel(8, 8), transparent) << format;
  }
}

}  // namespace
}  // namespace tessera::test
