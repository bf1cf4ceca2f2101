#pragma once

#include <cstdint>
#include <span>

#include "shader/glsl/preprocess/macros.h"

namespace tessera::shader::glsl {

// Evaluates the integer expressions in the rest of an #if, #elif or #line.
class DirectiveExpression {
 public:
  // A strict one refuses names that are not macros.
  DirectiveExpression(MacroTable& macros, std::span<const Token> line, bool is_strict);

  int64_t evaluate() { return binary(1, /*live=*/true); }
  bool at_end() const { return token_.is(TokenKind::end_of_line); }
  void expect_end() const { expect_end_of_directive(token_); }

 private:
  // An operand that `&&` or `||` skips is not `live`: it may divide by zero.
  int64_t binary(int lowest_precedence, bool live);
  int64_t unary(bool live);
  bool is_defined();
  void advance() { token_ = expander_.next(); }

  MacroTable& macros_;
  TokenReader reader_;
  MacroExpander expander_;
  bool is_strict_;
  Token token_;
  uint32_t depth_ = 0;
};

}  // namespace tessera::shader::glsl
