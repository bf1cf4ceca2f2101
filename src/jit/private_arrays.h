#pragma once

#include "jit/addressing.h"

namespace tessera::jit {

// Arrays live in the scratch memory. Each element has all its lanes side by side, so a uniform index needs no gather.
class PrivateArrays {
 public:
  PrivateArrays(Writer& writer, Batch& batch, Addressing& addressing)
      : writer_(writer), batch_(batch), addressing_(addressing), function_(batch.function()) {}

  void declare(ir::ValueId array);
  void read_element(ir::ValueId id);
  void write_element(ir::ValueId id);

  uint64_t scratch_size() const { return scratch_size_; }

 private:
  ir::Type stored_type(ir::ValueId array) const;
  int64_t element_bytes(ir::ValueId array) const;
  Value element_offset(ir::ValueId array, Value index);
  Value element_address(ir::ValueId array, ir::ValueId uniform_index);
  void spill_lane_offsets(ir::ValueId array, ir::ValueId index);

  Writer& writer_;
  Batch& batch_;
  Addressing& addressing_;
  const ir::Function& function_;
  Spilled lane_offsets_;  // Of the access that is being written.
  uint64_t scratch_size_ = 0;
};

}  // namespace tessera::jit
