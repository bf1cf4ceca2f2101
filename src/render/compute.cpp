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

namespace tessera::render {
namespace {

constexpr uint64_t tasks_per_thread = 32;
constexpr uint64_t invocations_worth_spreading = 2048;

// The calls of a dispatch, numbered along x first.
class CallGrid {
 public:
  CallGrid(const ComputeKernel& kernel, const kernels::ShaderResources& resources, const Dispatch& dispatch)
      : kernel_(kernel.get()),
        packing_(kernel.packing()),
        arguments_{.resources = resources, .group_count = dispatch.group_count},
        calls_in_row_(divide_rounding_up(dispatch.group_count[0], packing_.groups_per_call)) {}

  uint64_t size() const { return uint64_t{calls_in_row_} * arguments_.group_count[1] * arguments_.group_count[2]; }

  void run(uint64_t first_call, uint64_t end_call) const {
    kernels::ComputeArguments arguments = arguments_;
    arguments.shared = exec::thread_memory(exec::ThreadMemory::shared,
                                           packing_.groups_per_call * packing_.shared_bytes + ir::cluster_bytes);
    const kernels::GroupExtent& count = arguments.group_count;
    auto& [x, y, z] = arguments.first_group;
    x = first_call % calls_in_row_ * packing_.groups_per_call;
    y = first_call / calls_in_row_ % count[1];
    z = first_call / calls_in_row_ / count[1];
    for (uint64_t call = first_call; call < end_call && arguments.resources.time_limit->has_passed == 0; ++call) {
      const uint32_t groups = std::min(packing_.groups_per_call, count[0] - x);
      // A shader that reads before it writes must not see which group ran here last.
      std::fill_n(arguments.shared, groups * packing_.shared_bytes, std::byte{0});
      kernel_.run(&arguments, groups * packing_.invocations);
      if ((x += groups) < count[0]) continue;
      x = 0;
      y = (y + 1) % count[1];
      z += y == 0 ? 1 : 0;
    }
  }

 private:
  const exec::Kernel& kernel_;
  const kernels::GroupPacking& packing_;
  kernels::ComputeArguments arguments_;
  uint32_t calls_in_row_;
};

}  // namespace

ComputeKernel::ComputeKernel(Ref<const SharedLayout> layout, std::span<const kernels::SamplerKey> samplers,
                             const kernels::GroupExtent& group_size)
    : layout_(std::move(layout)), samplers_(samplers.begin(), samplers.end()), packing_(*layout_, group_size) {}

const exec::Kernel& ComputeKernel::get() const {
  return kernel_.get(
      [this] { return exec::share_kernel("compute", kernels::build_compute_kernel(*layout_, packing_, samplers_)); });
}

void run_dispatch(const ComputeKernel& kernel, const kernels::ShaderResources& resources, const Dispatch& dispatch) {
  const CallGrid calls(kernel, resources, dispatch);
  if (calls.size() == 0) return;
  const uint64_t tasks = std::min(calls.size(), tasks_per_thread * settings().threads);
  const uint64_t invocations = calls.size() * kernel.packing().groups_per_call * kernel.packing().invocations;
  const auto run_task = [&](uint32_t task) {
    calls.run(calls.size() * task / tasks, calls.size() * (task + 1) / tasks);
  };
  parallel_for(tasks, run_task, invocations >= invocations_worth_spreading || kernel.has_loops());
}

}  // namespace tessera::render
