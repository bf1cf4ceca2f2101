#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shader/glsl/diagnostics.h"

namespace tessera::shader::glsl {

enum class TokenKind : uint8_t {
  end,
  end_of_line,
  end_of_macro,  // Marks where a macro's replacement stops, inside the expander only.
  word,
  keyword,  // The parser tells these two from other words, once the version is known.
  type_keyword,
  number,
  stray,  // A character that GLSL lacks: harmless until the parser meets it.
  hash,
  hash_hash,
  left_paren,
  right_paren,
  left_bracket,
  right_bracket,
  left_brace,
  right_brace,
  dot,
  comma,
  colon,
  semicolon,
  question,
  bang,
  tilde,
  increment,
  decrement,
  plus,
  minus,
  star,
  slash,
  percent,
  shift_left,
  shift_right,
  ampersand,
  bar,
  caret,
  less,
  greater,
  less_equal,
  greater_equal,
  equal,
  not_equal,
  logical_and,
  logical_or,
  logical_xor,
  assign,
  compound_assign,
};

struct Token {
  std::string_view text;
  Location location;
  TokenKind kind = TokenKind::end;
  TokenKind operation = TokenKind::end;  // The `+` of `+=`.
  bool follows_space = false;
  bool never_expands = false;  // Names a macro, but was met inside that macro's own replacement.

  bool is(TokenKind other) const { return kind == other; }
  bool is(std::string_view word) const { return kind == TokenKind::word && text == word; }
  bool is_keyword(std::string_view word) const { return kind == TokenKind::keyword && text == word; }
};

// Names a token in a message.
std::string describe(const Token& token);

void expect_end_of_directive(const Token& token);

// How tightly a binary operator binds, from 1 upwards; 0 for any other token.
int precedence(TokenKind kind);

}  // namespace tessera::shader::glsl
