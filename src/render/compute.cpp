#include "render/compute.h"

#include <algorithm>
#include <utility>

#include "base/arithmetic.h"
#include "base/settings.h"
#include "base/task_pool.h"
#include "exec/thread_memory.h"
#include "ir/function.h"
#include "ir/time_limit.h"
#include "render/draw_state.h"
#include "render/private_tallies.h"

namespace tessera::render {
namespace {

constexpr uint64_t tasks_per_thread = 32;
constexpr uint64_t invocations_worth_spreading = 2048;

// The calls of a dispatch, numbered along x first.
class CallGrid {
 public:
  CallGrid(const kernels::GroupPacking& packing, const Dispatch& dispatch)
      : packing_(packing),
        group_count_(dispatch.group_count),
        calls_in_row_(divide_rounding_up(group_count_[0], packing_.groups_per_call)) {}

  uint64_t size() const { return uint64_t{calls_in_row_} * group_count_[1] * group_count_[2]; }

  void run(const exec::Kernel& kernel, const kernels::ShaderResources& resources, uint64_t first_call,
           uint64_t end_call) const {
    kernels::ComputeArguments arguments{.resources = resources, .group_count = group_count_};
    arguments.shared = exec::thread_memory(exec::ThreadMemory::shared,
                                           packing_.groups_per_call * packing_.shared_bytes + ir::cluster_bytes);
    const kernels::GroupExtent& count = arguments.group_count;
    auto& [x, y, z] = arguments.first_group;
    x = first_call % calls_in_row_ * packing_.groups_per_call;
    y = first_call / calls_in_row_ % count[1];
    z = first_call / calls_in_row_ / count[1];
    for (uint64_t call = first_call; call < end_call && resources.time_limit->has_passed == 0; ++call) {
      const uint32_t groups = std::min(packing_.groups_per_call, count[0] - x);
      // A shader that reads before it writes must not see which group ran here last.
      std::fill_n(arguments.shared, groups * packing_.shared_bytes, std::byte{0});
      kernel.run(&arguments, groups * packing_.invocations);
      if ((x += groups) < count[0]) continue;
      x = 0;
      y = (y + 1) % count[1];
      z += y == 0 ? 1 : 0;
    }
  }

 private:
  const kernels::GroupPacking& packing_;
  kernels::GroupExtent group_count_;
  uint32_t calls_in_row_;
};

}  // namespace

ComputeKernel::ComputeKernel(Ref<const SharedLayout> layout, std::span<const kernels::SamplerKey> samplers,
                             const kernels::GroupExtent& group_size)
    : layout_(std::move(layout)),
      samplers_(samplers.begin(), samplers.end()),
      packing_(*layout_, group_size),
      tallies_(ir::find_tallies(*layout_->program->stages[ir::Stage::compute])) {}

const exec::Kernel& ComputeKernel::get(bool has_private_tallies) const {
  return kernels_[has_private_tallies].get([&] {
    const std::span<const ir::Tally> private_tallies = tallies().first(has_private_tallies ? tallies_.size() : 0);
    return exec::share_kernel("compute", kernels::build_compute_kernel(*layout_, packing_, samplers_, private_tallies));
  });
}

void run_dispatch(const ComputeKernel& kernel, const kernels::ShaderResources& resources, const Dispatch& dispatch) {
  const CallGrid calls(kernel.packing(), dispatch);
  if (calls.size() == 0) return;
  const uint64_t tasks = std::min(calls.size(), tasks_per_thread * settings().threads);
  const uint64_t invocations = calls.size() * kernel.packing().groups_per_call * kernel.packing().invocations;
  const bool spread =
      invocations >= invocations_worth_spreading || kernel.layout().summaries[ir::Stage::compute].has_loops;
  PrivateTallies tallies(kernel.layout(), kernel.tallies(), resources.storage_buffers);
  const bool has_private_tallies = tallies.suits(invocations);
  const exec::Kernel& code = kernel.get(has_private_tallies);
  const auto run_task = [&](uint32_t task, uint32_t thread) {
    const profile::Timer timer(profile::Stage::compute);
    kernels::ShaderResources own = resources;
    if (has_private_tallies) own.storage_buffers = tallies.sources_for(thread);
    calls.run(code, own, calls.size() * task / tasks, calls.size() * (task + 1) / tasks);
  };
  parallel_for(tasks, run_task, spread);
  tallies.combine();
}

}  // namespace tessera::render
