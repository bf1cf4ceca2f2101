#include "shader/glsl/parse/parser.h"

#include "shader/glsl/array_sizing.h"
#include "shader/glsl/keywords.h"
#include "shader/glsl/library/builtin_variables.h"

namespace tessera::shader::glsl {

void Parser::parse() {
  while (!peek().is(TokenKind::end)) {
    if (!accept(TokenKind::semicolon)) parse_declaration(unit_.global_initializers);
  }
  // A local variable takes room only if something reaches it.
  for (const Variable& variable : unit_.variables) {
    if (variable.mode == Mode::local && variable.access_count > 0)
      check_variable_size(variable.location, variable.type);
  }
}

bool Parser::accept(TokenKind kind) {
  const bool found = peek().is(kind);
  if (found) take();
  return found;
}

bool Parser::accept_keyword(std::string_view keyword) {
  const bool found = peek().is_keyword(keyword);
  if (found) take();
  return found;
}

// Takes "()" or "(void)"; otherwise takes just the "(".
bool Parser::accept_empty_parentheses() {
  expect(TokenKind::left_paren, "'('");
  if (peek().text == "void" && peek_after().is(TokenKind::right_paren)) take();
  return accept(TokenKind::right_paren);
}

const Token& Parser::expect(TokenKind kind, std::string_view description) {
  if (!peek().is(kind)) refuse_next(description);
  return take();
}

void Parser::refuse_next(std::string_view expected) const {
  fail(peek().location, "expected {}, found {}", expected, describe(peek()));
}

// For a word that means nothing here, says where it would.
void Parser::refuse_name(const Token& name, std::string_view expected) const {
  refuse_keyword_of_other_dialects(name, unit_.language);
  if (!unit_.language.has(compatibility_only) &&
      make_built_in_variable(name.text, {unit_.language.version, Extension::arb_compatibility}, unit_.stage)) {
    fail(name.location, "'{}' needs {}", name.text, describe(compatibility_only, unit_.language));
  }
  for (const uint16_t version : known_versions(unit_.language.is_es)) {
    if (version <= unit_.language.version || make_built_in_variable(name.text, unit_.language, unit_.stage)) continue;
    if (make_built_in_variable(name.text, {version, {}, unit_.language.is_es}, unit_.stage))
      fail(name.location, "'{}' needs #version {}", name.text, version);
  }
  fail(name.location, "'{}' is not a declared {}", name.text, expected);
}

}  // namespace tessera::shader::glsl
