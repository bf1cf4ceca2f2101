#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/compute_kernel.h"
#include "render/kernel_sets.h"

namespace tessera::render {

struct Dispatch;

// A compute shader, for one size of work group and one state of its samplers and images.
class ComputeKernel final : public RefCounted {
 public:
  ComputeKernel(Ref<const SharedLayout> layout, std::span<const kernels::SamplerKey> samplers,
                const kernels::GroupExtent& group_size);

  const kernels::GroupPacking& packing() const { return packing_; }
  const SharedLayout& layout() const { return *layout_; }
  std::span<const ir::Tally> tallies() const { return tallies_; }
  const exec::Kernel& get(bool has_private_tallies) const;

 private:
  Ref<const SharedLayout> layout_;
  std::vector<kernels::SamplerKey> samplers_;
  kernels::GroupPacking packing_;
  std::vector<ir::Tally> tallies_;
  std::array<LazyKernel, 2> kernels_;
};

// Runs every work group, on all threads. A group stays on one thread.
void run_dispatch(const ComputeKernel& kernel, const kernels::ShaderResources& resources, const Dispatch& dispatch);

}  // namespace tessera::render
