#pragma once

#include <cstddef>

#include "ir/builder.h"

// How a kernel reads the structure that it is called with.
namespace tessera::kernels {

// Reads a field of a structure that does not change while the kernel runs.
template <class V>
V field(ir::Pointer structure, size_t offset) {
  return ir::load<V>(structure, static_cast<int32_t>(offset), ir::Access::invariant);
}

template <class V>
V argument(size_t offset) {
  return field<V>(ir::arguments(), offset);
}

// The address of an array or a structure inside the arguments.
inline ir::Pointer argument_address(size_t offset) { return ir::arguments() + static_cast<int32_t>(offset); }

}  // namespace tessera::kernels
