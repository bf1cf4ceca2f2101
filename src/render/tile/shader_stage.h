#pragma once

#include <cstdint>

#include "kernels/fragment_lanes.h"
#include "render/tile/fetcher.h"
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
  bool shade_by_sample(const LaneLoad& all, Tile& tile, TestPlanes& planes);
  bool choose_packing(const LaneLoad& run, Tile& tile, TestPlanes& planes);
  bool shade_packed(LaneLoad load, Tile& tile, TestPlanes& planes);

  kernels::FragmentLanes lanes_;
  FragmentList one_sample_;
  Fetcher fetcher_;
  Merger merger_;
};

}  // namespace tessera::render
