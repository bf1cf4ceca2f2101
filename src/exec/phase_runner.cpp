#include "exec/phase_runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <span>

#include "base/arithmetic.h"
#include "exec/stopwatch.h"
#include "exec/thread_memory.h"

namespace tessera::exec {
namespace {

// An item that waits for the lowest phase. Mostly all wait for the same, which is quick to see.
uint32_t find_earliest(std::span<const uint32_t> phases) {
  if (std::equal(phases.begin() + 1, phases.end(), phases.begin())) return 0;
  return std::ranges::min_element(phases) - phases.begin();
}

}  // namespace

PhaseRunner::PhaseRunner(std::string_view name, const ir::Function& optimised)
    : plan_(ir::split_into_phases(optimised)) {
  for (ir::Phase& phase : plan_.phases) {
    kernels_.push_back(make_ref<Kernel>(fmt::format("{}_phase_{}", name, kernels_.size()), std::move(phase.function)));
  }
}

void PhaseRunner::run(const void* arguments, uint32_t count) const {
  if (count == 0) return;
  const size_t head_bytes = round_up(sizeof(ir::Frame) + 2 * sizeof(uint64_t) * plan_.bank_size, 64);
  const size_t row_bytes = round_up(count, ir::max_lanes) * sizeof(uint32_t);
  if (plan_.row_count * row_bytes > INT32_MAX) throw std::bad_alloc();
  std::byte* const memory = thread_memory(ThreadMemory::frame, head_bytes + plan_.row_count * row_bytes);
  auto* const frame = new (memory)
      ir::Frame{.arguments = arguments, .rows = memory + head_bytes, .row_bytes = static_cast<uint32_t>(row_bytes)};
  auto* const read_bank = reinterpret_cast<uint64_t*>(frame + 1);
  const uint64_t* const written_bank = read_bank + plan_.bank_size;
  auto* const waiting_for = reinterpret_cast<uint32_t*>(frame->rows);
  if (plan_.may_diverge) std::fill_n(waiting_for, count, 0);

  for (Stopwatch stopwatch; frame->phase < kernels_.size();) {
    kernels_[frame->phase]->run(frame, plan_.phases[frame->phase].is_uniform ? 1 : count);
    std::copy_n(written_bank, plan_.bank_size, read_bank);
    if (frame->time_limit) frame->is_overdue = stopwatch.is_overdue(*frame->time_limit);
    if (plan_.may_diverge) frame->witness = find_earliest({waiting_for, count});
    frame->phase = plan_.may_diverge ? waiting_for[frame->witness] : static_cast<uint32_t>(read_bank[0]);
  }
}

bool PhaseRunner::is_compiled() const {
  return std::ranges::all_of(kernels_, [](const Ref<Kernel>& kernel) { return kernel->is_compiled(); });
}

size_t PhaseRunner::memory_size() const {
  size_t size = 0;
  for (const Ref<Kernel>& kernel : kernels_) size += kernel->memory_size();
  return size;
}

}  // namespace tessera::exec
