#pragma once

#include "jit/batch.h"
#include "jit/stage_plan.h"

namespace tessera::jit {

// The IR's variables. The forms of one are its LLVM locals; if it outlives a stage, those are arrays with an element
// for each batch of the group.
class Variables {
 public:
  Variables(Writer& writer, Batch& batch, const StagePlan& plan)
      : writer_(writer), batch_(batch), function_(batch.function()), plan_(plan) {}

  void start_batch(Value number_in_group) { number_in_group_ = number_in_group; }
  void write(ir::ValueId id);  // A variable, read, write or carry.
  // For the exit of a loop whose time has run out. Unless its results are set there too, each turn must keep the
  // last's.
  void reset_results(ir::ValueId loop);

 private:
  void declare(ir::ValueId variable);
  Values read(ir::ValueId variable);
  void assign(ir::ValueId variable, ir::ValueId value, bool is_masked);

  Writer& writer_;
  Batch& batch_;
  const ir::Function& function_;
  const StagePlan& plan_;
  Value number_in_group_ = nullptr;
};

}  // namespace tessera::jit
