#pragma once

#include <cstdint>
#include <vector>

#include "ir/op.h"

namespace tessera::ir {

class Function;

// A storage buffer that a shader only accumulates into, as for a histogram: every access is the same associative
// atomic, and no result is used. Partial results can therefore be combined in any grouping.
struct Tally {
  uint32_t slot;
  AtomicOp op;
};

std::vector<Tally> find_tallies(const Function& shader);

}  // namespace tessera::ir
