#pragma once

#include <cstdint>

#include "kernels/fragment_lanes.h"
#include "render/tile/fragments.h"
#include "render/tile/lane_packing.h"
#include "render/tile/merger.h"
#include "render/tile/rasteriser.h"

namespace tessera::render {

// Packs fragments into lanes, runs the fragment kernel and the late tests on them, and has their colours merged.
class ShaderStage {
 public:
  // The run has no empty fragments. `planes` matters only if the pipeline tests late.
  // Returns false, with the run half done, if the pipeline lost its bet on opaque pixels.
  bool shade(const FragmentRun& run, FragmentList& list, Tile& tile, TestPlanes& planes);

 private:
  bool discarded_any(uint32_t lane_count) const;
  bool is_opaque(const LaneLoad& load, uint32_t lane_count);
  bool shade_packed(LaneLoad load, Tile& tile, TestPlanes& planes);
  uint32_t pack_quads(LaneLoad& load, const Tile& tile);
  uint32_t pack_pixels(LaneLoad& load, const Tile& tile);
  void pad_corners(uint32_t count);
  void fill_depths(const LaneLoad& load);
  void fill_centroids(const LaneLoad& load);
  void cut_coverage(const LaneLoad& load, uint32_t lane_count, TestPlanes& planes);
  PixelMask kept_pixels(PixelMask lanes, uint32_t first_lane) const;
  Coverage coverage_from_alpha(const Pipeline& pipeline, PixelMask lanes, uint32_t first_lane) const;

  kernels::FragmentLanes lanes_;
  Merger merger_;
};

}  // namespace tessera::render
