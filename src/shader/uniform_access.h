#pragma once

#include <span>
#include <vector>

#include "ir/builder.h"
#include "shader/memory_layout.h"
#include "shader/module.h"

namespace tessera::shader {

// A part of a uniform, and where it lies.
struct UniformAddress {
  Type type;
  MemoryLayout layout;
  uint32_t buffer = 0;
  ir::Int offset;
  ir::Int sampler;          // The slot of its first sampler.
  uint32_t row_stride = 0;  // Between the components of a column of a row-major matrix. Otherwise zero.

  UniformAddress part(const AccessStep& step) const;
  // Appends each component.
  void load(std::vector<ir::Value>& components) const;
};

// The members, elements, columns or components that an AccessStep can choose from.
uint32_t part_count(const Type& type);
// The step's index, within bounds, if it is known now.
std::optional<uint32_t> constant_index(const Type& type, const AccessStep& step);
// The same, known or not.
ir::Int bounded_index(const Type& type, const AccessStep& step);

// A 32-bit word as a value of the given type.
ir::Value from_word(Scalar scalar, ir::UInt word);

}  // namespace tessera::shader
