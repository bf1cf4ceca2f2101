#include "shader/glsl/preprocess/directive_expression.h"

#include "shader/glsl/literal.h"

namespace tessera::shader::glsl {
namespace {

using enum TokenKind;

int64_t divide(const Token& operation, int64_t left, int64_t right) {
  if (right == 0) fail(operation.location, "this directive divides by zero");
  if (right == -1) return operation.is(slash) ? static_cast<int64_t>(-static_cast<uint64_t>(left)) : 0;
  return operation.is(slash) ? left / right : left % right;
}

int64_t apply(const Token& operation, int64_t left, int64_t right) {
  const auto wrapping_left = static_cast<uint64_t>(left);
  const auto wrapping_right = static_cast<uint64_t>(right);
  switch (operation.kind) {
    case logical_or: return left != 0 || right != 0;
    case logical_and: return left != 0 && right != 0;
    case bar: return left | right;
    case caret: return left ^ right;
    case ampersand: return left & right;
    case equal: return left == right;
    case not_equal: return left != right;
    case less: return left < right;
    case greater: return left > right;
    case less_equal: return left <= right;
    case greater_equal: return left >= right;
    case shift_left: return left << (right & 63);
    case shift_right: return left >> (right & 63);
    case plus: return static_cast<int64_t>(wrapping_left + wrapping_right);
    case minus: return static_cast<int64_t>(wrapping_left - wrapping_right);
    case star: return static_cast<int64_t>(wrapping_left * wrapping_right);
    case slash:
    case percent: return divide(operation, left, right);
    default: fail(operation.location, "directives have no operator '{}'", operation.text);
  }
}

}  // namespace

DirectiveExpression::DirectiveExpression(MacroTable& macros, std::span<const Token> line, bool is_strict)
    : macros_(macros), reader_(line), expander_(macros, reader_), is_strict_(is_strict) {
  advance();
}

int64_t DirectiveExpression::binary(int lowest_precedence, bool live) {
  const NestingGuard guard(depth_, token_.location);
  int64_t left = unary(live);
  while (precedence(token_.kind) >= lowest_precedence) {
    const Token operation = token_;
    advance();
    const bool is_decided = operation.is(left != 0 ? logical_or : logical_and);
    const int64_t right = binary(precedence(operation.kind) + 1, live && !is_decided);
    if (live) left = apply(operation, left, right);
  }
  return left;
}

int64_t DirectiveExpression::unary(bool live) {
  const NestingGuard guard(depth_, token_.location);
  const Token first = token_;
  if (first.is("defined")) return is_defined();
  advance();
  switch (first.kind) {
    case word:
      if (live && is_strict_) fail(first.location, "'{}' is not a macro, which GLSL ES does not take as 0", first.text);
      return 0;
    case plus: return unary(live);
    case minus: return apply(first, 0, unary(live));
    case tilde: return ~unary(live);
    case bang: return unary(live) == 0;
    case number: {
      const Literal literal = parse_number(first);
      if (is_floating(literal.scalar)) fail(first.location, "directives take integers, not {}", first.text);
      return static_cast<int64_t>(literal.bits);
    }
    case left_paren: {
      const int64_t value = binary(1, live);
      if (!token_.is(right_paren)) fail(token_.location, "expected ')', found {}", describe(token_));
      advance();
      return value;
    }
    default: fail(first.location, "expected an integer expression, found {}", describe(first));
  }
}

bool DirectiveExpression::is_defined() {
  Token name = expander_.next_unexpanded();
  const bool has_parentheses = name.is(left_paren);
  if (has_parentheses) name = expander_.next_unexpanded();
  if (!name.is(word)) fail(name.location, "expected a macro name after 'defined', found {}", describe(name));
  if (has_parentheses && !expander_.next_unexpanded().is(right_paren)) {
    fail(name.location, "expected ')' after 'defined({}'", name.text);
  }
  advance();
  return macros_.find(name.text) != nullptr;
}

}  // namespace tessera::shader::glsl
