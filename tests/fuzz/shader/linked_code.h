#pragma once

#include <cstdlib>
#include <iostream>
#include <string>

#include "ir/function.h"
#include "shader/linker.h"

namespace tessera::shader {

// Links the modules. Whatever links must have valid IR.
inline void link_and_verify(std::span<const Ref<const Module>> modules, const LinkOptions& options) {
  LinkLog log;
  const auto program = link(modules, options, log);
  if (!program) return;
  for (const auto& stage : program->code->stages) {
    const std::string fault = stage ? ir::verify(*stage) : "";
    if (fault.empty()) continue;
    std::cerr << fault << "\n";
    std::abort();
  }
}

}  // namespace tessera::shader
