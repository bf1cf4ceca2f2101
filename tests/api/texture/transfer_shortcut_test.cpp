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

// A linear blit runs the kernel that other mipmaps come from.
void expect_mipmaps_like_blits(GLenum format, int width, int height) {
  const GLuint blitted = make_texture(GL_TEXTURE_2D);
  const GLuint texture = make_texture(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise(width * height).data());
  glGenerateMipmap(GL_TEXTURE_2D);
  for (int level = 1; width * height > 1; ++level) {
    const int from_width = std::exchange(width, std::max(width / 2, 1));
    const int from_height = std::exchange(height, std::max(height / 2, 1));
    glBindTexture(GL_TEXTURE_2D, blitted);
    glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, level - 1);
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, blitted, 0);
    glBlitFramebuffer(0, 0, from_width, from_height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    const std::vector<Rgba8> expected = get_texels(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, texture);
    ASSERT_EQ(get_texels(GL_TEXTURE_2D, level), expected) << "level " << level << " of format " << format;
  }
}

TEST_F(TransferShortcutTest, HalvedBytesAreThoseOfTheLinearFilter) {
  bind_new_framebuffer(GL_READ_FRAMEBUFFER);
  bind_new_framebuffer(GL_DRAW_FRAMEBUFFER);
  for (const GLenum format : {GL_R8, GL_RG8, GL_RGB8, GL_RGBA8}) {
    expect_mipmaps_like_blits(format, 296, 64);
    expect_mipmaps_like_blits(format, 4, 32);
  }
}

// Swapped bytes take a pass for each aspect.
void expect_one_pass_like_two(GLenum type, int words_per_pixel, const Rect& area) {
  const auto read = [&](bool swaps) {
    std::vector<GLuint> words(area.width * area.height * words_per_pixel + 1, 0x77777777);
    glPixelStorei(GL_PACK_SWAP_BYTES, swaps);
    glReadPixels(area.x, area.y, area.width, area.height, GL_DEPTH_STENCIL, type, words.data());
    for (GLuint& word : words) word = swaps ? __builtin_bswap32(word) : word;
    return words;
  };
  const std::vector<GLuint> in_one_pass = read(false);
  EXPECT_EQ(in_one_pass, read(true)) << area.width << "x" << area.height;
}

TEST_F(TransferShortcutTest, DepthAndStencilAreInterleavedAsIfReadApart) {
  constexpr int side = 70;
  bind_new_framebuffer();
  for (const bool is_float : {false, true}) {
    const GLuint texture = make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, is_float ? GL_DEPTH32F_STENCIL8 : GL_DEPTH24_STENCIL8, side, side, 0,
                 GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, noise(side * side).data());
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, texture, 0);
    const GLenum type = is_float ? GL_FLOAT_32_UNSIGNED_INT_24_8_REV : GL_UNSIGNED_INT_24_8;
    for (const Rect& area : {Rect{3, 5, 1, 1}, Rect{1, 2, 19, 3}, Rect{-2, 60, 80, 20}})
      expect_one_pass_like_two(type, 1 + is_float, area);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.25f, 9);
    expect_one_pass_like_two(type, 1 + is_float, {60, 0, 8, 2});
  }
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
