#pragma once

#include "ir/analysis.h"
#include "jit/target.h"

namespace tessera::jit {

// How many hardware vectors make a batch: 1, 2 or 4. More of them hide the latency of long chains of arithmetic, but
// spill more registers, take longer to compile, and keep more lanes waiting for the slowest one in a loop.
uint32_t choose_part_count(const ir::Function& function, const ir::Analysis& analysis, const Target& target);

}  // namespace tessera::jit
