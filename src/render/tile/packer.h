#pragma once

#include <cstdint>

#include "render/tile/lane_packing.h"

namespace tessera::render {

// Gives lanes to the load's fragments, from its first on, and ends it where the lanes are full. Fills in each lane's
// position, primitive and merge item, and the rest of the load. `origin` is the tile's, as x | y << 16.
void pack_lanes(LaneLoad& load, uint32_t origin, kernels::FragmentLanes& lanes);

}  // namespace tessera::render
