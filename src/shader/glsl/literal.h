#pragma once

#include <cstdint>
#include <string_view>

#include "shader/glsl/token.h"
#include "shader/type.h"

namespace tessera::shader::glsl {

constexpr bool is_hexadecimal(std::string_view text) { return text.starts_with("0x") || text.starts_with("0X"); }

// The value of a number token.
struct Literal {
  Scalar scalar = Scalar::int32;
  bool has_suffix = false;
  uint64_t bits = 0;  // An integer's may be too many for its type.
};
Literal parse_number(const Token& token);

}  // namespace tessera::shader::glsl
