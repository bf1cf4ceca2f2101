// The passes, in their order.

#include "ir/passes.h"

namespace tessera::ir {

void optimise(Function& function) {
  // Unrolling makes indices constant, and the arrays that then split may hold more indices or loop bounds.
  constexpr int max_splits = 3;
  function = rewrite(function);
  for (int round = 0; round < max_splits && split_arrays(function); ++round) function = rewrite(function);
  schedule(function);
  canonicalise_visible_nans(function);
}

}  // namespace tessera::ir
