#pragma once

#include <cstdint>
#include <optional>

#include "ir/builder.h"
#include "shader/module.h"

namespace tessera::shader {

// The step's index into a value of this type, within bounds, if it is known now.
std::optional<uint32_t> constant_index(const Type& type, const AccessStep& step);
// The same, known or not. An unsized array is bounded later, by its buffer.
ir::Int bounded_index(const Type& type, const AccessStep& step);

}  // namespace tessera::shader
