#pragma once

#include "jit/addressing.h"

namespace tessera::jit {

class Atomics {
 public:
  Atomics(Writer& writer, Batch& batch, Addressing& addressing)
      : writer_(writer), batch_(batch), addressing_(addressing), function_(batch.function()) {}

  void write(ir::ValueId id);  // An Op::atomic.

 private:
  ir::AtomicOp op_of(ir::ValueId id) const { return static_cast<ir::AtomicOp>(function_[id].immediate); }
  bool is_used(ir::ValueId id) const;

  Value combine(ir::AtomicOp op, Value old, Value operand, Value comparator = nullptr);
  Value combine_floats(ir::AtomicOp op, Value old, Value operand, Value comparator);
  Value apply(ir::ValueId id, Value offset, Value operand, Value comparator);
  Value apply_until_unchallenged(ir::AtomicOp op, Value address, Value operand, Value comparator);
  Values apply_once_for_all(ir::ValueId id, const Values& lanes);
  Values apply_lane_by_lane(ir::ValueId id, const Values& lanes);

  Writer& writer_;
  Batch& batch_;
  Addressing& addressing_;
  const ir::Function& function_;
};

}  // namespace tessera::jit
