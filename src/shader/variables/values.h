#pragma once

#include <vector>

#include "ir/builder.h"
#include "shader/type.h"

namespace tessera::shader {

// A value of any type, as the flat list of its components.
using Values = std::vector<ir::Value>;

// The kind of each component of a type. What is opaque is an integer.
std::vector<Scalar> component_scalars(const Type& type);

ir::Type lane_type(Scalar scalar);
ir::Value make_constant(Scalar scalar, uint64_t bits);
Values make_zeros(const Type& type);
ir::Value convert_scalar(ir::Value value, Scalar from, Scalar to);

// A value of the given type from its words, and the reverse. Only 64-bit types have a high word.
ir::Value from_words(Scalar scalar, ir::UInt low, ir::UInt high = {});
ir::UInt to_word(ir::Value value, bool high = false);

}  // namespace tessera::shader
