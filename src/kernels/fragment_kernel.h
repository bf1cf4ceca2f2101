#pragma once

#include <span>

#include "ir/shader.h"
#include "kernels/fragment_lanes.h"
#include "kernels/texture_descriptor.h"

namespace tessera::kernels {

struct ProgramLayout;

struct FragmentKey {
  ir::PrimitiveKind kind = ir::PrimitiveKind::triangle;
  Packing packing = Packing::quads;
  bool has_centroids = false;  // Otherwise centroid varyings are taken at the pixel's centre.
  bool is_smooth = false;      // A line or a point whose coverage scales its alpha.
  bool shows_nans = false;     // Some target is not normalised, so it may keep the bits of a NaN.
};

// Interpolates the varyings and runs the fragment shader. Its arguments are FragmentLanes.
ir::Function build_fragment_kernel(const ProgramLayout& layout, const FragmentKey& key,
                                   std::span<const SamplerKey> samplers);

}  // namespace tessera::kernels
