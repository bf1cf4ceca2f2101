#pragma once

#include <map>
#include <tuple>

#include "jit/batch.h"

namespace tessera::jit {

// Interpolation subtracts one vertex from another, word by word. Where the records are still whole in their vectors,
// one operation on them serves all four words.
class RecordArithmetic {
 public:
  RecordArithmetic(Writer& writer, const Batch& batch) : writer_(writer), batch_(batch) {}

  bool can_compute(ir::ValueId id) const;
  Forms compute(ir::ValueId id);
  // Where control flows, earlier results may not have been computed.
  void forget() { results_.clear(); }

 private:
  Writer& writer_;
  const Batch& batch_;
  std::map<std::tuple<ir::Op, Value, Value>, Values> results_;  // By the first part of each operand.
};

}  // namespace tessera::jit
