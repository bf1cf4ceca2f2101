#include "shader/variables/indices.h"

#include <algorithm>

#include "shader/type_parts.h"

namespace tessera::shader {

// The last part of an unsized array wraps to UINT32_MAX, which bounds nothing.
std::optional<uint32_t> constant_index(const Type& type, const AccessStep& step) {
  const std::optional<uint64_t> index = step.dynamic_index ? constant_bits(*step.dynamic_index) : step.index;
  if (!index) return std::nullopt;
  return static_cast<uint32_t>(std::min<uint64_t>(*index, part_count(type) - 1));
}

ir::Int bounded_index(const Type& type, const AccessStep& step) {
  if (const std::optional<uint32_t> index = constant_index(type, step)) return *index;
  if (type.is_unsized_array()) return ir::Int(*step.dynamic_index);
  return ir::Int(min(ir::UInt(*step.dynamic_index), part_count(type) - 1));
}

}  // namespace tessera::shader
