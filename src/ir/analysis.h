#pragma once

#include <cstdint>
#include <vector>

#include "ir/function.h"

namespace tessera::ir {

// Which lanes, active or not, are sure to hold the same value: all of a batch, or the four of each quad.
enum class Shape : uint8_t { uniform, quad, varying };

// The lanes that "uniform" speaks of. Two batches of one call may get different answers from any() and from memory.
enum class Span : uint8_t { batch, call };

// What both executors need to know about a function. They must follow it exactly, because it decides what inactive
// lanes hold, and quad operations can see those.
class Analysis {
 public:
  explicit Analysis(const Function& function, Span span = Span::batch);

  // Of a value or a variable. Arrays are varying.
  Shape shape(ValueId id) const { return facts_[id].shape; }

  // For a begin_if, begin_block or begin_loop: lanes that enter together may reach its end by different routes or at
  // different times. Otherwise it needs only real branches.
  // For an exit: it may be taken by only some of the lanes that are still inside its target. Even if not, lanes may be
  // waiting at the end of a divergent target.
  // For a write: it must keep the variable's value in inactive lanes.
  // For anything else: it is inside a divergent construct, so more lanes may be inactive than those past the count.
  bool is_divergent(ValueId id) const { return facts_[id].is_divergent; }

  // The begin instruction of the innermost construct around `id`, or no_value. A begin_else and an end count as inside.
  ValueId parent(ValueId id) const { return facts_[id].parent; }
  ValueId end_of(ValueId begin) const { return facts_[begin].end; }
  ValueId else_of(ValueId begin_if) const { return facts_[begin_if].begin_else; }  // Or no_value.

  // The instructions before this one are uniform and the same for every batch, so they need run only once for each
  // call with a count above zero. optimise() moves all that it can there.
  uint32_t prologue_size() const { return prologue_size_; }

 private:
  struct Facts {
    ValueId parent = no_value;
    ValueId end = no_value;
    ValueId begin_else = no_value;
    Shape shape = Shape::uniform;
    bool is_divergent = false;
  };

  void find_constructs(const Function& function);
  bool propagate(const Function& function);
  Shape result_shape(const Function& function, ValueId id) const;

  std::vector<Facts> facts_;
  uint32_t prologue_size_ = 0;
  Span span_;
};

}  // namespace tessera::ir
