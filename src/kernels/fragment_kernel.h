#pragma once

#include <span>

#include "ir/shader.h"
#include "kernels/fragment_lanes.h"
#include "kernels/texture_descriptor.h"

namespace tessera::ir {
struct ShaderSummary;
}

namespace tessera::kernels {

struct ProgramLayout;

struct FragmentKey {
  ir::PrimitiveKind kind = ir::PrimitiveKind::triangle;
  Packing packing = Packing::quads;
  bool has_centroids = false;  // Otherwise centroid varyings are taken where the others are.
  bool is_smooth = false;      // A primitive whose coverage scales its alpha.
  bool shows_nans = false;     // Some target is not normalised, so it may keep the bits of a NaN.
  bool has_colors = true;      // Otherwise the kernel does only what the tests and side effects need.
};

// Whether the kernel reads FragmentLanes::is_helper.
bool minds_helpers(const ir::ShaderSummary& shader);

// Interpolates the varyings and runs the fragment shader. Its arguments are FragmentLanes.
ir::Function build_fragment_kernel(const ProgramLayout& layout, const FragmentKey& key,
                                   std::span<const SamplerKey> samplers);

}  // namespace tessera::kernels
