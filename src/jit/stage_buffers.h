#pragma once

#include <cstdint>

namespace llvm {
class Function;
}

namespace tessera::jit {

// Translation writes a value's later uses as if its stage had run for one batch only. This keeps a copy for each batch
// of the group on the stack. A stage is a loop with a counter of Writer::stage().
void buffer_values_between_stages(llvm::Function& function, uint32_t batches_in_group);

}  // namespace tessera::jit
