#include "jit/control_flow.h"

#include <algorithm>

#include "base/check.h"

namespace tessera::jit {

using ir::Op;

namespace {

// A mispredicted branch costs about as much as this many vector instructions, and a test of a mask often is one.
constexpr uint32_t cost_of_skipping = 24;

// Whether an instruction does no harm when no lane is active.
bool can_run_empty(const ir::Function& function, const ir::Analysis& analysis, ir::ValueId id) {
  switch (ir::info(function[id].op).op_class) {
    case ir::OpClass::leaf:
    case ir::OpClass::arithmetic:
    case ir::OpClass::derived: return true;
    case ir::OpClass::load: return function[id].has(ir::Flags::anywhere);
    default: break;
  }
  const Op op = function[id].op;
  return op == Op::read || ((op == Op::write || op == Op::exit) && analysis.is_divergent(id));
}

}  // namespace

ControlFlow::ControlFlow(Writer& writer, Batch& batch)
    : writer_(writer),
      batch_(batch),
      function_(batch.function()),
      analysis_(batch.analysis()),
      loses_lanes_(function_.size()) {
  for (ir::ValueId id = 0; id < function_.size(); ++id) {
    if (function_[id].op != Op::exit || !analysis_.is_divergent(id)) continue;
    const ir::ValueId target = function_.operand(id, 0);
    for (ir::ValueId left = analysis_.parent(id); left != target; left = analysis_.parent(left)) {
      loses_lanes_[left] = true;
    }
  }
}

void ControlFlow::write(ir::ValueId id) {
  switch (function_[id].op) {
    case Op::begin_if:
    case Op::begin_block:
    case Op::begin_loop: return begin(id);
    case Op::begin_else: return begin_else(id);
    case Op::end: return end();
    case Op::exit: return exit(id);
    default: unreachable();
  }
}

void ControlFlow::begin(ir::ValueId id) {
  const Op op = function_[id].op;
  Construct construct{.begin = id, .end = writer_.new_block(), .entered = batch_.active()};
  construct.when_empty = construct.end;
  construct.is_masked_if = op == Op::begin_if && !batch_.is_uniform(function_.operand(id, 0));
  if (loses_lanes_[id] && (op != Op::begin_if || construct.is_masked_if)) {
    construct.waiting = batch_.new_locals(ir::Type::mask);
    batch_.write(construct.waiting, batch_.no_lanes());
  }
  if (op == Op::begin_if) begin_if(construct);
  if (op == Op::begin_loop) {
    construct.top = writer_.new_block();
    writer_.fall_into(construct.top);
  }
  open_.push_back(std::move(construct));
}

void ControlFlow::begin_if(Construct& construct) {
  const ir::ValueId condition = function_.operand(construct.begin, 0);
  const bool has_else = analysis_.else_of(construct.begin) != ir::no_value;
  construct.next_arm = has_else ? writer_.new_block() : construct.end;
  if (!construct.is_masked_if) {
    if (!open_.empty()) construct.when_empty = open_.back().when_empty;
    const Block then_arm = writer_.new_block();
    writer_.branch(batch_.scalar(condition), then_arm, construct.next_arm);
    return writer_.move_to(then_arm);
  }
  const Values chosen = batch_.parts(condition);
  construct.else_lanes = batch_.without(construct.entered, chosen);
  if (!has_else) add_waiting(construct, construct.else_lanes);
  construct.when_empty = construct.next_arm;
  begin_arm(construct.begin, batch_.both(construct.entered, chosen), construct.next_arm);
}

bool ControlFlow::is_worth_skipping(ir::ValueId marker) const {
  uint32_t cost = 0;
  for (ir::ValueId id = marker + 1; function_[id].op != Op::end && function_[id].op != Op::begin_else; ++id) {
    cost += ir::info(function_[id].op).cost * batch_.part_count();
    if (cost > cost_of_skipping || !can_run_empty(function_, analysis_, id)) return true;
  }
  return false;
}

void ControlFlow::begin_arm(ir::ValueId marker, const Values& lanes, Block skip) {
  batch_.set_active(lanes);
  if (!is_worth_skipping(marker)) return;
  const Block arm = writer_.new_block();
  writer_.branch(writer_.any(lanes), arm, skip);
  writer_.move_to(arm);
}

void ControlFlow::begin_else(ir::ValueId id) {
  Construct& construct = open_.back();
  if (!construct.is_masked_if) {
    writer_.jump(construct.end);
    return writer_.move_to(construct.next_arm);
  }
  writer_.fall_into(construct.next_arm);
  add_waiting(construct, batch_.active());
  construct.when_empty = construct.end;
  begin_arm(id, construct.else_lanes, construct.end);
}

void ControlFlow::end() {
  const Construct construct = std::move(open_.back());
  open_.pop_back();
  if (construct.top) {
    writer_.jump(construct.top);
    writer_.move_to(construct.end);
  } else {
    writer_.fall_into(construct.end);
  }
  if (!loses_lanes_[construct.begin]) return batch_.set_active(construct.entered);
  if (!construct.waiting.empty()) go_on_with(batch_.either(batch_.active(), batch_.read(construct.waiting)));
}

const ControlFlow::Construct& ControlFlow::target_of(ir::ValueId exit) const {
  return *std::ranges::find(open_, function_.operand(exit, 0), &Construct::begin);
}

void ControlFlow::exit(ir::ValueId id) {
  const ir::ValueId condition = function_.operand(id, 1);
  if (batch_.is_uniform(condition)) return exit_together(id, [] {});
  const Values leaving = batch_.parts(condition);
  add_waiting(target_of(id), batch_.both(batch_.active(), leaving));
  go_on_with(batch_.without(batch_.active(), leaving));
}

void ControlFlow::exit_together(ir::ValueId id, FunctionRef<void()> before_leaving) {
  const auto leave = [&] {
    before_leaving();
    if (!analysis_.is_divergent(id)) return writer_.jump(target_of(id).end);
    add_waiting(target_of(id), batch_.active());
    batch_.set_active(batch_.no_lanes());
    writer_.jump(open_.back().when_empty);
  };
  const ir::ValueId condition = function_.operand(id, 1);
  if (function_[condition].op == Op::constant && function_[condition].immediate != 0) return leave();
  writer_.if_else(writer_.invert(batch_.scalar(condition)), Odds::likely, [] {}, leave);
}

void ControlFlow::add_waiting(const Construct& construct, const Values& lanes) {
  if (!construct.waiting.empty()) batch_.write(construct.waiting, batch_.either(batch_.read(construct.waiting), lanes));
}

void ControlFlow::go_on_with(const Values& lanes) {
  batch_.set_active(lanes);
  writer_.leave_unless(writer_.any(lanes), open_.back().when_empty);
}

}  // namespace tessera::jit
