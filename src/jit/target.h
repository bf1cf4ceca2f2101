#pragma once

#include <cstdint>

#include "base/settings.h"

namespace tessera::jit {

// What the processor that we compile for can do. Its architecture is that of this program.
struct Target {
  const char* processor;  // LLVM's name.
  uint32_t width;         // The 32-bit lanes in a vector register.
  uint32_t registers;
  bool is_x86;
  bool is_sse2;  // It cannot fuse, round or convert halves, and lacks the multiplies of SSSE3.
  bool has_mask_registers;
};

constexpr Target target_for([[maybe_unused]] Isa isa) {
#ifdef __x86_64__
  constexpr Target targets[] = {
      {.processor = "x86-64", .width = 4, .registers = 16, .is_x86 = true, .is_sse2 = true},
      {.processor = "x86-64-v3", .width = 8, .registers = 16, .is_x86 = true},
      {.processor = "x86-64-v4", .width = 16, .registers = 32, .is_x86 = true, .has_mask_registers = true},
  };
  return targets[static_cast<size_t>(isa)];
#else
  return {.processor = "generic", .width = 4, .registers = 32};
#endif
}

}  // namespace tessera::jit
