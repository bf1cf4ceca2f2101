#include "shader/glsl/array_sizing.h"
#include "shader/glsl/keywords.h"
#include "shader/glsl/parse/parser.h"
#include "shader/type_parts.h"

namespace tessera::shader::glsl {

using enum TokenKind;

bool Parser::is_type(const Token& token) {
  if (!token.is(word)) return token.is(type_keyword);
  const Symbol* symbol = declarations_.find(token.text);
  return symbol && symbol->kind == Symbol::Kind::type;
}

bool Parser::starts_declaration() {
  if (peek().is(keyword)) {
    return WrittenQualifiers::is_qualifier(peek()) || peek().is_keyword("struct") || peek().is_keyword("precision");
  }
  if (!is_type(peek())) return false;
  // A type starts an expression only as a constructor, such as "float[2](".
  const Token* after = next_ + 1;
  for (int depth = 0; !after->is(end) && (depth > 0 || after->is(left_bracket)); ++after) {
    depth += after->is(left_bracket) - after->is(right_bracket);
  }
  return !after->is(left_paren);
}

void Parser::parse_declaration(Statements& statements) {
  if (accept_keyword("precision")) return parse_default_precision();
  Declarator declarator;
  parse_qualifiers(declarator.qualifiers);
  if (!declarator.qualifiers.is_empty() && parse_declaration_without_type(declarator.qualifiers)) return;
  const Type type = declarator.type = parse_type();
  declarator.name.location = peek().location;
  if (accept(semicolon)) return declarations_.declare_nothing(declarator);
  if (peek().is(word) && peek_after().is(left_paren)) {
    declarator.name = take();
    return parse_function(declarator);
  }
  accept(comma);  // The grammar lets the first name of a list be missing.
  do {
    parse_variable(declarator, type, statements);
  } while (accept(comma));
  expect(semicolon, "';'");
}

// Returns false if a type follows the qualifiers.
bool Parser::parse_declaration_without_type(const WrittenQualifiers& qualifiers) {
  if (accept(semicolon)) {
    declarations_.declare_defaults(qualifiers);
  } else if (peek().is(word) && peek_after().is(left_brace)) {
    parse_block(qualifiers);
  } else if ((qualifiers.has(QualifierKind::invariant) || qualifiers.has(QualifierKind::precise)) && peek().is(word) &&
             !is_type(peek())) {
    do {
      declarations_.requalify(expect(word, "a variable's name"), qualifiers);
    } while (accept(comma));
    expect(semicolon, "';'");
  } else {
    return false;
  }
  return true;
}

void Parser::parse_variable(Declarator& declarator, const Type& base_type, Statements& statements) {
  declarator.name = expect(word, "a name");
  declarator.type = parse_array_lengths(base_type);
  const Node initializer = accept(assign) ? parse_initializer(declarator.type) : nullptr;
  if (const Statement* statement = declarations_.declare_variable(declarator, initializer))
    statements.push_back(statement);
}

Parser::Node Parser::parse_condition_variable(Statements& statements) {
  Declarator declarator;
  parse_qualifiers(declarator.qualifiers);
  const Type type = parse_type();
  if (!peek_after().is(assign)) refuse_next("a name and an initializer");
  parse_variable(declarator, type, statements);
  return expressions_.variable(declarator.name.location, *declarations_.find(declarator.name.text)->variable);
}

Parser::Node Parser::parse_initializer(const Type& type) {
  if (!peek().is(left_brace)) return parse_assignment();
  const NestingGuard guard(depth_, peek().location);
  const Location& location = take().location;
  unit_.require(features::initializer_lists, location);
  if (type.is_scalar() || type.is_opaque() || type.is_void())
    fail(location, "{} cannot be initialized by a list", type_name(type));
  const size_t count = part_count(type);
  Expressions::Nodes values;
  do {
    if (values.size() == count && !type.is_unsized_array())
      fail(peek().location, "too many values for {}", type_name(type));
    const Type part = part_type(type, values.size());
    const Node value = parse_initializer(part);
    values.push_back(expressions_.convert(value, sized_like(part, value->type), "this value"));
  } while (accept(comma) && !peek().is(right_brace));
  expect(right_brace, "',' or '}'");
  if (values.size() < count) fail(location, "too few values for {}", type_name(type));
  return expressions_.construction(location, type, std::move(values));
}

void Parser::parse_default_precision() {
  WrittenQualifiers qualifiers;
  parse_qualifiers(qualifiers);
  if (!qualifiers.has(QualifierKind::precision)) refuse_next("lowp, mediump or highp");
  qualifiers.allow_only({QualifierKind::precision}, "a default precision");
  declarations_.declare_precision(qualifiers.location, parse_type(), qualifiers.precision);
  expect(semicolon, "';'");
}

void Parser::parse_qualifiers(WrittenQualifiers& qualifiers) {
  qualifiers.location = peek().location;
  while (WrittenQualifiers::is_qualifier(peek())) {
    const Token& qualifier = take();
    qualifiers.add(qualifier, unit_.language);
    unit_.says_precise |= qualifier.is_keyword("precise");
    if (qualifier.is_keyword("layout")) parse_layout(qualifiers);
    if (qualifier.is_keyword("subroutine") && accept(left_paren)) parse_subroutine_types(qualifiers);
  }
}

void Parser::parse_layout(WrittenQualifiers& qualifiers) {
  expect(left_paren, "'('");
  do {
    const Token& name = take();
    qualifiers.add_layout(name, accept(assign) ? std::optional(parse_layout_value()) : std::nullopt, unit_.language);
  } while (accept(comma));
  expect(right_paren, "',' or ')'");
}

uint32_t Parser::parse_layout_value() {
  const Token* first = next_;
  const Node value = parse_conditional();
  const int64_t integer = expressions_.constant_integer(value, "a layout's value");
  if (integer < 0 || integer > INT32_MAX) fail(first->location, "a layout's value cannot be {}", integer);
  if (next_ != first + 1 || !first->is(number)) unit_.require(features::computed_layouts, first->location);
  return static_cast<uint32_t>(integer);
}

void Parser::parse_subroutine_types(WrittenQualifiers& qualifiers) {
  const Token* first = next_;
  do {
    expect(word, "a subroutine type");
  } while (accept(comma));
  qualifiers.subroutine_types = {first, next_};
  expect(right_paren, "',' or ')'");
}

Type Parser::parse_type() {
  const Token& first = peek();
  Type type;
  if (accept_keyword("struct")) {
    type = parse_structure();
  } else if (is_type(first)) {
    type = take().is(word) ? declarations_.find(first.text)->type : Type(keyword_type(first.text));
  } else if (first.is(word)) {
    refuse_name(first, "type");
  } else {
    refuse_next("a type");
  }
  if (peek().is(left_bracket)) unit_.require(features::array_types, peek().location);
  if (type.is_void() && peek().is(left_bracket)) fail(first.location, "there are no arrays of void");
  return parse_array_lengths(type);
}

// The first length is that of the outermost array.
Type Parser::parse_array_lengths(const Type& element) {
  if (!peek().is(left_bracket)) return element;
  const NestingGuard guard(depth_, peek().location);
  const Location& location = take().location;
  int64_t length = 0;
  if (!peek().is(right_bracket)) {
    const Node value = parse_conditional();
    if (value->kind == ExpressionKind::sequence && !unit_.language.is_es)
      fail(location, "an array's length cannot be a sequence");
    length = expressions_.constant_integer(value, "an array's length");
    if (length <= 0) fail(location, "an array's length must be positive, not {}", length);
  }
  expect(right_bracket, "']'");
  Type inner = parse_array_lengths(element);
  if (inner.is_array()) unit_.require(features::arrays_of_arrays, location);
  return checked_array(location, std::move(inner), static_cast<uint32_t>(length));
}

Type Parser::parse_structure() {
  const NestingGuard guard(depth_, peek().location);
  const Token name = peek().is(word) ? take() : Token{};
  return declarations_.declare_structure(name, parse_members());
}

std::vector<Declarator> Parser::parse_members() {
  expect(left_brace, "'{'");
  std::vector<Declarator> members;
  do {
    parse_qualifiers(members.emplace_back().qualifiers);
    if (peek().is_keyword("struct") && !unit_.has(features::embedded_structures))
      fail(peek().location, "a structure cannot be defined here");
    const Type type = parse_type();
    while (true) {
      members.back().name = expect(word, "a member's name");
      members.back().type = parse_array_lengths(type);
      if (!accept(comma)) break;
      members.push_back(members.back());
    }
    expect(semicolon, "';'");
  } while (!accept(right_brace));
  return members;
}

void Parser::parse_block(const WrittenQualifiers& qualifiers) {
  const Token& name = take();
  const std::vector<Declarator> members = parse_members();
  Declarator instance{qualifiers};
  if (peek().is(word)) {
    instance.name = take();
    instance.type = parse_array_lengths(void_type);
  }
  expect(semicolon, "';'");
  declarations_.declare_block(name, members, instance);
}

void Parser::parse_function(const Declarator& head) {
  const std::vector<Declarator> parameters = parse_parameters();
  const bool is_definition = !accept(semicolon);
  if (is_definition && (function_ || !peek().is(left_brace))) refuse_next(function_ ? "';'" : "';' or '{'");
  if (function_) head.qualifiers.forbid(QualifierKind::subroutine, "a declaration inside a function");
  if (function_) unit_.require(features::local_prototypes, head.name.location);
  Function& function = declarations_.declare_function(head, parameters, is_definition);
  if (!is_definition) return;

  function_ = &function;
  declarations_.scopes().open();
  declarations_.declare_parameters(function, parameters);
  unit_.placement = {.in_main = function.name == "main"};
  function.body = unit_.has(features::parameter_scope) ? parse_substatement() : parse_compound();
  declarations_.scopes().close();
  function_ = nullptr;
  if (!function.result.is_void() && function.return_count == 0) {
    fail(head.name.location, "'{}' never returns its {}", function.name, type_name(function.result));
  }
}

std::vector<Declarator> Parser::parse_parameters() {
  std::vector<Declarator> parameters;
  if (accept_empty_parentheses()) return parameters;
  do {
    Declarator& parameter = parameters.emplace_back();
    parse_qualifiers(parameter.qualifiers);
    parameter.name.location = peek().location;
    parameter.type = parse_type();
    if (!peek().is(word)) continue;
    parameter.name = take();
    parameter.type = parse_array_lengths(parameter.type);
  } while (accept(comma));
  expect(right_paren, "',' or ')'");
  return parameters;
}

}  // namespace tessera::shader::glsl
