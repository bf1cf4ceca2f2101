#pragma once

#include <vector>

#include "jit/addressing.h"

namespace tessera::jit {

class Stores {
 public:
  Stores(Writer& writer, Batch& batch, Addressing& addressing)
      : writer_(writer), batch_(batch), addressing_(addressing), function_(batch.function()) {}

  void write(ir::ValueId id);  // An instruction of OpClass::store.

 private:
  Values storing_lanes(ir::ValueId id);
  std::vector<Values> rows_of_parts(ir::ValueId id);
  Values in_lane_order(const std::vector<Values>& rows_of_parts);

  void store_uniform(ir::ValueId id);
  void store_runs_if_dense(ir::ValueId id);
  void store_per_lane(ir::ValueId id);
  void store_quad(ir::ValueId id);
  void store_quad_lanes(ir::ValueId id, const Values& masks);
  void store_item(ir::ValueId id);

  Writer& writer_;
  Batch& batch_;
  Addressing& addressing_;
  const ir::Function& function_;
  Value discarded_quad_ = nullptr;
};

}  // namespace tessera::jit
