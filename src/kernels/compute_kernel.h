#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "ir/tallies.h"
#include "kernels/shader_resources.h"
#include "kernels/texture_descriptor.h"

namespace tessera::kernels {

struct ProgramLayout;

using GroupExtent = std::array<uint32_t, 3>;

// How work groups fill a call of the kernel, whose items are invocations. Small groups go several to a call, as
// neighbours along x, so that they fill the lanes.
struct GroupPacking {
  GroupPacking(const ProgramLayout& layout, const GroupExtent& group_size);

  GroupExtent size;
  uint32_t invocations;   // Of one group.
  uint32_t shared_bytes;  // Likewise.
  uint32_t groups_per_call = 1;
};

struct ComputeArguments {
  ShaderResources resources;
  std::byte* shared;  // For each group of a full call in turn, and then ir::cluster_bytes more.
  GroupExtent first_group;
  GroupExtent group_count;
};

// Each thread that runs the kernel has its own buffers for `private_tallies`.
ir::Function build_compute_kernel(const ProgramLayout& layout, const GroupPacking& packing,
                                  std::span<const SamplerKey> samplers, std::span<const ir::Tally> private_tallies);

}  // namespace tessera::kernels
