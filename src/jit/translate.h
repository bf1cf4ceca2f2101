#pragma once

#include <llvm-c/Types.h>

#include <cstdint>

#include "jit/target.h"

namespace tessera::ir {
class Function;
}

namespace tessera::jit {

// Adds `kernel` to the module as the function Writer::entry_name, and returns the bytes of scratch memory it needs.
// A batch has `part_count` hardware vectors; with zero, as many as suit the kernel.
uint64_t translate(const ir::Function& kernel, const Target& target, uint32_t part_count, LLVMModuleRef module);

}  // namespace tessera::jit
