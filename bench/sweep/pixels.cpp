#include "bench/sweep/pixels.h"

#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>

namespace tessera::sweep {
namespace {

uint32_t noise(uint32_t seed) {
  seed = (seed ^ seed >> 15) * 0x2c1b3c6d;
  return (seed ^ seed >> 13) * 0x297a2d39 >> 24;
}

// From 0 to 255. It repeats every 256 pixels, so it is worked out only once.
const uint8_t* pattern(int x, int y) {
  static const Bytes values = [] {
    Bytes bytes(4 << 16);
    for (uint32_t i = 0; i < bytes.size(); ++i) {
      const uint32_t channel = i % 4, column = i / 4 % 256, row = i / 1024;
      const int slope =
          std::abs(static_cast<int>((column * (channel + 1) + row * (4 - channel) + 60 * channel) % 256) - 128);
      bytes[i] = static_cast<uint8_t>(slope * 15 / 8 + noise(i) / 16);
    }
    return bytes;
  }();
  return &values[(y % 256 * 256 + x % 256) * 4];
}

int component_count(GLenum format) {
  switch (format) {
    case GL_RGBA:
    case GL_BGRA:
    case GL_RGBA_INTEGER: return 4;
    case GL_RGB:
    case GL_BGR:
    case GL_RGB_INTEGER: return 3;
    case GL_RG:
    case GL_RG_INTEGER:
    case GL_LUMINANCE_ALPHA:
    case GL_LUMINANCE_ALPHA_INTEGER_EXT: return 2;
    default: return 1;
  }
}

uint64_t float_bits(uint64_t value) { return std::bit_cast<uint32_t>(static_cast<float>(value) / 255); }
uint64_t half_bits(uint64_t value) { return value == 0 ? 0 : (float_bits(value) >> 13) - (112 << 10); }

// How a type holds the values of a pixel, each from 0 to 255. One that is not packed sees each of them as `r`.
struct Encoder {
  GLenum type;
  int bytes;
  bool is_packed;
  uint64_t (*encode)(uint64_t r, uint64_t g, uint64_t b, uint64_t a);
};

#define ENCODE(bits)                                                                                                  \
  [](uint64_t r, [[maybe_unused]] uint64_t g, [[maybe_unused]] uint64_t b, [[maybe_unused]] uint64_t a) -> uint64_t { \
    return bits;                                                                                                      \
  }
constexpr Encoder encoders[] = {
    {GL_UNSIGNED_BYTE, 1, false, ENCODE(r)},
    {GL_BYTE, 1, false, ENCODE(r / 2)},
    {GL_UNSIGNED_SHORT, 2, false, ENCODE(r * 0x101)},
    {GL_SHORT, 2, false, ENCODE(r * 0x101 / 2)},
    {GL_UNSIGNED_INT, 4, false, ENCODE(r * 0x1010101)},
    {GL_INT, 4, false, ENCODE(r * 0x1010101 / 2)},
    {GL_FIXED, 4, false, ENCODE(r * 0x101)},
    {GL_HALF_FLOAT, 2, false, ENCODE(half_bits(r))},
    {GL_FLOAT, 4, false, ENCODE(float_bits(r))},
    {GL_DOUBLE, 8, false, ENCODE(std::bit_cast<uint64_t>(static_cast<double>(r) / 255))},
    {GL_UNSIGNED_SHORT_5_6_5, 2, true, ENCODE(r / 8 << 11 | g / 4 << 5 | b / 8)},
    {GL_UNSIGNED_SHORT_4_4_4_4, 2, true, ENCODE(r / 16 << 12 | g / 16 << 8 | b / 16 << 4 | a / 16)},
    {GL_UNSIGNED_SHORT_5_5_5_1, 2, true, ENCODE(r / 8 << 11 | g / 8 << 6 | b / 8 << 1 | a / 128)},
    {GL_UNSIGNED_INT_8_8_8_8, 4, true, ENCODE(r << 24 | g << 16 | b << 8 | a)},
    {GL_UNSIGNED_INT_8_8_8_8_REV, 4, true, ENCODE(r | g << 8 | b << 16 | a << 24)},
    {GL_UNSIGNED_INT_2_10_10_10_REV, 4, true, ENCODE(r << 2 | g << 12 | b << 22 | a / 64 << 30)},
    {GL_INT_2_10_10_10_REV, 4, true, ENCODE(r << 1 | g << 11 | b << 21 | a / 128 << 30)},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, 4, true,
     ENCODE(half_bits(r) >> 4 | half_bits(g) >> 4 << 11 | half_bits(b) >> 5 << 22)},
    {GL_UNSIGNED_INT_5_9_9_9_REV, 4, true, ENCODE(r << 1 | g << 10 | b << 19 | 15 << 27)},
    {GL_UNSIGNED_INT_24_8, 4, true, ENCODE(r * 0x1010100 | g)},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 8, true, ENCODE(float_bits(r) | g << 32)},
};

}  // namespace

Bytes make_pixels(PixelKind kind, Size size) {
  const Encoder* encoder = encoders;
  while (encoder->type != kind.type) require(++encoder != std::end(encoders), "the sweep cannot make this type");
  const int elements = encoder->is_packed ? 1 : component_count(kind.format);
  const size_t pixel_bytes = size_t{1} * elements * encoder->bytes, row_bytes = pixel_bytes * size.width;
  Bytes bytes(row_bytes * size.height);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      uint8_t* pixel = &bytes[y * row_bytes + x * pixel_bytes];
      if (x >= 256 || y >= 256) {
        const int run = std::min(256, size.width - x);
        std::memcpy(pixel, &bytes[y % 256 * row_bytes], run * pixel_bytes);
        x += run - 1;
        continue;
      }
      const uint8_t* values = pattern(x, y);
      for (int i = 0; i < elements; ++i) {
        const uint64_t bits = encoder->encode(values[i], values[1], values[2], values[3]);
        std::memcpy(pixel + i * encoder->bytes, &bits, encoder->bytes);
      }
    }
  }
  return bytes;
}

Bytes make_blocks(const TextureFormat& format, Size size) {
  const size_t columns = (size.width + format.block_width - 1) / format.block_width;
  Bytes bytes(columns * ((size.height + format.block_height - 1) / format.block_height) * format.block_bytes);
  for (uint32_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<uint8_t>(noise(i));
  // Most random ASTC blocks are errors. These have 4x4 weights of two bits, and one pair of RGBA endpoints.
  for (size_t i = 0; !format.is_encodable && i < bytes.size(); i += 16) {
    bytes[i] = 0x42;
    bytes[i + 1] = 0x80;
    bytes[i + 2] |= 1;
  }
  return bytes;
}

}  // namespace tessera::sweep
