#pragma once

#include <array>
#include <cstdint>

#include "render/bins.h"
#include "render/tile/tile_buffer.h"
#include "render/tile/tile_layout.h"

namespace tessera::render {

struct Pipeline;

// The tile that a thread is drawing.
struct Tile {
  int32_t x = 0;
  int32_t y = 0;
  uint32_t framebuffer_height = 0;
  std::array<TileBuffer, attachment_count> buffers;
};

// The part of one primitive that lies in one block.
struct Fragment {
  uint32_t primitive;  // In its segment.
  uint16_t block;
  PixelMask pixels;
};

// Depth is a function of the primitive and the position alone. The origin is relative to the centre of the tile's
// first pixel.
struct DepthPlane {
  float origin_x;
  float origin_y;
  float depth;
  float slope_x;
  float slope_y;
};

struct FragmentDetails {
  DepthPlane plane;
  Coverage inside;  // The primitive's samples, hidden or not, for centroids and gl_SampleMaskIn.
};

// What has been rasterised and not yet shaded, in order.
struct FragmentList {
  static constexpr uint32_t capacity = 8192;

  void set_coverage(size_t index, const Coverage& samples) {
    coverage[index] = samples;
    fragments[index].pixels = samples.in_any_sample();
  }

  // Closes the gaps that empty fragments leave in a range, and returns its new end.
  uint32_t drop_empty(size_t begin, size_t end, const Pipeline& pipeline);

  uint32_t count = 0;
  // The rasteriser may write a row of blocks too many.
  std::array<Fragment, capacity + blocks_across> fragments;
  std::array<Coverage, capacity + blocks_across> coverage;  // Only with several samples, or once a shader has cut it.
  std::array<FragmentDetails, capacity> details;            // Only for pipelines that keep them.
};

// The fragments of one segment.
struct FragmentRun {
  const Pipeline* pipeline;
  const Segment* segment;
  uint32_t begin;
  uint32_t end;
};

}  // namespace tessera::render
