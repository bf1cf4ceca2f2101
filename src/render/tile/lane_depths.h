#pragma once

#include "render/tile/lane_packing.h"
#include "render/tile/rasteriser.h"

namespace tessera::render {

// What needs the depths of a load's fragments after they were rasterised. Built for each instruction set.
struct LaneDepthFunctions {
  // Gives each lane the depth at its pixel's centre, or at the sample that is shaded.
  void (*fill)(const LaneLoad& load, kernels::LaneArray<float>& depths);
  // Runs the late tests in order, and leaves in the list's coverage the samples that pass.
  void (*test_late)(const LaneLoad& load, const kernels::FragmentLanes& results, TestPlanes& planes);
};

const LaneDepthFunctions& lane_depth_functions();

}  // namespace tessera::render
