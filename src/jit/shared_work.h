#pragma once

#include <vector>

#include "ir/analysis.h"

namespace tessera::jit {

// A loop that every lane runs equally often can be run once for a whole group of batches, with its body cut into
// stages. This finds the instructions that the group then shares: the constructs that no lanes part in, and the uniform
// work inside them. In a kernel without a loop that gains from it, there are none.
class SharedWork {
 public:
  SharedWork() = default;
  explicit SharedWork(const ir::Function& function);

  bool is_shared(ir::ValueId id) const { return id < is_shared_.size() && is_shared_[id]; }
  // Whether a variable that is not shared is written on the far side of some shared control flow.
  bool outlives_stage(ir::ValueId variable) const { return variable < outlives_.size() && outlives_[variable]; }

 private:
  bool can_share(const ir::Function& function, const ir::Analysis& analysis, ir::ValueId id) const;
  bool has_long_loop(const ir::Function& function, const ir::Analysis& analysis) const;
  void find_lasting_variables(const ir::Function& function);

  std::vector<bool> is_shared_;
  std::vector<bool> outlives_;
};

}  // namespace tessera::jit
