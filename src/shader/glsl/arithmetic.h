#pragma once

#include <span>
#include <vector>

#include "ir/builder.h"
#include "shader/glsl/token.h"
#include "shader/type.h"

// GLSL's operators and constructors, on values that are flat lists of IR scalars.
namespace tessera::shader::glsl {

using Values = std::vector<ir::Value>;

struct Operand {
  const Type& type;
  std::span<const ir::Value> values;
  bool is_product = false;  // It is written as one and is not precise, so a sum may fuse with it (GLSL 4.60, 4.7.1).
};

// The kind of each component of a type. What is opaque is an integer.
std::vector<Scalar> component_scalars(const Type& type);

ir::Type lane_type(Scalar scalar);
ir::Value make_constant(Scalar scalar, uint64_t bits);
Values make_zeros(const Type& type);
ir::Value convert_scalar(ir::Value value, Scalar from, Scalar to);
ir::Value select_value(ir::Mask condition, ir::Value if_true, ir::Value if_false);

Values apply_unary(TokenKind operation, Operand operand);
Values apply_binary(TokenKind operation, Operand left, Operand right);

// Makes a scalar, vector or matrix from the components of its arguments, which are already converted.
Values construct_numeric(BasicType type, BasicType first_argument, Values components);

}  // namespace tessera::shader::glsl
