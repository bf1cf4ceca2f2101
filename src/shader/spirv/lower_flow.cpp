// SPIR-V's structured control flow as the IR's constructs. A region is a run of blocks that ends where control falls
// into a given block, which is `end` below. The functions that return a block give the one that the region goes on
// with, or zero if it is over.
#include <algorithm>
#include <memory>
#include <utility>

#include "shader/source_limits.h"
#include "shader/spirv/lowerer.h"

namespace tessera::shader::spirv {

using enum spv::Op;

// The inside of one of the IR's constructs, for as long as this lives.
class Lowerer::Scope {
 public:
  explicit Scope(Lowerer& lowerer) : open_scopes_(lowerer.open_scopes_) {
    if (open_scopes_.size() > max_inlined_nesting) {
      fail("calls and control flow are nested deeper than the limit of {}", max_inlined_nesting);
    }
    open_scopes_.push_back(lowerer.scope_count_++);
  }
  ~Scope() { open_scopes_.pop_back(); }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

 private:
  std::vector<uint32_t>& open_scopes_;
};

Values Lowerer::call(Id function, std::span<const Id> arguments) {
  const FlowGraph& graph = entry_.functions.at(function);
  const auto frame = std::make_unique<Frame>(Frame{graph});
  if (arguments.size() != graph.parameters.size()) fail("a call of %{} has the wrong count of arguments", function);
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Id type = binary_.definition(graph.parameters[i]).type;
    if (binary_.definition(arguments[i]).type != type) fail("an argument of %{} has the wrong type", function);
    if (binary_.definition(type).op == OpTypePointer) {
      frame->pointers[graph.parameters[i]] = locate(arguments[i]);
    } else {
      frame->results[graph.parameters[i]] = {value_of(arguments[i]), open_scopes_.back()};
    }
  }
  Frame* const caller = std::exchange(frame_, frame.get());
  for (const Id id : graph.shared_values) frame->shared_values[id] = make_variables(binary_.definition(id).type);
  for (const Id id : graph.phis) frame->phi_inputs[id] = make_variables(binary_.definition(id).type);
  frame->returned = make_variables(graph.result_type);
  {
    const Scope scope(*this);
    frame->on_return = ir::begin_block();
    run_region(graph.entry, 0);
    ir::end_block();
  }
  frame_ = caller;
  return read(frame->returned);
}

void Lowerer::run_region(Id first, Id end) {
  for (Id label = follow(first, end); label != 0;) {
    const Instruction* merge = frame_->graph.block(label).merge;
    label = follow(merge && merge->op == OpLoopMerge ? run_loop(label) : run_block(label, end), end);
  }
}

Id Lowerer::follow(Id target, Id end) {
  if (target == end) return 0;
  const auto exit = frame_->exits.find(target);
  if (exit == frame_->exits.end()) return target;
  if (exit->second.next_case) {
    exit->second.next_case->set(ir::UInt(target));
  } else {
    ir::leave(exit->second.label);
  }
  return 0;
}

Id Lowerer::run_loop(Id header) {
  const Instruction& merge = *frame_->graph.block(header).merge;
  const Id after = merge[0];
  const Id continuation = merge[1];
  const Scope loop_scope(*this);
  frame_->exits[after] = {ir::begin_loop()};
  {
    const Scope body_scope(*this);
    frame_->exits[continuation] = {ir::begin_block()};
    run_region(run_block(header, continuation), continuation);
    frame_->exits.erase(continuation);
    ir::end_block();
  }
  run_region(continuation, header);
  frame_->exits.erase(after);
  ir::end_loop();
  return after;
}

Id Lowerer::run_block(Id label, Id end) {
  const Block& block = frame_->graph.block(label);
  if (!frame_->emitted_blocks.insert(label).second) fail("the control flow into %{} is not structured", label);
  for (const Instruction& instruction : block.body) run_instruction(instruction);
  // A phi reads a variable of its own, so that can be set whichever way the branch goes.
  for (const auto& [phi, value] : block.phi_inputs) assign(frame_->phi_inputs.at(phi), value_of(value));

  const Instruction& terminator = *block.terminator;
  switch (terminator.op) {
    case OpBranch: return terminator[0];
    case OpBranchConditional: return run_conditional(block, end);
    case OpSwitch: return run_switch(block);
    case OpKill:
      if (storage_.stage() != Stage::fragment) fail("only a fragment shader has OpKill");
      ir::discard();  // The lane runs on past the region, for its neighbours' derivatives.
      return 0;
    case OpReturnValue: assign(frame_->returned, value_of(terminator[0])); [[fallthrough]];
    default:
      if (end != 0) ir::leave(frame_->on_return);
      return 0;
  }
}

Id Lowerer::run_conditional(const Block& block, Id end) {
  const Instruction& branch = *block.terminator;
  const ir::Mask condition(value_of(branch[0]).front());
  const bool is_selection = block.merge && block.merge->op == OpSelectionMerge;
  const Id after = is_selection ? (*block.merge)[0] : end;
  if (!is_selection) {
    if (branch[1] == branch[2]) return branch[1];
    for (const size_t arm : {1, 2}) {
      const auto exit = frame_->exits.find(branch[arm]);
      if (exit == frame_->exits.end() || exit->second.next_case || branch[arm] == end) continue;
      ir::leave(exit->second.label, arm == 1 ? condition : !condition);
      return branch[3 - arm];
    }
  }
  const auto run_arm = [&](Id first) {
    const Scope scope(*this);
    run_region(first, after);
  };
  if (const std::optional<uint64_t> known = branch[1] == branch[2] ? 1 : ir::constant_bits(condition)) {
    run_arm(branch[*known != 0 ? 1 : 2]);
    return after;
  }
  ir::begin_if(condition);
  run_arm(branch[1]);
  if (branch[2] != after) ir::begin_else();
  run_arm(branch[2]);
  ir::end_if();
  return after;
}

// Each case is an `if` on a variable that holds the label of the case to run. One that falls through changes it.
Id Lowerer::run_switch(const Block& block) {
  const Instruction& branch = *block.terminator;
  if (!block.merge || block.merge->op != OpSelectionMerge) fail("an OpSwitch has no OpSelectionMerge");
  const Id after = (*block.merge)[0];
  const ir::Value selector = value_of(branch[0]).front();
  ir::UInt chosen = branch[1];
  std::vector<Id> targets = {branch[1]};
  for (const SwitchCase& entry : switch_cases(binary_, branch)) {
    const ir::Mask matches(emit(ir::Op::equal, selector, ir::constant(selector.type(), entry.value)));
    chosen = ir::select(matches, ir::UInt(entry.target), chosen);
    targets.push_back(entry.target);
  }
  std::ranges::sort(targets, {}, [&](Id target) { return std::pair(frame_->graph.block(target).order, target); });
  targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
  std::erase(targets, after);

  const ir::Variable<ir::UInt> next_case(chosen);
  const Scope switch_scope(*this);
  frame_->exits[after] = {ir::begin_block()};
  for (const Id target : targets) frame_->exits.try_emplace(target, Exit{.next_case = &next_case});
  for (const Id target : targets) {
    const auto exit = frame_->exits.find(target);
    if (exit != frame_->exits.end() && exit->second.next_case == &next_case) frame_->exits.erase(exit);
    const Scope case_scope(*this);
    ir::begin_if(next_case.get() == target);
    run_region(target, after);
    ir::end_if();
  }
  frame_->exits.erase(after);
  ir::end_block();
  return after;
}

}  // namespace tessera::shader::spirv
