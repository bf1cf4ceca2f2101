#pragma once

// Executors know no barriers. A kernel that has some is cut into phases, each a kernel that runs over all items before
// the next begins. There is a cut at each barrier, and wherever control flow joins in a construct that holds one. What
// outlives a phase is kept in a frame, which is the phases' argument.
//
// The phases are numbered in program order. Always running the lowest that some item waits for makes the whole call
// diverge and join again as one batch of lanes would, so even a barrier that only some items reach does no harm.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ir/function.h"

namespace tessera::ir {

struct TimeLimit;

// The head of a frame. Two banks of uniform values follow: a phase reads the first and writes the second, which is
// then copied back, so that every batch reads the same. After them come the rows.
struct Frame {
  const void* arguments;
  std::byte* rows;        // Each has a word for every item. The first is the phase that the item waits for.
  TimeLimit* time_limit;  // Set by a phase that is part of a loop.
  uint32_t is_overdue;    // The answer that such a phase gets.
  uint32_t row_bytes;     // Room for a multiple of max_lanes words.
  uint32_t witness;       // An item that waits for this phase. The lanes that do not run it borrow its values.
  uint32_t phase;
};

struct Phase {
  Function function;
  bool is_uniform = false;  // It does the same for every item, so one will do.
};

struct PhasedKernel {
  std::vector<Phase> phases;
  uint32_t bank_size = 1;  // In values of 8 bytes. The first is the next phase, unless the items may diverge.
  uint64_t row_count = 1;
  bool may_diverge = false;
};

bool has_barriers(const Function& kernel);
PhasedKernel split_into_phases(const Function& kernel);  // The kernel is optimised; its phases are not yet.

}  // namespace tessera::ir
