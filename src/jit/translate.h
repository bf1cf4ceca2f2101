#pragma once

#include <llvm-c/Types.h>

#include <cstdint>

#include "jit/target.h"

namespace tessera::ir {
class Function;
}

namespace tessera::jit {

struct Translation {
  uint64_t scratch_size = 0;
  uint32_t batches_in_group = 1;  // For buffer_values_between_stages().
};

// Adds `kernel` to the module as the function Writer::entry_name.
// A batch has `part_count` hardware vectors; with zero, as many as suit the kernel.
Translation translate(const ir::Function& kernel, const Target& target, uint32_t part_count, LLVMModuleRef module);

}  // namespace tessera::jit
