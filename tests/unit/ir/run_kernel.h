#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "base/float_environment.h"
#include "exec/interpreter.h"
#include "ir/function.h"

namespace tessera::ir {

// Returns the work done. The scratch starts as junk, as it may in the driver.
inline uint64_t interpret(const Function& kernel, const void* arguments, uint32_t count, Isa isa = settings().isa) {
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  const exec::Interpreter interpreter(kernel, isa);
  std::vector<Line> scratch(interpreter.scratch_size() / sizeof(Line) + 1);
  std::memset(scratch.data(), 0xa5, scratch.size() * sizeof(Line));
  const FloatEnvironment environment;
  return interpreter.run(arguments, count, scratch[0].bytes);
}

}  // namespace tessera::ir
