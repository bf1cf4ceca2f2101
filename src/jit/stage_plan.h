#pragma once

#include <vector>

#include "ir/analysis.h"
#include "jit/shared_work.h"
#include "jit/target.h"

// A processor looks only some 60 vector instructions ahead. A shader is a chain of dependencies many times as long,
// so run from end to end it leaves the processor waiting, and wider batches would spill. Instead we cut it into
// stages. Each is a short loop over a group of batches, whose turns are independent and overlap by themselves.
namespace tessera::jit {

struct StagePlan {
  uint32_t part_count = 1;  // The hardware vectors in a batch.
  uint32_t batches_in_group = 1;
  SharedWork shared;
  // Of each stage. The first starts after the prologue. A stage's shared instructions run before the rest of it.
  std::vector<ir::ValueId> ends;
};

// With `part_count` zero, it is chosen to suit the kernel.
StagePlan plan_stages(const ir::Function& function, const ir::Analysis& analysis, const Target& target,
                      uint32_t part_count);

}  // namespace tessera::jit
