#pragma once

#include "render/tile/lane_packing.h"
#include "render/tile/rasteriser.h"

// What a fragment kernel's results do to its fragments before they are merged.
namespace tessera::render {

// Whether a pipeline that bets on opaque pixels has won. Overwrites FragmentLanes::kept.
bool is_opaque(const LaneLoad& load, kernels::FragmentLanes& lanes);

// Leaves in the list's coverage the samples that survive discard, the shader's mask, alpha to coverage and the late
// tests.
void cut_coverage(const LaneLoad& load, const kernels::FragmentLanes& lanes, TestPlanes& planes);

}  // namespace tessera::render
