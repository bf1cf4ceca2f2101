// Formats and types of pixels in the application's memory, the pixel-store modes, and pixel buffers.
#include <algorithm>
#include <climits>
#include <cstring>

#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;

using Bytes = std::vector<GLubyte>;

template <class T>
Bytes bytes_of(std::initializer_list<T> values) {
  const auto* start = reinterpret_cast<const GLubyte*>(values.begin());
  return {start, start + values.size() * sizeof(T)};
}

struct Encoded {
  GLenum format;
  GLenum type;
  Bytes bytes;
  Vec4 colour;
  int element_size = 0;  // Zero if one element holds the whole pixel.
};

const Encoded encoded_pixels[] = {
    {GL_RED, GL_UNSIGNED_BYTE, {51}, {0.2f, 0, 0, 1}},
    {GL_GREEN, GL_UNSIGNED_BYTE, {51}, {0, 0.2f, 0, 1}},
    {GL_BLUE, GL_UNSIGNED_BYTE, {51}, {0, 0, 0.2f, 1}},
    {GL_RG, GL_UNSIGNED_BYTE, {51, 102}, {0.2f, 0.4f, 0, 1}, 1},
    {GL_RGB, GL_UNSIGNED_BYTE, {51, 102, 153}, {0.2f, 0.4f, 0.6f, 1}, 1},
    {GL_BGR, GL_UNSIGNED_BYTE, {51, 102, 153}, {0.6f, 0.4f, 0.2f, 1}, 1},
    {GL_BGRA, GL_UNSIGNED_BYTE, {51, 102, 153, 204}, {0.6f, 0.4f, 0.2f, 0.8f}, 1},
    {GL_RGB, GL_BYTE, bytes_of<GLbyte>({127, -127, 1}), {1, -1, 1 / 127.0f, 1}, 1},
    {GL_RGB, GL_UNSIGNED_SHORT, bytes_of<GLushort>({65535, 1, 256}), {1, 1 / 65535.0f, 256 / 65535.0f, 1}, 2},
    {GL_RG, GL_SHORT, bytes_of<GLshort>({32767, -1}), {1, -1 / 32767.0f, 0, 1}, 2},
    {GL_RG, GL_UNSIGNED_INT, bytes_of<GLuint>({UINT_MAX, 0}), {1, 0, 0, 1}, 4},
    {GL_RG, GL_INT, bytes_of<GLint>({INT_MAX, -INT_MAX}), {1, -1, 0, 1}, 4},
    {GL_BGR, GL_HALF_FLOAT, bytes_of<GLushort>({0x3800, 0xc000, 0x4200}), {3, -2, 0.5f, 1}, 2},
    {GL_BGRA, GL_FLOAT, bytes_of<float>({0.1f, -2, 3e9f, 4}), {3e9f, -2, 0.1f, 4}, 4},
    {GL_RGB, GL_UNSIGNED_BYTE_3_3_2, {0b001'010'11}, {1 / 7.0f, 2 / 7.0f, 1, 1}},
    {GL_RGB, GL_UNSIGNED_BYTE_2_3_3_REV, {0b11'010'001}, {1 / 7.0f, 2 / 7.0f, 1, 1}},
    {GL_RGB, GL_UNSIGNED_SHORT_5_6_5, bytes_of<GLushort>({1 << 11 | 2 << 5 | 31}), {1 / 31.0f, 2 / 63.0f, 1, 1}},
    {GL_RGB, GL_UNSIGNED_SHORT_5_6_5_REV, bytes_of<GLushort>({1 | 2 << 5 | 31 << 11}), {1 / 31.0f, 2 / 63.0f, 1, 1}},
    {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, bytes_of<GLushort>({0x369c}), {0.2f, 0.4f, 0.6f, 0.8f}},
    {GL_BGRA, GL_UNSIGNED_SHORT_4_4_4_4_REV, bytes_of<GLushort>({0xc369}), {0.2f, 0.4f, 0.6f, 0.8f}},
    {GL_RGBA,
     GL_UNSIGNED_SHORT_5_5_5_1,
     bytes_of<GLushort>({1 << 11 | 2 << 6 | 31 << 1}),
     {1 / 31.0f, 2 / 31.0f, 1, 0}},
    {GL_BGRA, GL_UNSIGNED_SHORT_1_5_5_5_REV, bytes_of<GLushort>({0x8000 | 1 << 10 | 31}), {1 / 31.0f, 0, 1, 1}},
    {GL_BGRA, GL_UNSIGNED_INT_8_8_8_8, bytes_of<GLuint>({0x996633cc}), {0.2f, 0.4f, 0.6f, 0.8f}},
    {GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV, bytes_of<GLuint>({0xcc996633}), {0.2f, 0.4f, 0.6f, 0.8f}},
    {GL_RGBA, GL_UNSIGNED_INT_10_10_10_2, bytes_of<GLuint>({1 << 22 | 1023 << 2 | 1}), {1 / 1023.0f, 0, 1, 1 / 3.0f}},
    {GL_RGBA,
     GL_UNSIGNED_INT_2_10_10_10_REV,
     bytes_of<GLuint>({1 | 1023 << 20 | 1 << 30}),
     {1 / 1023.0f, 0, 1, 1 / 3.0f}},
    {GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV, bytes_of<GLuint>({0x3c0 | 0x400 << 11 | 0x1c0 << 22}), {1, 2, 0.5f, 1}},
    {GL_RGB,
     GL_UNSIGNED_INT_5_9_9_9_REV,
     bytes_of<GLuint>({256 | 128 << 9 | 64 << 18 | 16u << 27}),
     {1, 0.5f, 0.25f, 1}},
};

class PixelTransferTest : public GlTest {
 protected:
  PixelTransferTest() { make_texture(GL_TEXTURE_2D); }

  static void expect_round_trip(const Encoded& pixel, const Bytes& bytes) {
    SCOPED_TRACE(testing::Message() << std::hex << "format " << pixel.format << ", type " << pixel.type);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 1, 1, 0, pixel.format, pixel.type, bytes.data());
    // One byte more than the pixel, to show that nothing is written past it.
    Bytes returned(bytes.size() + 1, 0xee);
    glGetTexImage(GL_TEXTURE_2D, 0, pixel.format, pixel.type, returned.data());
    EXPECT_EQ(returned.back(), 0xee);
    returned.pop_back();
    EXPECT_EQ(returned, bytes);

    const GLint swaps = get_integer(GL_PACK_SWAP_BYTES);
    glPixelStorei(GL_PACK_SWAP_BYTES, GL_FALSE);
    EXPECT_THAT(get_texels<Vec4>(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT)[0], IsNear(pixel.colour, 1e-6f));
    glPixelStorei(GL_PACK_SWAP_BYTES, swaps);
  }
};

TEST_F(PixelTransferTest, EachTypeHasItsBitsWhereTheSpecificationPutsThem) {
  for (const Encoded& pixel : encoded_pixels) expect_round_trip(pixel, pixel.bytes);
}

TEST_F(PixelTransferTest, SwappingReversesEachElement) {
  glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_TRUE);
  glPixelStorei(GL_PACK_SWAP_BYTES, GL_TRUE);
  for (const Encoded& pixel : encoded_pixels) {
    Bytes swapped = pixel.bytes;
    const size_t size = pixel.element_size != 0 ? pixel.element_size : swapped.size();
    for (auto element = swapped.begin(); element != swapped.end(); element += size)
      std::reverse(element, element + size);
    expect_round_trip(pixel, swapped);
  }
}

TEST_F(PixelTransferTest, IntegersAreClampedToTheirDestination) {
  const GLint values[] = {-5, 300, 70000, 7};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16UI, 1, 1, 0, GL_BGRA_INTEGER, GL_INT, values);
  EXPECT_THAT((get_texels<std::array<GLint, 4>>(GL_TEXTURE_2D, 0, GL_RGBA_INTEGER, GL_INT)[0]),
              ElementsAre(65535, 300, 0, 7));
  EXPECT_THAT((get_texels<std::array<GLbyte, 4>>(GL_TEXTURE_2D, 0, GL_RGBA_INTEGER, GL_BYTE)[0]),
              ElementsAre(127, 127, 0, 7));
}

struct StoreModes {
  int alignment = 4;
  int row_length = 0;
  int image_height = 0;
  int skip_pixels = 0;
  int skip_rows = 0;
  int skip_images = 0;

  void apply(bool packs) const {
    glPixelStorei(packs ? GL_PACK_ALIGNMENT : GL_UNPACK_ALIGNMENT, alignment);
    glPixelStorei(packs ? GL_PACK_ROW_LENGTH : GL_UNPACK_ROW_LENGTH, row_length);
    glPixelStorei(packs ? GL_PACK_IMAGE_HEIGHT : GL_UNPACK_IMAGE_HEIGHT, image_height);
    glPixelStorei(packs ? GL_PACK_SKIP_PIXELS : GL_UNPACK_SKIP_PIXELS, skip_pixels);
    glPixelStorei(packs ? GL_PACK_SKIP_ROWS : GL_UNPACK_SKIP_ROWS, skip_rows);
    glPixelStorei(packs ? GL_PACK_SKIP_IMAGES : GL_UNPACK_SKIP_IMAGES, skip_images);
  }

  // The texels as GL_RGB bytes, with filler everywhere else.
  Bytes lay_out(const std::vector<Rgba8>& texels, int width, int height) const {
    const int row_bytes = (3 * (row_length ? row_length : width) + alignment - 1) / alignment * alignment;
    const int image_bytes = row_bytes * (image_height ? image_height : height);
    Bytes memory(memory_size, filler);
    for (int index = 0; index < int(texels.size()); ++index) {
      const int x = index % width + skip_pixels;
      const int y = index / width % height + skip_rows;
      const int z = index / width / height + skip_images;
      std::memcpy(&memory.at(z * image_bytes + y * row_bytes + 3 * x), &texels[index], 3);
    }
    return memory;
  }

  static constexpr size_t memory_size = 2048;
  static constexpr GLubyte filler = 0xee;
};

constexpr StoreModes store_modes[] = {
    {.alignment = 1},   {.alignment = 2},  {},
    {.alignment = 8},   {.row_length = 9}, {.image_height = 5},
    {.skip_images = 2}, {.skip_rows = 1},  {.row_length = 8, .skip_pixels = 3},
    {2, 7, 6, 1, 2, 3},
};

std::vector<Rgba8> opaque_texels(size_t count) {
  std::vector<Rgba8> texels = numbered_texels(count);
  for (Rgba8& texel : texels) texel.a = 255;
  return texels;
}

TEST_F(PixelTransferTest, StoreModesPlaceVolumesInMemoryAndInBuffers) {
  const std::vector<Rgba8> texels = opaque_texels(5 * 3 * 2);
  for (const StoreModes& modes : store_modes) {
    SCOPED_TRACE(&modes - store_modes);
    const Bytes memory = modes.lay_out(texels, 5, 3);
    modes.apply(false);
    make_texture(GL_TEXTURE_3D);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGB8, 5, 3, 2, 0, GL_RGB, GL_UNSIGNED_BYTE, memory.data());
    StoreModes{}.apply(true);
    EXPECT_EQ(get_texels(GL_TEXTURE_3D), texels);

    modes.apply(true);
    Bytes returned(StoreModes::memory_size, StoreModes::filler);
    make_buffer(GL_PIXEL_PACK_BUFFER, returned);
    glGetTexImage(GL_TEXTURE_3D, 0, GL_RGB, GL_UNSIGNED_BYTE, nullptr);
    glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, returned.size(), returned.data());
    EXPECT_EQ(returned, memory);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  }
}

TEST_F(PixelTransferTest, FlatImagesIgnoreTheModesAboutImages) {
  const std::vector<Rgba8> texels = opaque_texels(5 * 3);
  for (const StoreModes& modes : store_modes) {
    SCOPED_TRACE(&modes - store_modes);
    StoreModes flat = modes;
    flat.skip_images = 0;
    const Bytes memory = flat.lay_out(texels, 5, 3);
    modes.apply(false);
    modes.apply(true);
    const GLuint texture = make_texture(GL_TEXTURE_2D);
    make_buffer(GL_PIXEL_UNPACK_BUFFER, memory);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 5, 3, 0, GL_RGB, GL_UNSIGNED_BYTE, nullptr);

    bind_new_framebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    Bytes returned(StoreModes::memory_size, StoreModes::filler);
    glReadPixels(0, 0, 5, 3, GL_RGB, GL_UNSIGNED_BYTE, returned.data());
    EXPECT_EQ(returned, memory);
  }
}

TEST_F(PixelTransferTest, NullPixelsStayNullWhateverIsSkipped) {
  glPixelStorei(GL_UNPACK_SKIP_ROWS, 3);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_THAT(get_texels(GL_TEXTURE_2D), Each(transparent));
}

TEST_F(PixelTransferTest, StoreModesAreCheckedAndRounded) {
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glPixelStorei(GL_PACK_ALIGNMENT, 3));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glPixelStorei(GL_UNPACK_ROW_LENGTH, -1));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glPixelStorei(GL_TEXTURE_2D, 1));
  glPixelStoref(GL_UNPACK_SKIP_ROWS, 2.6f);
  glPixelStoref(GL_UNPACK_LSB_FIRST, 0.1f);
  EXPECT_EQ(get_integer(GL_UNPACK_SKIP_ROWS), 3);
  EXPECT_EQ(get_integer(GL_UNPACK_LSB_FIRST), GL_TRUE);
  EXPECT_EQ(get_integer(GL_PACK_ALIGNMENT), 4);
}

TEST_F(PixelTransferTest, APixelBufferMustHoldEveryPixel) {
  const auto upload = [](uintptr_t offset, GLenum type) {
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R8, 3, 2, 2, 0, GL_RED, type, reinterpret_cast<void*>(offset));
  };
  make_buffer(GL_PIXEL_UNPACK_BUFFER, Bytes(64));
  // The last row needs no padding.
  EXPECT_GL_ERROR(GL_NO_ERROR, upload(49, GL_UNSIGNED_BYTE));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, upload(50, GL_UNSIGNED_BYTE));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, upload(UINTPTR_MAX - 4, GL_UNSIGNED_BYTE));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, upload(1, GL_UNSIGNED_SHORT));

  glMapBuffer(GL_PIXEL_UNPACK_BUFFER, GL_READ_ONLY);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, upload(0, GL_UNSIGNED_BYTE));
  glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);

  // These multiply to a multiple of 2^64.
  StoreModes{.row_length = 1 << 30, .image_height = 1 << 30, .skip_images = 1 << 30}.apply(false);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, upload(0, GL_UNSIGNED_BYTE));
}

TEST_F(PixelTransferTest, ReadingLeavesPixelsOutsideTheFramebufferAlone) {
  clear_to(green);
  std::vector<Rgba8> pixels(4, red);
  glReadPixels(-1, target_size - 1, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  EXPECT_THAT(pixels, ElementsAre(red, green, red, red));
  glReadPixels(INT_MAX, INT_MIN, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  EXPECT_THAT(pixels, ElementsAre(red, green, red, red));
}

TEST_F(PixelTransferTest, ReadingIntoABufferSeesOnlyEarlierCommands) {
  make_buffer(GL_PIXEL_PACK_BUFFER, Bytes(8));
  clear_to(green);
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  clear_to(blue);
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, reinterpret_cast<void*>(4));
  clear_to(red);
  const auto* pixels = static_cast<const Rgba8*>(glMapBuffer(GL_PIXEL_PACK_BUFFER, GL_READ_ONLY));
  EXPECT_THAT(std::vector(pixels, pixels + 2), ElementsAre(green, blue));
}

TEST_F(PixelTransferTest, FloatBuffersAreClampedOnlyOnRequest) {
  make_target(GL_RGBA16F, 2, 2);
  glClearColor(2, -1, 0.5f, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  EXPECT_EQ(get_integer(GL_CLAMP_READ_COLOR), GL_FIXED_ONLY);
  EXPECT_EQ(read_float_pixel(0, 0), (Vec4{2, -1, 0.5f, 1}));
  glClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
  EXPECT_EQ(read_float_pixel(0, 0), (Vec4{1, 0, 0.5f, 1}));
}

TEST_F(PixelTransferTest, ReadingNeedsAMatchingBuffer) {
  Vec4 pixel;
  const auto read = [&](GLenum format, GLenum type) { glReadPixels(0, 0, 1, 1, format, type, &pixel); };
  make_target(GL_RGBA8, 2, 2);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, read(GL_DEPTH_COMPONENT, GL_FLOAT));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, read(GL_RGBA_INTEGER, GL_INT));
  glReadBuffer(GL_NONE);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, read(GL_RGBA, GL_FLOAT));
  make_target(GL_RGBA8, 2, 2, 4);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, read(GL_RGBA, GL_FLOAT));
  bind_new_framebuffer();
  EXPECT_GL_ERROR(GL_INVALID_FRAMEBUFFER_OPERATION, read(GL_RGBA, GL_FLOAT));
}

TEST_F(PixelTransferTest, ThreeChannelRowsArePaddedAndSqueezed) {
  constexpr int width = 601, height = 250;  // Enough to be cut into pieces and tasks.
  std::vector<uint8_t> bytes(size_t{width} * height * 3);
  for (size_t index = 0; index < bytes.size(); ++index) bytes[index] = static_cast<uint8_t>(index % 251);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  make_texture(GL_TEXTURE_2D);
  for (const GLint internal_format : {GL_RGB8, GL_RGBA8, GL_RGB16, GL_RGBA32F}) {
    for (const GLenum format : {GL_RGB, GL_BGR}) {
      glTexImage2D(GL_TEXTURE_2D, 0, internal_format, width, height, 0, format, GL_UNSIGNED_BYTE, bytes.data());
      std::vector<uint8_t> returned(bytes.size() + 1, 77);
      glGetTexImage(GL_TEXTURE_2D, 0, format, GL_UNSIGNED_BYTE, returned.data());
      EXPECT_EQ(returned.back(), 77);
      returned.pop_back();
      EXPECT_TRUE(returned == bytes);
      EXPECT_EQ(get_texels(GL_TEXTURE_2D).back().a, 255);
    }
  }
}

}  // namespace
}  // namespace tessera::test
