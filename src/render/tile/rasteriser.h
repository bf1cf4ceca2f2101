#pragma once

#include <cstdint>

#include "render/tile/fragments.h"

namespace tessera::render {

struct Pipeline;

// The tile's planes that a draw tests against, null if it does not, and its count of the samples that pass.
struct TestPlanes {
  int32_t* depth = nullptr;
  int32_t* stencil = nullptr;
  uint64_t samples_passed = 0;
};

struct RasterJob {
  const Pipeline& pipeline;
  const Segment& segment;
  int32_t tile_x;
  int32_t tile_y;
  TestPlanes& planes;
  FragmentList& fragments;
};

// Finds the samples that a segment's primitives cover, from primitive `first` on, runs the early tests on them, and
// lists what is left to shade. Returns the next primitive, which is before the end only if the list is full.
uint32_t rasterise(const RasterJob& job, uint32_t first);

}  // namespace tessera::render
