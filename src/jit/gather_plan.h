#pragma once

#include <vector>

#include "ir/analysis.h"

namespace tessera::jit {

// A load with an offset for each lane.
struct Gather {
  ir::ValueId load;
  ir::ValueId distance = ir::no_value;  // From the offsets of the first in its group. At least a quad shares it.
};

// Getting the offsets into scalar registers is the dearest step of a gather. The loads that closely follow one can
// often use its offsets: those of a texture's next row, or of the rest of a wide texel. Returns `first`, and then
// these.
std::vector<Gather> gathers_with(const ir::Function& function, const ir::Analysis& analysis, ir::ValueId first);

// Whether a gather probably reads a texture that is laid over a surface, so that later pixels' texels can be guessed.
bool is_worth_prefetching(const ir::Function& function, const ir::Analysis& analysis, ir::ValueId load);

}  // namespace tessera::jit
