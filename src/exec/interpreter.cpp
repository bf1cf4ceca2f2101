#include "exec/interpreter.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "exec/bytecode/bytecode.h"

namespace tessera::exec {
namespace {

uint64_t run_steps(const Step* step, const Step* end, Machine& machine) {
  uint64_t count = 0;
  for (; step != end; ++count) step = step->run(*step, machine);
  return count;
}

}  // namespace

Interpreter::Interpreter(const ir::Function& kernel, Isa isa)
    : bytecode_(std::make_unique<Bytecode>(translate(kernel, isa))) {}

Interpreter::~Interpreter() = default;

size_t Interpreter::scratch_size() const { return bytecode_->scratch_size; }

size_t Interpreter::memory_size() const { return bytecode_->steps.capacity() * sizeof(Step) + bytecode_->data.size(); }

uint64_t Interpreter::run(const void* arguments, uint32_t count, std::byte* scratch) const {
  if (count == 0) return 0;
  Machine machine{.scratch = scratch,
                  .waiting = reinterpret_cast<LaneSet*>(scratch + bytecode_->waiting_offset),
                  .arguments = arguments,
                  .find_lanes = bytecode_->find_lanes};
  const Step* const prologue = bytecode_->steps.data();
  const Step* const body = prologue + bytecode_->prologue_size;
  uint64_t work = run_steps(prologue, body, machine);
  while (machine.first_item < count) {
    const uint32_t lanes = std::min(count - machine.first_item, ir::max_lanes);
    machine.chunk_count = divide_rounding_up(lanes, chunk_lanes);
    machine.active = ~LaneSet{0} >> (ir::max_lanes - lanes);
    machine.stopwatch = {};
    work += run_steps(body, prologue + bytecode_->steps.size(), machine);
    machine.first_item += lanes;
  }
  return work;
}

}  // namespace tessera::exec
