#include "jit/batch_width.h"

namespace tessera::jit {

uint32_t choose_part_count(const ir::Function& function, const ir::Analysis& analysis, const Target& target) {
  constexpr uint32_t largest_to_double = 6000;
  const uint32_t size = function.size() - analysis.prologue_size();
  return size > largest_to_double || target.is_sse2 ? 1 : 2;
}

}  // namespace tessera::jit
