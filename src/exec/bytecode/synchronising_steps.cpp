#include <algorithm>
#include <atomic>

#include "base/arithmetic.h"
#include "base/check.h"
#include "exec/bytecode/bytecode.h"
#include "ir/semantics.h"

namespace tessera::exec {
namespace {

std::byte* pointer_of(const Step& step, const Machine& machine) {
  return reinterpret_cast<std::byte*>(*machine.chunk<uint64_t>(step.in[0]));
}

const Step* atomic(const Step& step, Machine& machine) {
  const auto op = static_cast<ir::AtomicOp>(step.immediate);
  std::byte* const base = pointer_of(step, machine);
  uint32_t* const results = machine.chunk(step.out);
  std::fill_n(results, machine.lanes_of(step.out), 0);
  for_each_bit(machine.active & machine.lanes_in(step.in[2]), [&](uint32_t lane) {
    const std::atomic_ref word(*reinterpret_cast<uint32_t*>(base + machine.lane<int32_t>(step.in[1], lane)));
    const uint32_t operand = machine.lane(step.in[3], lane);
    const uint32_t comparator = machine.lane(step.in[4], lane);
    uint32_t old = word.load(std::memory_order_relaxed);
    while (!word.compare_exchange_weak(old, ir::evaluate(op, old, operand, comparator))) {
    }
    results[lane] = old;
  });
  return step.next();
}

const Step* fence(const Step& step, Machine& /*machine*/) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  return step.next();
}

const Step* is_overdue(const Step& step, Machine& machine) {
  auto& limit = *reinterpret_cast<ir::TimeLimit*>(pointer_of(step, machine));
  std::fill_n(machine.chunk(step.out), chunk_lanes, machine.stopwatch.is_overdue(limit));
  return step.next();
}

}  // namespace

Handler find_synchronising_handler(ir::Op op) {
  switch (op) {
    case ir::Op::atomic: return atomic;
    case ir::Op::fence: return fence;
    case ir::Op::is_overdue: return is_overdue;
    default: unreachable();  // Barriers have been split into phases.
  }
}

}  // namespace tessera::exec
