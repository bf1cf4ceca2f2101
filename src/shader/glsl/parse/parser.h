#pragma once

#include <span>
#include <vector>

#include "shader/glsl/check/declarations.h"
#include "shader/glsl/check/expressions.h"

namespace tessera::shader::glsl {

// Reads a shader's tokens into its Unit, in one pass of recursive descent that checks as it goes.
class Parser {
 public:
  // The keywords must be marked, and the last token must be `end`.
  Parser(std::span<const Token> tokens, Unit& unit)
      : next_(tokens.data()), unit_(unit), expressions_(unit), declarations_(unit, expressions_) {}

  void parse();

 private:
  using Node = Expressions::Node;
  using Statements = std::vector<const Statement*>;

  // parser.cpp
  const Token& peek() const { return *next_; }
  const Token& peek_after() const { return next_[!next_->is(TokenKind::end)]; }
  const Token& take() { return next_->is(TokenKind::end) ? *next_ : *next_++; }
  bool accept(TokenKind kind);
  bool accept_keyword(std::string_view keyword);
  bool accept_empty_parentheses();
  const Token& expect(TokenKind kind, std::string_view description);
  [[noreturn]] void refuse_next(std::string_view expected) const;
  [[noreturn]] void refuse_name(const Token& name, std::string_view expected) const;

  // declarations.cpp
  bool is_type(const Token& token);
  bool starts_declaration();
  void parse_declaration(Statements& statements);
  bool parse_declaration_without_type(const WrittenQualifiers& qualifiers);
  void parse_variable(Declarator& declarator, const Type& base_type, Statements& statements);
  Node parse_condition_variable(Statements& statements);
  void parse_default_precision();
  void parse_qualifiers(WrittenQualifiers& qualifiers);
  void parse_layout(WrittenQualifiers& qualifiers);
  uint32_t parse_layout_value();
  void parse_subroutine_types(WrittenQualifiers& qualifiers);
  Type parse_type();
  Type parse_array_lengths(const Type& element);
  Type parse_structure();
  std::vector<Declarator> parse_members();
  void parse_block(const WrittenQualifiers& qualifiers);
  void parse_function(const Declarator& head);
  std::vector<Declarator> parse_parameters();
  Node parse_initializer(const Type& type);

  // statements.cpp
  Statement& make_statement(StatementKind kind, Node expression = nullptr);
  void parse_statement(Statements& statements);
  const Statement* parse_control_statement();
  const Statement* parse_compound();
  const Statement* parse_substatement();
  const Statement* parse_if();
  const Statement* parse_for();
  const Statement* parse_while();
  const Statement* parse_do();
  const Statement* parse_loop_test();
  const Statement* parse_loop_body(bool opens_scope);
  const Statement* parse_switch();
  const Statement* parse_case_label(const Type& selector);
  const Statement* parse_jump();
  const Statement* parse_return();
  void parse_simple_statement(Statements& statements);

  // expressions.cpp
  Node parse_parenthesized();
  Node parse_expression();
  Node parse_assignment();
  Node parse_conditional();
  Node parse_binary(int lowest_precedence);
  Node parse_unary();
  Node parse_suffixes(Node operand);
  Node parse_primary();
  Node parse_name();
  Node parse_construction();
  Node parse_call();
  Node parse_subroutine_call(Node uniform);
  Node note_call(Node call);
  Node fixed_transform(const Location& location);
  Expressions::Nodes parse_arguments();

  const Token* next_;
  Unit& unit_;
  Expressions expressions_;
  Declarations declarations_;
  Function* function_ = nullptr;  // The one being defined.
  uint32_t depth_ = 0;
  bool in_loop_ = false;
  bool in_switch_ = false;
};

}  // namespace tessera::shader::glsl
