// Transfers that have a quick way of their own, against a way round it.
#include <algorithm>
#include <random>
#include <utility>

#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using TransferShortcutTest = GlTest;

std::vector<GLuint> noise(size_t words) {
  std::vector<GLuint> values(words);
  std::ranges::generate(values, std::mt19937());
  return values;
}

// Long rows are copied in pieces, and the strips of a task may lie in several layers.
TEST_F(TransferShortcutTest, LargeCopiesMoveEveryTexel) {
  constexpr int width = 601, height = 5, layers = 50;
  const std::vector<GLuint> texels = noise(width * height * layers);
  const GLuint from = make_texture(GL_TEXTURE_2D_ARRAY);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, width, height, layers, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  const GLuint to = make_texture(GL_TEXTURE_2D_ARRAY);
  glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, width, height, layers);
  glCopyImageSubData(from, GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, to, GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, width, height, layers);
  EXPECT_EQ(get_texels<GLuint>(GL_TEXTURE_2D_ARRAY), texels);
}

}  // namespace
}  // namespace tessera::test
