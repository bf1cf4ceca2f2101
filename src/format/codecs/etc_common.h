#pragma once

#include <cstdint>

#include "format/codecs/block.h"

// The layout of ETC2 and EAC blocks (OpenGL ES 3.0, appendix C.1). Their words are big-endian, and their texels go
// column by column.
namespace tessera::codecs {

constexpr uint32_t place_of(uint32_t texel) { return texel % block_side * block_side + texel / block_side; }

// ---- EAC: one channel, as a base plus multiples of a row of modifiers ----

// Those of indices 4 to 7 are the complements of these.
inline constexpr int8_t channel_modifiers[16][4] = {
    {-3, -6, -9, -15}, {-3, -7, -10, -13}, {-2, -5, -8, -13}, {-2, -4, -6, -13}, {-3, -6, -8, -12}, {-3, -7, -9, -11},
    {-4, -7, -8, -11}, {-3, -5, -8, -11},  {-2, -6, -8, -10}, {-2, -5, -8, -10}, {-2, -4, -8, -10}, {-2, -5, -7, -10},
    {-3, -4, -7, -10}, {-1, -2, -3, -10},  {-4, -6, -8, -9},  {-3, -5, -7, -9}};

constexpr int32_t channel_modifier(uint32_t row, uint32_t index) {
  return index < 4 ? channel_modifiers[row][index] : ~channel_modifiers[row][index - 4];
}
constexpr uint32_t channel_index_shift(uint32_t texel) { return 45 - 3 * place_of(texel); }

// The values that a kind of channel takes.
struct Range {
  int32_t lowest;
  int32_t highest;
  int32_t unit;   // Of the base and the multiplier.
  int32_t start;  // What a base of zero stands for.
};
inline constexpr int32_t wide_unit = 8;
inline constexpr Range alpha_range{0, 255, 1, 0};
inline constexpr Range unsigned_range{0, 2047, wide_unit, 4};
inline constexpr Range signed_range{-1023, 1023, wide_unit, 0};

// ---- Colour ----

inline constexpr int32_t intensity_modifiers[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                                      {18, 60}, {24, 80}, {33, 106}, {47, 183}};
inline constexpr int32_t paint_distances[8] = {3, 6, 11, 16, 23, 32, 41, 64};
inline constexpr uint32_t transparent_index = 2;
inline constexpr uint32_t flip_bit = 32;
inline constexpr uint32_t differential_bit = 33;  // In a format with cutouts, it says instead that the block has none.

constexpr uint32_t channel_shift(uint32_t channel) { return 56 - 8 * channel; }
constexpr uint32_t table_shift(uint32_t half) { return 37 - 3 * half; }
constexpr uint32_t half_of(uint32_t texel, bool flips) { return (flips ? texel / block_side : texel % block_side) / 2; }

}  // namespace tessera::codecs
