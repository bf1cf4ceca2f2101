#pragma once

#include <vector>

#include "jit/batch.h"

namespace tessera::jit {

// Turns the IR's constructs into branches and masks. Whenever no lane is left active, the code jumps to the nearest
// place where some may resume.
class ControlFlow {
 public:
  ControlFlow(Writer& writer, Batch& batch);

  void write(ir::ValueId id);  // An instruction of OpClass::control.
  // An exit that all lanes take or none, with code that runs only if they do.
  void exit_together(ir::ValueId id, FunctionRef<void()> before_leaving);

 private:
  struct Construct {
    ir::ValueId begin = ir::no_value;
    bool is_masked_if = false;
    Block next_arm = nullptr;  // Of an if, until its else has begun.
    Block top = nullptr;       // Of a loop.
    Block end = nullptr;
    Block when_empty = nullptr;  // Where the code inside goes when it has no active lane.
    Values entered;              // The lanes that were active at the beginning.
    Values else_lanes;
    Values waiting;  // Locals with the lanes that have reached the end, if some may never do so.
  };

  void begin(ir::ValueId id);
  void begin_if(Construct& construct);
  void begin_arm(ir::ValueId marker, const Values& lanes, Block skip);
  void begin_else(ir::ValueId id);
  void end();
  const Construct& target_of(ir::ValueId exit) const;
  void exit(ir::ValueId id);
  void add_waiting(const Construct& construct, const Values& lanes);
  void go_on_with(const Values& lanes);
  bool is_worth_skipping(ir::ValueId marker) const;

  Writer& writer_;
  Batch& batch_;
  const ir::Function& function_;
  const ir::Analysis& analysis_;
  std::vector<bool> loses_lanes_;  // For each construct: some lanes may exit past its end while others reach it.
  std::vector<Construct> open_;
};

}  // namespace tessera::jit
