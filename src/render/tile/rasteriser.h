#pragma once

#include <array>
#include <cstdint>
#include <optional>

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

using BlockDepths = std::array<float, block_pixels>;

// A fragment that has been shaded, for a pipeline that tests late.
struct LateFragment {
  uint32_t block;
  bool is_back_facing;
  const DepthPlane* plane;
  // For each pixel of the block. Null unless the shader gave them.
  const float* shader_depths;
  const int32_t* shader_references;
};

struct RasterFunctions {
  // Finds the samples that a segment's primitives cover, from primitive `first` on, runs the early tests on them, and
  // lists what is left to shade. Returns the next primitive, which is before the end only if the list is full.
  uint32_t (*rasterise)(const RasterJob& job, uint32_t first);
  // Returns the samples that pass.
  Coverage (*test_late)(const Pipeline& pipeline, TestPlanes& planes, const LateFragment& fragment, Coverage coverage);
  // At one sample of each pixel, or at its centre.
  void (*find_depths)(const Pipeline& pipeline, const DepthPlane& plane, uint32_t block, std::optional<uint32_t> sample,
                      BlockDepths& depths);
};

const RasterFunctions& raster_functions();

}  // namespace tessera::render
