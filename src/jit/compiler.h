#pragma once

#include <string>

#include "ir/compiler_protocol.h"

namespace tessera::jit {

// Call once, first. LLVM does not return from an error that it cannot handle: it calls `on_fatal_error`, then exits.
void start_llvm(void (*on_fatal_error)(const char* reason));

ir::CompileResult compile(const ir::Function& kernel, ir::CompileOptions options);

// For developers: what compile() makes of a kernel.
enum class Listing : uint8_t { llvm, assembly };
std::string list(const ir::Function& kernel, ir::CompileOptions options, Listing listing);

}  // namespace tessera::jit
