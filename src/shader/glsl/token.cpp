#include "shader/glsl/token.h"

namespace tessera::shader::glsl {

std::string describe(const Token& token) {
  if (token.is(TokenKind::end)) return "the end of the shader";
  if (token.is(TokenKind::end_of_line)) return "the end of the line";
  const auto first = static_cast<unsigned char>(token.text.front());
  if (first < ' ' || first > '~') return fmt::format("the byte 0x{:02X}", first);
  return fmt::format("{}'{}'", token.is(TokenKind::keyword) ? "the keyword " : "", token.text);
}

void expect_end_of_directive(const Token& token) {
  if (!token.is(TokenKind::end_of_line))
    fail(token.location, "expected the end of the directive, found {}", describe(token));
}

int precedence(TokenKind kind) {
  using enum TokenKind;
  switch (kind) {
    case logical_or: return 1;
    case logical_xor: return 2;
    case logical_and: return 3;
    case bar: return 4;
    case caret: return 5;
    case ampersand: return 6;
    case equal:
    case not_equal: return 7;
    case less:
    case greater:
    case less_equal:
    case greater_equal: return 8;
    case shift_left:
    case shift_right: return 9;
    case plus:
    case minus: return 10;
    case star:
    case slash:
    case percent: return 11;
    default: return 0;
  }
}

}  // namespace tessera::shader::glsl
