#pragma once

#include <cstdint>

namespace tessera {

// Where a level's texels lie. Rows run upwards from y = 0; for a compressed format they are rows of blocks.
// Samplers load each half with one instruction, and a 2D lookup needs only the first.
struct alignas(32) LevelLayout {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t offset = 0;  // This and the pitches are in bytes.
  uint32_t row_pitch = 0;

  uint32_t layers = 0;
  uint32_t layer_pitch = 0;
  uint32_t sample_pitch = 0;  // Each sample has a plane of its own, holding all layers.
};

// A multisample colour image has one byte for each 4x4 block. Where it is zero, every pixel's samples agree and only
// plane 0 holds them. Depth and stencil images have no such map, and all their planes are valid.
struct SplitMapLayout {
  uint32_t offset = 0;  // From the image's first byte; zero if there is no map.
  uint32_t row_pitch = 0;
  uint32_t layer_pitch = 0;
};

}  // namespace tessera
