#include <set>
#include <utility>

#include "base/scoped_value.h"
#include "shader/glsl/parse/parser.h"
#include "shader/type_parts.h"

namespace tessera::shader::glsl {
using enum TokenKind;

Statement& Parser::make_statement(StatementKind kind, Node expression) {
  return unit_.statements.emplace_back(
      Statement{kind, expression ? expression->location : peek().location, expression});
}

void Parser::parse_statement(Statements& statements) {
  const NestingGuard guard(depth_, peek().location);
  const Token& first = peek();
  if (first.is(left_brace)) {
    statements.push_back(parse_substatement());
  } else if (!first.is(keyword)) {
    parse_simple_statement(statements);
  } else if (const Statement* control = parse_control_statement()) {
    statements.push_back(control);
  } else if (first.is_keyword("return")) {
    statements.push_back(parse_return());
  } else if (first.is_keyword("break") || first.is_keyword("continue") || first.is_keyword("discard")) {
    statements.push_back(parse_jump());
  } else if (first.is_keyword("case") || first.is_keyword("default")) {
    fail(first.location, "'{}' must stand directly inside a switch", first.text);
  } else {
    parse_simple_statement(statements);
  }
}

// Returns null if no selection or loop starts here.
const Statement* Parser::parse_control_statement() {
  const ScopedValue in_control_flow(unit_.placement.in_control_flow, true);
  if (peek().is_keyword("if")) return parse_if();
  if (accept_keyword("for")) return parse_for();
  if (accept_keyword("while")) return parse_while();
  if (accept_keyword("do")) return parse_do();
  return accept_keyword("switch") ? parse_switch() : nullptr;
}

void Parser::parse_simple_statement(Statements& statements) {
  if (accept(semicolon)) return;
  if (starts_declaration()) return parse_declaration(statements);
  statements.push_back(&make_statement(StatementKind::expression, parse_expression()));
  expect(semicolon, "';'");
}

// A statement, or several in braces, in the current scope.
const Statement* Parser::parse_compound() {
  Statement& block = make_statement(StatementKind::block);
  if (!accept(left_brace)) {
    parse_statement(block.children);
    return &block;
  }
  while (!accept(right_brace)) {
    if (peek().is(end)) refuse_next("'}'");
    parse_statement(block.children);
  }
  return &block;
}

// The same, in a scope of its own.
const Statement* Parser::parse_substatement() {
  declarations_.scopes().open();
  const Statement* statement = parse_compound();
  declarations_.scopes().close();
  return statement;
}

// A chain of `else if` is read as one statement, so that its length does not count as nesting.
const Statement* Parser::parse_if() {
  Statement& choice = make_statement(StatementKind::choice);
  bool has_condition = false;
  do {
    has_condition = accept_keyword("if");
    Statement& arm =
        make_statement(StatementKind::arm, has_condition ? expressions_.condition(parse_parenthesized()) : nullptr);
    arm.children = {parse_substatement()};
    choice.children.push_back(&arm);
  } while (has_condition && accept_keyword("else"));
  return &choice;
}

const Statement* Parser::parse_for() {
  Statement& outer = make_statement(StatementKind::block);
  Statement& loop = make_statement(StatementKind::loop);
  declarations_.scopes().open();
  expect(left_paren, "'('");
  parse_simple_statement(outer.children);
  const Statement* test = peek().is(semicolon) ? &make_statement(StatementKind::block) : parse_loop_test();
  expect(semicolon, "';'");
  const Statement& step = peek().is(right_paren) ? make_statement(StatementKind::block)
                                                 : make_statement(StatementKind::expression, parse_expression());
  expect(right_paren, "')'");
  loop.children = {test, parse_loop_body(/*opens_scope=*/false), &step};
  declarations_.scopes().close();
  outer.children.push_back(&loop);
  return &outer;
}

const Statement* Parser::parse_while() {
  Statement& loop = make_statement(StatementKind::loop);
  declarations_.scopes().open();
  expect(left_paren, "'('");
  const Statement* test = parse_loop_test();
  expect(right_paren, "')'");
  loop.children = {test, parse_loop_body(/*opens_scope=*/false), &make_statement(StatementKind::block)};
  declarations_.scopes().close();
  return &loop;
}

const Statement* Parser::parse_do() {
  Statement& loop = make_statement(StatementKind::loop);
  loop.children = {&make_statement(StatementKind::block), parse_loop_body(/*opens_scope=*/true)};
  if (!accept_keyword("while")) refuse_next("'while'");
  loop.children.push_back(&make_statement(StatementKind::loop_test, expressions_.condition(parse_parenthesized())));
  expect(semicolon, "';'");
  return &loop;
}

// The condition of `for` and `while` may declare a variable.
const Statement* Parser::parse_loop_test() {
  if (!starts_declaration())
    return &make_statement(StatementKind::loop_test, expressions_.condition(parse_expression()));
  Statement& block = make_statement(StatementKind::block);
  const Node variable = parse_condition_variable(block.children);
  block.children.push_back(&make_statement(StatementKind::loop_test, expressions_.condition(variable)));
  return &block;
}

const Statement* Parser::parse_loop_body(bool opens_scope) {
  const ScopedValue in_loop(in_loop_, true);
  return opens_scope ? parse_substatement() : parse_compound();
}

const Statement* Parser::parse_switch() {
  const Node selector = parse_parenthesized();
  if (!is_int_or_uint(selector->type)) {
    fail(selector->location, "a switch needs an integer, not {}", type_name(selector->type));
  }
  Statement& statement = make_statement(StatementKind::switch_statement, selector);
  expect(left_brace, "'{'");
  declarations_.scopes().open();
  const ScopedValue in_switch(in_switch_, true);
  std::set<std::pair<StatementKind, uint32_t>> labels;
  bool ends_with_label = false;
  while (!peek().is(right_brace)) {
    ends_with_label = peek().is_keyword("case") || peek().is_keyword("default");
    if (ends_with_label) {
      const Statement* label = statement.children.emplace_back(parse_case_label(selector->type));
      if (!labels.emplace(label->kind, label->value).second)
        fail(label->location, "this switch already has this label");
    } else {
      if (labels.empty()) refuse_next("'case' or 'default'");
      parse_statement(statement.children);
    }
  }
  if (ends_with_label) refuse_next("a statement after the last label");
  take();
  for (const Statement* child : statement.children) {
    if (child->variable) child->variable->is_written = child->variable->is_declared_ahead = true;
  }
  declarations_.scopes().close();
  return &statement;
}

const Statement* Parser::parse_case_label(const Type& selector) {
  Statement& label =
      make_statement(peek().is_keyword("case") ? StatementKind::case_label : StatementKind::default_label);
  take();
  if (label.kind == StatementKind::case_label) {
    // Either side may convert to a uint, which keeps its bits.
    Node value = parse_expression();
    if (value->type != uint_type || !unit_.has(features::unsigned_conversion)) {
      value = expressions_.convert(value, selector, "this label");
    }
    label.value = static_cast<uint32_t>(expressions_.constant_integer(value, "a label"));
  }
  expect(colon, "':'");
  return &label;
}

const Statement* Parser::parse_jump() {
  Statement& jump = make_statement(StatementKind::discard);
  if (accept_keyword("break")) {
    if (!in_loop_ && !in_switch_) fail(jump.location, "'break' must be inside a loop or a switch");
    jump.kind = StatementKind::break_statement;
  } else if (accept_keyword("continue")) {
    if (!in_loop_) fail(jump.location, "'continue' must be inside a loop");
    jump.kind = StatementKind::continue_statement;
  } else if (take(); unit_.stage != Stage::fragment) {
    fail(jump.location, "only a fragment shader can discard");
  }
  expect(semicolon, "';'");
  return &jump;
}

const Statement* Parser::parse_return() {
  Statement& statement = make_statement(StatementKind::return_statement);
  take();
  const Type& result = function_->result;
  if (result.is_void() != peek().is(semicolon)) {
    fail(statement.location, "'{}' must return {}", function_->name, result.is_void() ? "no value" : type_name(result));
  }
  if (!result.is_void()) {
    const Node value = parse_expression();
    statement.expression = expressions_.convert(value, result, "the returned value");
    if (statement.expression != value) unit_.require(features::return_conversion, value->location);
    function_->returned_values.push_back(statement.expression);
  }
  expect(semicolon, "';'");
  unit_.placement.after_return = true;
  ++function_->return_count;
  return &statement;
}

}  // namespace tessera::shader::glsl
