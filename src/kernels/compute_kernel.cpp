#include "kernels/compute_kernel.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "ir/function.h"
#include "kernels/program_layout.h"
#include "kernels/stage_environment.h"

namespace tessera::kernels {
namespace {

using namespace ir;

constexpr uint32_t items_in_packed_call = 512;
constexpr uint32_t most_shared_bytes_in_call = 64 << 10;

class ComputeEnvironment final : public StageEnvironment {
 public:
  ComputeEnvironment(const ProgramLayout& layout, const GroupPacking& packing, std::span<const SamplerKey> samplers,
                     std::span<const Tally> private_tallies)
      : StageEnvironment(samplers, layout.program->sampler_count),
        packing_(packing),
        private_tallies_(private_tallies) {}

  Value load_system_value(SystemValue which) override {
    if (which == SystemValue::local_invocation_index) return local_index();
    if (which < SystemValue::local_invocation_id_x || which > SystemValue::work_group_size_z) return UInt(0);
    const uint32_t axis =
        (static_cast<uint32_t>(which) - static_cast<uint32_t>(SystemValue::local_invocation_id_x)) % 3;
    if (which <= SystemValue::local_invocation_id_z) return local_id(axis);
    if (which <= SystemValue::work_group_id_z) {
      return argument<UInt>(offsetof(ComputeArguments, first_group) + 4 * axis) + (axis == 0 ? group_in_call() : 0);
    }
    if (which <= SystemValue::work_group_count_z)
      return argument<UInt>(offsetof(ComputeArguments, group_count) + 4 * axis);
    return UInt(packing_.size[axis]);
  }

  Words read_memory(Memory memory, Int byte_offset, uint32_t word_count) override {
    if (!memory.is_shared()) return StageEnvironment::read_memory(memory, byte_offset, word_count);
    return load_record(shared(), shared_offset(byte_offset, word_count), word_count, Access::clustered);
  }

  void write_memory(Memory memory, Int byte_offset, std::span<const UInt> words) override {
    if (!memory.is_shared()) return StageEnvironment::write_memory(memory, byte_offset, words);
    store_record(shared(), shared_offset(byte_offset, words.size()), words);
  }

  Value memory_atomic(Memory memory, Int byte_offset, const Atomic& operation) override {
    if (!memory.is_shared()) return StageEnvironment::memory_atomic(memory, byte_offset, operation);
    return atomic(shared(), shared_offset(byte_offset & ~3, 1), operation, true, Sharing::this_thread);
  }

 private:
  Sharing sharing_of(uint32_t buffer) const override {
    const bool is_private = std::ranges::find(private_tallies_, buffer, &Tally::slot) != private_tallies_.end();
    return is_private ? Sharing::this_thread : sharing_in_pool();
  }

  bool is_packed() const { return packing_.groups_per_call > 1; }

  // Lanes past the count stay in the last group, so that their addresses are valid.
  UInt group_in_call() const {
    return is_packed() ? min(UInt(item_index()) / packing_.invocations, packing_.groups_per_call - 1) : 0;
  }
  UInt local_index() const { return UInt(item_index()) % packing_.invocations; }

  UInt local_id(uint32_t axis) const {
    uint32_t step = 1;
    for (uint32_t lower = 0; lower < axis; ++lower) step *= packing_.size[lower];
    if (packing_.size[axis] == 1) return 0;
    const UInt index = local_index() / step;
    return step * packing_.size[axis] == packing_.invocations ? index : index % packing_.size[axis];
  }

  static Pointer shared() { return argument<Pointer>(offsetof(ComputeArguments, shared)); }
  Int shared_offset(Int byte_offset, size_t word_count) const {
    return Int(min(UInt(byte_offset), packing_.shared_bytes - 4 * word_count) +
               group_in_call() * packing_.shared_bytes);
  }

  const GroupPacking& packing_;
  std::span<const Tally> private_tallies_;
};

}  // namespace

GroupPacking::GroupPacking(const ProgramLayout& layout, const GroupExtent& group_size)
    : size(group_size),
      invocations(size[0] * size[1] * size[2]),
      shared_bytes(round_up(layout.program->compute.shared_bytes, 16)) {
  const ShaderSummary& shader = layout.summaries[Stage::compute];
  // Alone in its call, a group has a uniform id, and so often uniform addresses and branches.
  const bool cooperates = shared_bytes != 0 || shader.has_barriers;
  const bool is_small = invocations <= (cooperates ? max_lanes / 2 : items_in_packed_call / 4);
  const bool would_mix_subgroups = invocations % subgroup_size != 0 &&
                                   uses_quads(*layout.program->stages[Stage::compute], [](uint32_t) { return true; });
  if (!is_small || would_mix_subgroups) return;
  groups_per_call =
      std::min(items_in_packed_call / invocations, most_shared_bytes_in_call / std::max(shared_bytes, 1U));
}

Function build_compute_kernel(const ProgramLayout& layout, const GroupPacking& packing,
                              std::span<const SamplerKey> samplers, std::span<const Tally> private_tallies) {
  Builder builder;
  ComputeEnvironment environment(layout, packing, samplers, private_tallies);
  splice(*layout.program->stages[Stage::compute], environment);
  Function kernel = builder.finish();
  // Where groups fill every batch, a barrier need not keep track of lanes past the count.
  for (Instruction& instruction : kernel.instructions) {
    if (instruction.op == Op::barrier && packing.invocations % max_lanes == 0) instruction.flags |= Flags::all_lanes;
  }
  return kernel;
}

}  // namespace tessera::kernels
