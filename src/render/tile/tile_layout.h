#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/check.h"
#include "render/image.h"

// While a tile is drawn its texels lie in blocks of 4x4, each of four quads of 2x2, so that a vector of any width from
// a quad to a block is one load. Each sample has a plane of its own.
namespace tessera::render {

constexpr uint32_t block_pixels = block_size * block_size;
constexpr uint32_t blocks_across = tile_size / block_size;
constexpr uint32_t tile_blocks = blocks_across * blocks_across;
// In texels. Without the gap, a load from one plane would wait for a store to another that looks alike to the CPU.
constexpr uint32_t plane_pitch = (tile_blocks + 9) * block_pixels;

// A bit for each pixel of a block, in the order they are stored.
using PixelMask = uint16_t;
constexpr PixelMask whole_block = 0xffff;

constexpr uint32_t x_in_block(uint32_t pixel) { return (pixel & 1) | (pixel >> 1 & 2); }
constexpr uint32_t y_in_block(uint32_t pixel) { return (pixel >> 1 & 1) | (pixel >> 2 & 2); }
constexpr uint32_t x_of_block(uint32_t block) { return block % blocks_across * block_size; }
constexpr uint32_t y_of_block(uint32_t block) { return block / blocks_across * block_size; }

constexpr uint32_t texel_index(uint32_t x, uint32_t y) {
  const uint32_t block = y / block_size * blocks_across + x / block_size;
  return block * block_pixels + ((y & 2) << 2 | (x & 2) << 1 | (y & 1) << 1 | (x & 1));
}

// Calls `visit` with a value of a type that is `bytes` long.
template <class Visit>
void with_texel_type(uint32_t bytes, Visit visit) {
  switch (bytes) {
    case 1: return visit(uint8_t{});
    case 2: return visit(uint16_t{});
    case 4: return visit(uint32_t{});
    case 8: return visit(uint64_t{});
    case 16: return visit(PackedTexel{});
    default: unreachable();
  }
}

// A PixelMask for each sample. Those of samples that the framebuffer lacks are zero.
class Coverage {
 public:
  PixelMask of(uint32_t sample) const { return static_cast<PixelMask>(words_[sample / 4] >> sample % 4 * 16); }
  void add(uint32_t sample, uint32_t pixels) { words_[sample / 4] |= uint64_t{pixels} << sample % 4 * 16; }
  uint32_t of_pair(uint32_t pair) const { return static_cast<uint32_t>(words_[pair / 2] >> pair % 2 * 32); }
  // These move every pixel so many places. Those that leave their sample end up in its neighbour.
  Coverage shifted_up(uint32_t pixels) const { return {words_[0] << pixels, words_[1] << pixels}; }
  Coverage shifted_down(uint32_t pixels) const { return {words_[0] >> pixels, words_[1] >> pixels}; }
  uint32_t count() const { return std::popcount(words_[0]) + std::popcount(words_[1]); }

  static Coverage in_first_sample(PixelMask pixels) { return {pixels, 0}; }
  static Coverage in_every_sample(PixelMask pixels) {
    const uint64_t word = pixels * 0x0001'0001'0001'0001ULL;
    return {word, word};
  }

  static Coverage in_samples(PixelMask pixels, uint32_t samples) {
    Coverage coverage{};
    for (uint32_t sample = 0; sample < samples; ++sample) coverage.add(sample, pixels);
    return coverage;
  }

  PixelMask in_any_sample() const {
    const uint64_t four = words_[0] | words_[1];
    const uint64_t two = four | four >> 32;
    return static_cast<PixelMask>(two | two >> 16);
  }
  PixelMask in_all_samples(uint32_t samples) const {
    const uint64_t four = samples > 4 ? words_[0] & words_[1] : words_[0];
    const uint64_t two = samples > 2 ? four & four >> 32 : four;
    return static_cast<PixelMask>(samples > 1 ? two & two >> 16 : two);
  }
  // A bit for each sample that is covered.
  uint32_t samples_of(uint32_t pixel) const {
    const auto four = [&](uint64_t word) {
      return (word >> pixel & 0x0001'0001'0001'0001) * 0x1000'2000'4000'8000 >> 60;
    };
    return static_cast<uint32_t>(four(words_[0]) | four(words_[1]) << 4);
  }
  bool is_empty() const { return (words_[0] | words_[1]) == 0; }

  // Calls visit(sample, pixel) for each that is covered.
  template <class Visit>
  void for_each(Visit visit) const {
    for_each_bit(words_[0], [&](unsigned bit) { visit(bit / 16, bit % 16); });
    for_each_bit(words_[1], [&](unsigned bit) { visit(4 + bit / 16, bit % 16); });
  }

  Coverage() = default;
  Coverage operator&(const Coverage& other) const { return {words_[0] & other.words_[0], words_[1] & other.words_[1]}; }
  Coverage operator|(const Coverage& other) const { return {words_[0] | other.words_[0], words_[1] | other.words_[1]}; }
  Coverage without(const Coverage& other) const { return {words_[0] & ~other.words_[0], words_[1] & ~other.words_[1]}; }

 private:
  Coverage(uint64_t low, uint64_t high) : words_{low, high} {}

  std::array<uint64_t, 2> words_;
};

}  // namespace tessera::render
