#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/analysis.h"

namespace tessera::jit {

// Which words are known to grow evenly across each eight neighbouring lanes, as the coordinates in a work group do.
class RunStrides {
 public:
  RunStrides(const ir::Function& function, const ir::Analysis& analysis);

  std::optional<uint32_t> of(ir::ValueId id) const { return runs_[id].stride; }

 private:
  struct Run {
    std::optional<uint32_t> stride;
    bool counts_lanes = false;  // The stride is one, from a multiple of eight.
  };

  Run of_arithmetic(const ir::Function& function, ir::ValueId id) const;

  std::vector<Run> runs_;
};

}  // namespace tessera::jit
