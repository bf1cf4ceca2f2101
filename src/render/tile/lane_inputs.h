#pragma once

#include "render/tile/lane_packing.h"

namespace tessera::render {

// Gives each lane what the shader asks about its pixel: depth, centroid, coverage, and whether it is a helper.
void fill_lane_inputs(const LaneLoad& load, kernels::FragmentLanes& lanes);

}  // namespace tessera::render
