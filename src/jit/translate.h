#pragma once

#include <llvm-c/Types.h>

#include <cstdint>

#include "jit/target.h"

namespace tessera::ir {
class Function;
}

namespace tessera::jit {

// Adds `kernel` to the module as the function Writer::entry_name, and returns the bytes of scratch memory it needs.
uint64_t translate(const ir::Function& kernel, const Target& target, LLVMModuleRef module);

}  // namespace tessera::jit
