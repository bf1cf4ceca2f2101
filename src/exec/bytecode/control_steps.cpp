// Every construct is run with sets of lanes. One that does not diverge just finds them empty or full.

#include <utility>

#include "base/check.h"
#include "exec/bytecode/bytecode.h"

namespace tessera::exec {
namespace {

LaneSet& waiting_at(const Step& step, const Machine& machine) {
  return machine.waiting[static_cast<uint32_t>(step.immediate)];
}

const Step* go_on(const Step& step, const Machine& machine) { return &step + (machine.active != 0 ? 1 : step.skip); }

const Step* begin_if(const Step& step, Machine& machine) {
  const LaneSet chosen = machine.lanes_in(step.in[0]);
  waiting_at(step, machine) = machine.active & ~chosen;
  machine.active &= chosen;
  return go_on(step, machine);
}

const Step* begin_else(const Step& step, Machine& machine) {
  std::swap(machine.active, waiting_at(step, machine));
  return go_on(step, machine);
}

const Step* begin_block_or_loop(const Step& step, Machine& machine) {
  waiting_at(step, machine) = 0;
  return step.next();
}

const Step* exit(const Step& step, Machine& machine) {
  const LaneSet leaving = machine.active & machine.lanes_in(step.in[1]);
  waiting_at(step, machine) |= leaving;
  machine.active &= ~leaving;
  return go_on(step, machine);
}

const Step* end(const Step& step, Machine& machine) {
  machine.active |= waiting_at(step, machine);
  return go_on(step, machine);
}

const Step* end_loop(const Step& step, Machine& machine) {
  return machine.active != 0 ? &step - (step.immediate >> 32) : end(step, machine);
}

}  // namespace

Handler find_control_handler(ir::Op op, bool ends_loop) {
  switch (op) {
    case ir::Op::begin_if: return begin_if;
    case ir::Op::begin_else: return begin_else;
    case ir::Op::begin_block:
    case ir::Op::begin_loop: return begin_block_or_loop;
    case ir::Op::exit: return exit;
    case ir::Op::end: return ends_loop ? end_loop : end;
    default: unreachable();
  }
}

}  // namespace tessera::exec
