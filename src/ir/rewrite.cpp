// The main pass: one walk over a function that emits it anew, knowing the value of each variable at each point.
// Because control flow is structured, this builds SSA form, propagates constants through branches and unrolls loops at
// once, with no graph. It keeps its own stack, so deep nesting costs none of the caller's.

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "ir/emitter.h"
#include "ir/passes.h"

namespace tessera::ir {
namespace {

// In units of OpInfo::cost. A branch costs a test of the mask and often a misprediction.
constexpr uint32_t max_flattened_cost = 16;
// The compiler's time grows with the code, while a long body gains little from being repeated.
constexpr uint32_t max_unrolled_cost = 1600;
constexpr uint32_t max_unrolled_turns = 32;
constexpr uint64_t max_unrolling_steps = 20000;  // Bounds the work on bodies that fold to nothing.

// What one look at a construct of the source tells.
struct Construct {
  ValueId begin = no_value;
  ValueId begin_else = no_value;
  ValueId end = no_value;
  ValueId exit_target = no_value;  // The outermost construct that an exit directly inside names.
  std::vector<ValueId> written;    // The variables that are declared outside and written inside.
  uint32_t cost = 0;               // Of running it in every lane; above max_flattened_cost if that is unsafe.
  bool may_unroll = true;
};

uint32_t speculation_cost(const Instruction& instruction) {
  constexpr uint32_t unsafe = max_flattened_cost + 1;
  const OpInfo& op_info = info(instruction.op);
  switch (op_info.op_class) {
    case OpClass::load: return instruction.has(Flags::anywhere) ? op_info.cost : unsafe;
    case OpClass::storage: return instruction.op == Op::write_element ? unsafe : op_info.cost;
    case OpClass::control: return instruction.op == Op::begin_block || instruction.op == Op::begin_loop ? unsafe : 0;
    case OpClass::lane_query:
    case OpClass::store:
    case OpClass::synchronisation:
    case OpClass::shader_load:
    case OpClass::shader_effect: return unsafe;
    default: return op_info.cost;
  }
}

// In the order in which they begin. For a begin instruction, numbers[id] is set to its index there.
std::vector<Construct> survey(const Function& function, std::vector<ValueId>& numbers) {
  std::vector<Construct> constructs;
  std::vector<uint32_t> open;
  std::vector<ValueId> last_set(function.size());
  for (ValueId id = 0; id < function.size(); ++id) {
    const Op op = function[id].op;
    if (!open.empty()) constructs[open.back()].cost += speculation_cost(function[id]);
    if (begins_construct(op)) {
      numbers[id] = constructs.size();
      open.push_back(constructs.size());
      constructs.push_back({.begin = id});
    } else if (op == Op::begin_else) {
      constructs[open.back()].begin_else = id;
    } else if (op == Op::end) {
      Construct& inner = constructs[open.back()];
      inner.end = id;
      open.pop_back();
      if (!open.empty()) constructs[open.back()].cost += inner.cost;
    } else if (op == Op::exit) {
      ValueId& target = constructs[open.back()].exit_target;
      target = std::min(target, function.operand(id, 0));
    } else if (op == Op::variable) {
      last_set[id] = id;
    } else if (op == Op::write || op == Op::carry) {
      // The constructs that began before the variable was last set have it already, or declare it.
      const ValueId variable = function.operand(id, 0);
      for (auto it = open.rbegin(); it != open.rend() && constructs[*it].begin > last_set[variable]; ++it) {
        constructs[*it].written.push_back(variable);
      }
      last_set[variable] = id;
    }
  }
  return constructs;
}

// How one variable of the source gets through one construct.
struct Merge {
  ValueId source = no_value;
  ValueId on_entry = no_value;
  ValueId phi = no_value;      // The new variable that takes its value out.
  ValueId held = no_value;     // What the phi is known to hold, in every lane that is still inside.
  ValueId carrier = no_value;  // In a loop, the new variable that takes it to the next turn.
  ValueId saved = no_value;    // Its value at the top of a loop, or after the first arm of a flattened if.
  bool is_written = false;     // Whether the phi has been.
};

enum class Form : uint8_t {
  branch,
  chosen_arm,  // An if whose condition is constant.
  flattened,   // An if whose arms both run, followed by selects.
  block,
  loop,
  unrolled,  // A loop that is emitted as a block holding each turn, until that proves too much.
};

// What lies between the start of a construct and an edge that leaves it.
enum class Route : uint8_t { straight, through_branch, through_loop };

// A construct that is being emitted.
struct Frame {
  Construct* construct = nullptr;
  Form form = Form::block;
  std::vector<Merge> merges;
  ValueId begin = no_value;  // The new construct.
  ValueId condition = no_value;
  bool in_else = false;
  bool first_arm_ends = false;  // Rather than leaving through an exit.
  bool has_exits = false;

  // For an unrolled loop.
  uint32_t size_before = 0;
  uint64_t steps_before = 0;
  uint32_t turns = 0;
  bool passed_constant_exit = false;  // In this turn. Without one, the count of turns is not known.
};

class Rewriter {
 public:
  explicit Rewriter(const Function& source)
      : source_(source), values_(source.size(), no_value), constructs_(survey(source, values_)) {
    emitter_.add_data(source.data);
  }

  Function run() {
    for (; next_ < source_.size(); ++steps_) visit(next_++);
    return emitter_.finish();
  }

 private:
  ValueId operand(ValueId id, uint32_t index) const { return values_[source_.operand(id, index)]; }
  Type type_of(const Merge& merge) const { return source_[merge.source].type; }

  void visit(ValueId id) {
    switch (source_[id].op) {
      case Op::nop: return;
      case Op::variable:
      case Op::read: values_[id] = operand(id, 0); return;
      case Op::write:
      case Op::carry: values_[source_.operand(id, 0)] = operand(id, 1); return;
      case Op::begin_if: return enter_if(constructs_[values_[id]], operand(id, 0));
      case Op::begin_else: return enter_else();
      case Op::begin_block: return enter_block(constructs_[values_[id]], Form::block);
      case Op::begin_loop: {
        Construct& loop = constructs_[values_[id]];
        return loop.may_unroll ? enter_block(loop, Form::unrolled) : enter_loop(loop);
      }
      case Op::end: return end_construct();
      case Op::exit: return exit(constructs_[operand(id, 0)], operand(id, 1));
      default: values_[id] = emitter_.emit(source_[id], renamed(source_.operands(id), values_));
    }
  }

  Frame& push_frame(Construct& construct, Form form) {
    Frame& frame = frames_.emplace_back(Frame{.construct = &construct, .form = form});
    frame.size_before = emitter_.function().size();
    frame.steps_before = steps_;
    if (form == Form::chosen_arm) return frame;
    frame.merges.reserve(construct.written.size());
    for (const ValueId variable : construct.written) {
      Merge& merge = frame.merges.emplace_back(Merge{.source = variable, .on_entry = values_[variable]});
      if (form != Form::loop) merge.held = merge.on_entry;
      if (form != Form::flattened) merge.phi = emitter_.emit(Op::variable, type_of(merge), {merge.on_entry});
    }
    return frame;
  }

  // After a construct, or an exit, that no lane gets past, skips to where the innermost arm or construct ends.
  void resume(bool reachable) {
    reachable_ = reachable;
    if (reachable) return;
    const Frame& frame = frames_.back();
    next_ =
        frame.construct->begin_else != no_value && !frame.in_else ? frame.construct->begin_else : frame.construct->end;
  }

  void restore_entry_values(const Frame& frame) {
    for (const Merge& merge : frame.merges) values_[merge.source] = merge.on_entry;
  }

  // Before an edge that leaves the frame's construct. A write before a conditional exit also reaches lanes that stay.
  void write_phis(Frame& frame, Route route) {
    for (Merge& merge : frame.merges) {
      const ValueId value = values_[merge.source];
      if (value == merge.held && route != Route::through_loop) continue;
      emitter_.emit(Op::write, Type::none, {merge.phi, value});
      merge.is_written = true;
      if (frame.form != Form::branch) merge.held = route == Route::straight ? value : no_value;
    }
  }

  void end_and_read_phis(const Frame& frame) {
    emitter_.emit(Op::end, Type::none);
    for (const Merge& merge : frame.merges) {
      values_[merge.source] = merge.is_written ? emitter_.emit(Op::read, type_of(merge), {merge.phi}) : merge.on_entry;
    }
  }

  void enter_if(Construct& construct, ValueId condition) {
    if (const std::optional<uint64_t> bits = emitter_.constant_bits(condition)) {
      note_skipped_exits(construct);
      push_frame(construct, Form::chosen_arm).in_else = *bits == 0;
      if (*bits == 0) next_ = construct.begin_else != no_value ? construct.begin_else + 1 : construct.end;
      return;
    }
    Frame& frame = push_frame(construct, construct.cost <= max_flattened_cost ? Form::flattened : Form::branch);
    frame.condition = condition;
    if (frame.form == Form::branch) emitter_.emit(Op::begin_if, Type::none, {condition});
  }

  // `if (i >= n) break;` is as good as a conditional exit.
  void note_skipped_exits(const Construct& construct) {
    for (Frame& frame : frames_) {
      frame.passed_constant_exit |= frame.construct->begin == construct.exit_target;
    }
  }

  void enter_else() {
    Frame& frame = frames_.back();
    frame.in_else = true;
    if (frame.form == Form::chosen_arm) {
      next_ = frame.construct->end;
      return;
    }
    if (frame.form == Form::branch) {
      if (reachable_) write_phis(frame, Route::straight);
      emitter_.emit(Op::begin_else, Type::none);
    }
    for (Merge& merge : frame.merges) merge.saved = values_[merge.source];
    restore_entry_values(frame);
    frame.first_arm_ends = reachable_;
    reachable_ = true;
  }

  bool end_if(Frame& frame) {
    if (!frame.in_else) enter_else();
    if (frame.form == Form::branch) {
      if (reachable_) write_phis(frame, Route::straight);
      end_and_read_phis(frame);
    } else if (frame.first_arm_ends) {
      for (const Merge& merge : frame.merges) {
        ValueId& value = values_[merge.source];
        value =
            reachable_ ? emitter_.emit(Op::select, type_of(merge), {frame.condition, merge.saved, value}) : merge.saved;
      }
    }
    return frame.first_arm_ends || reachable_;
  }

  void enter_block(Construct& construct, Form form) {
    Frame& frame = push_frame(construct, form);
    frame.begin = emitter_.emit(Op::begin_block, Type::none);
  }

  bool end_block(Frame& frame) {
    if (!frame.has_exits) {
      emitter_.dissolve_block();
      return reachable_;
    }
    if (reachable_) write_phis(frame, Route::straight);
    end_and_read_phis(frame);
    return true;
  }

  void enter_loop(Construct& construct) {
    Frame& frame = push_frame(construct, Form::loop);
    for (Merge& merge : frame.merges) merge.carrier = emitter_.emit(Op::variable, type_of(merge), {merge.on_entry});
    frame.begin = emitter_.emit(Op::begin_loop, Type::none);
    for (Merge& merge : frame.merges) {
      merge.saved = values_[merge.source] = emitter_.emit(Op::read, type_of(merge), {merge.carrier});
    }
  }

  // The code after a loop stays even if nothing leaves it: splice() adds an exit for when time runs out.
  bool end_loop(const Frame& frame) {
    for (const Merge& merge : frame.merges) {
      if (!reachable_ || values_[merge.source] == merge.saved) continue;
      emitter_.emit(Op::carry, Type::none, {merge.carrier, values_[merge.source]});
    }
    end_and_read_phis(frame);
    return true;
  }

  uint32_t cost_since(uint32_t first) const {
    uint32_t cost = 0;
    const Function& function = emitter_.function();
    for (ValueId id = first; id < function.size(); ++id)
      cost += emitter_.is_invariant(id) ? 0 : info(function[id].op).cost;
    return cost;
  }

  // Starts the next turn, or takes back all the turns so far and starts again with a real loop.
  void end_unrolled_turn(Frame& frame) {
    Construct& construct = *frame.construct;
    next_ = construct.begin + 1;
    if (std::exchange(frame.passed_constant_exit, false) && ++frame.turns <= max_unrolled_turns &&
        steps_ - frame.steps_before <= max_unrolling_steps && cost_since(frame.size_before) <= max_unrolled_cost) {
      return;
    }
    construct.may_unroll = false;
    emitter_.dissolve_block();
    emitter_.truncate(frame.size_before);
    restore_entry_values(frame);
    frames_.pop_back();
    enter_loop(construct);
  }

  void end_construct() {
    Frame& frame = frames_.back();
    if (frame.form == Form::unrolled && reachable_) return end_unrolled_turn(frame);
    const bool reachable = close(frame);
    frames_.pop_back();
    resume(reachable);
  }

  // Returns whether a lane can get past the construct.
  bool close(Frame& frame) {
    switch (frame.form) {
      case Form::chosen_arm: return reachable_;
      case Form::branch:
      case Form::flattened: return end_if(frame);
      case Form::block:
      case Form::unrolled: return end_block(frame);
      case Form::loop: return end_loop(frame);
    }
    unreachable();
  }

  // Whether the construct has left no trace in the new function so far.
  static bool is_transparent(const Frame& frame) {
    return frame.form == Form::chosen_arm ||
           ((frame.form == Form::block || frame.form == Form::unrolled) && !frame.has_exits);
  }

  // The turns of an unrolled loop may yet be taken back, along with the writes in them.
  static Route route_through(const Frame& frame) {
    if (frame.form == Form::loop) return Route::through_loop;
    const bool is_straight = frame.form == Form::flattened || (is_transparent(frame) && frame.form != Form::unrolled);
    return is_straight ? Route::straight : Route::through_branch;
  }

  void exit(const Construct& construct, ValueId condition) {
    const auto found = std::find_if(frames_.rbegin(), frames_.rend(),
                                    [&](const Frame& frame) { return frame.construct == &construct; });
    Frame& target = *found;
    const std::span<const Frame> inner(found.base(), frames_.end());
    const std::optional<uint64_t> bits = emitter_.constant_bits(condition);
    if (bits == 0) {
      target.passed_constant_exit = true;
      return;
    }
    if (bits && target.form != Form::loop && std::ranges::all_of(inner, is_transparent)) return run_into_end(construct);

    Route route = Route::straight;
    for (const Frame& frame : inner) {
      route = std::max(route, route_through(frame));
      if (frame.form != Form::flattened) continue;
      const ValueId in_arm = frame.in_else ? emitter_.invert(frame.condition) : frame.condition;
      condition = emitter_.emit(Op::bit_and, Type::mask, {condition, in_arm});
    }
    // What an abandoned loop leaves does not matter, and keeping it up to date would slow every turn.
    if (emitter_.function()[condition].op != Op::is_overdue) write_phis(target, route);
    emitter_.emit(Op::exit, Type::none, {target.begin, condition});
    target.has_exits = true;
    resume(!bits);
  }

  // Every lane takes this exit, and only dead code lies between it and its target's end.
  void run_into_end(const Construct& construct) {
    for (bool done = false; !done; frames_.pop_back()) {
      done = frames_.back().construct == &construct;
      close(frames_.back());
    }
    next_ = construct.end + 1;
  }

  const Function& source_;
  // For each instruction of the source: its new value; a variable's current value; a construct's index.
  std::vector<ValueId> values_;
  std::vector<Construct> constructs_;
  std::vector<Frame> frames_;
  Emitter emitter_;
  ValueId next_ = 0;
  uint64_t steps_ = 0;
  bool reachable_ = true;
};

}  // namespace

Function rewrite(const Function& function) { return Rewriter(function).run(); }

}  // namespace tessera::ir
