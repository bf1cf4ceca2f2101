#include "shader/glsl/parse/parser.h"

namespace tessera::shader::glsl {

using enum TokenKind;

Parser::Node Parser::parse_expression() {
  const Node first = parse_assignment();
  if (!peek().is(comma)) return first;
  Expressions::Nodes operands{first};
  while (accept(comma)) operands.push_back(parse_assignment());
  return expressions_.sequence(first->location, std::move(operands));
}

Parser::Node Parser::parse_assignment() {
  const Node target = parse_conditional();
  if (!peek().is(assign) && !peek().is(compound_assign)) return target;
  const NestingGuard guard(depth_, peek().location);
  const Token& operation = take();
  return expressions_.assignment(operation, target, parse_assignment());
}

Parser::Node Parser::parse_conditional() {
  const Node condition = parse_binary(1);
  if (!peek().is(question)) return condition;
  const NestingGuard guard(depth_, peek().location);
  const Location& location = take().location;
  const Node if_true = parse_expression();
  expect(colon, "':'");
  return expressions_.conditional(location, condition, if_true, parse_assignment());
}

Parser::Node Parser::parse_binary(int lowest_precedence) {
  Node left = parse_unary();
  while (precedence(peek().kind) >= lowest_precedence) {
    const NestingGuard guard(depth_, peek().location);
    const Token& operation = take();
    left = expressions_.binary(operation, left, parse_binary(precedence(operation.kind) + 1));
  }
  return left;
}

Parser::Node Parser::parse_unary() {
  const NestingGuard guard(depth_, peek().location);
  const Token& first = peek();
  if (accept(increment) || accept(decrement))
    return expressions_.increment(first, parse_unary(), /*yields_old_value=*/false);
  if (accept(plus) || accept(minus) || accept(bang) || accept(tilde)) return expressions_.unary(first, parse_unary());
  return parse_suffixes(parse_primary());
}

Parser::Node Parser::parse_suffixes(Node operand) {
  while (true) {
    const Token& suffix = peek();
    if (accept(left_bracket)) {
      operand = expressions_.index(suffix.location, operand, parse_expression());
      expect(right_bracket, "']'");
    } else if (accept(increment) || accept(decrement)) {
      operand = expressions_.increment(suffix, operand, /*yields_old_value=*/true);
    } else if (suffix.is(left_paren) && operand->type.is_subroutine()) {
      operand = parse_subroutine_call(operand);
    } else if (!accept(dot)) {
      return operand;
    } else if (const Token& name = expect(word, "a member's name"); name.is("length") && accept(left_paren)) {
      expect(right_paren, "')', as length() has no arguments");
      operand = expressions_.length(name.location, operand);
    } else {
      operand = expressions_.field(name, operand);
    }
  }
}

Parser::Node Parser::parse_primary() {
  const Token& first = peek();
  if (accept(number)) return expressions_.number(first);
  if (first.is(left_paren)) return parse_parenthesized();
  if (is_type(first)) return parse_construction();
  if (first.is(word)) return peek_after().is(left_paren) ? parse_call() : parse_name();
  if (accept_keyword("true") || accept_keyword("false"))
    return expressions_.literal(first.location, bool_type, first.text == "true");
  refuse_next("an expression");
}

Parser::Node Parser::parse_parenthesized() {
  expect(left_paren, "'('");
  const Node inner = parse_expression();
  expect(right_paren, "')'");
  return inner;
}

Parser::Node Parser::parse_name() {
  const Token& name = take();
  const Symbol* symbol = declarations_.find(name.text);
  if (!symbol || !symbol->variable) refuse_name(name, peek().is(word) ? "type" : "variable");
  const Node variable = expressions_.variable(name.location, *symbol->variable);
  return symbol->member ? expressions_.member(name.location, variable, *symbol->member) : variable;
}

Parser::Node Parser::parse_construction() {
  const Location& location = peek().location;
  Type type = parse_type();
  return expressions_.construction(location, std::move(type), parse_arguments());
}

Parser::Node Parser::parse_call() {
  const Token& name = take();
  const std::span<Function* const> overloads = declarations_.overloads(name.text);
  if (const Symbol* symbol = declarations_.find(name.text)) {
    if (symbol->variable && symbol->variable->type.is_subroutine())
      return expressions_.variable(name.location, *symbol->variable);
    if (!unit_.has(features::separate_function_names)) fail(name.location, "'{}' is not a function here", name.text);
  }
  Expressions::Nodes arguments = parse_arguments();
  if (name.is("ftransform") && overloads.empty() && arguments.empty()) return fixed_transform(name.location);
  return note_call(expressions_.call(name, overloads, std::move(arguments)));
}

Parser::Node Parser::parse_subroutine_call(Node uniform) {
  const Function& signature = declarations_.subroutine_signature(uniform->type);
  return note_call(expressions_.subroutine_call(uniform->location, uniform, signature, parse_arguments()));
}

Parser::Node Parser::note_call(Node call) {
  if (call->function && function_) function_->callees.push_back(call->function);
  return call;
}

// Fixed function rounds as this product does.
Parser::Node Parser::fixed_transform(const Location& location) {
  const Symbol* vertex = declarations_.find("gl_Vertex");
  if (!vertex) fail(location, "'ftransform' needs a vertex shader of the compatibility profile");
  Variable& matrix = *declarations_.find("gl_ModelViewProjectionMatrix")->variable;
  const Token times{.text = "*", .location = location, .kind = TokenKind::star};
  return expressions_.binary(times, expressions_.variable(location, matrix),
                             expressions_.variable(location, *vertex->variable));
}

Expressions::Nodes Parser::parse_arguments() {
  Expressions::Nodes arguments;
  if (accept_empty_parentheses()) return arguments;
  do {
    arguments.push_back(parse_assignment());
  } while (accept(comma));
  expect(right_paren, "',' or ')'");
  return arguments;
}

}  // namespace tessera::shader::glsl
