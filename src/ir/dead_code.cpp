#include "ir/passes.h"

namespace tessera::ir {
namespace {

bool is_root(Op op) {
  const OpClass op_class = info(op).op_class;
  return op_class == OpClass::store || op_class == OpClass::synchronisation || op_class == OpClass::shader_effect ||
         op == Op::begin_loop;
}

}  // namespace

// An instruction needs its operands and the construct around it. Writes, exits, elses and ends are the followers of a
// variable, an array or a construct, and are needed exactly when that is.
std::vector<bool> find_live(const Function& function) {
  struct Links {
    ValueId parent = no_value;
    ValueId first_follower = no_value;
    ValueId next_follower = no_value;
  };
  std::vector<Links> links(function.size());
  std::vector<bool> live(function.size());
  std::vector<ValueId> pending;
  const auto mark = [&](ValueId id) {
    if (id == no_value || live[id]) return;
    live[id] = true;
    pending.push_back(id);
  };
  const auto follow = [&](ValueId id, ValueId leader) {
    links[id].next_follower = links[leader].first_follower;
    links[leader].first_follower = id;
  };

  ValueId innermost = no_value;
  for (ValueId id = 0; id < function.size(); ++id) {
    // This may be used outside its construct, if it is to move to the front. If not, its users keep that alive.
    links[id].parent = can_be_invariant(function[id]) ? no_value : innermost;
    switch (function[id].op) {
      case Op::begin_if:
      case Op::begin_block:
      case Op::begin_loop: innermost = id; break;
      case Op::begin_else: follow(id, innermost); break;
      case Op::end:
        follow(id, innermost);
        innermost = links[innermost].parent;
        break;
      case Op::write:
      case Op::carry:
      case Op::write_element:
      case Op::exit: follow(id, function.operand(id, 0)); break;
      default: break;
    }
    if (is_root(function[id].op)) mark(id);
  }

  while (!pending.empty()) {
    const ValueId id = pending.back();
    pending.pop_back();
    mark(links[id].parent);
    for (const ValueId operand : function.operands(id)) mark(operand);
    for (ValueId other = links[id].first_follower; other != no_value; other = links[other].next_follower) mark(other);
  }
  return live;
}

}  // namespace tessera::ir
