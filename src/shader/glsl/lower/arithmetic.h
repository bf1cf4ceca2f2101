#pragma once

#include <span>
#include <vector>

#include "shader/glsl/token.h"
#include "shader/variables/values.h"

// GLSL's operators and constructors, on values that are flat lists of IR scalars.
namespace tessera::shader::glsl {

struct Operand {
  const Type& type;
  std::span<const ir::Value> values;
  bool is_product = false;  // It is written as one and is not precise, so a sum may fuse with it (GLSL 4.60, 4.7.1).
};

Values apply_unary(TokenKind operation, Operand operand);
Values apply_binary(TokenKind operation, Operand left, Operand right);

// Makes a scalar, vector or matrix from the components of its arguments, which are already converted.
Values construct_numeric(BasicType type, BasicType first_argument, Values components);

}  // namespace tessera::shader::glsl
