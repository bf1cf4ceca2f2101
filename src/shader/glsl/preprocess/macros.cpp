#include "shader/glsl/preprocess/macros.h"

#include <algorithm>
#include <optional>

#include "shader/glsl/preprocess/lexer.h"

namespace tessera::shader::glsl {
namespace {

using enum TokenKind;

// Against the limit on macro expansion, a very long token counts as several.
constexpr size_t characters_per_token = 32;

// Takes "(a, b)" off the front of `definition`.
void read_parameters(Macro& macro, std::span<const Token>& definition) {
  size_t i = 1;
  for (bool more = !definition[i].is(right_paren); more; i += more) {
    const Token& name = definition[i++];
    if (!name.is(word)) fail(name.location, "expected a macro parameter, found {}", describe(name));
    if (!macro.parameters.emplace(name.text, macro.parameters.size()).second) {
      fail(name.location, "this macro has two parameters called '{}'", name.text);
    }
    more = definition[i].is(comma);
  }
  if (!definition[i].is(right_paren)) {
    fail(definition[i].location, "expected ',' or ')' after a macro parameter, found {}", describe(definition[i]));
  }
  definition = definition.subspan(i + 1);
}

bool are_same(const Macro& left, const Macro& right) {
  return left.kind == right.kind && left.parameters == right.parameters &&
         std::ranges::equal(left.replacement, right.replacement, [](const Token& a, const Token& b) {
           return a.text == b.text && a.follows_space == b.follows_space;
         });
}

void check_changeable(const Token& name, const Macro* macro) {
  if (!name.is(word)) fail(name.location, "expected a macro name, found {}", describe(name));
  if (name.text == "defined") fail(name.location, "'defined' cannot be a macro's name");
  if (name.text.starts_with("GL_")) fail(name.location, "macro names that start with GL_ are reserved");
  if (macro && macro->is_predefined) fail(name.location, "the predefined macro {} cannot be changed", name.text);
}

}  // namespace

void MacroTable::predefine(std::string_view name, uint32_t value) {
  predefine(name, Macro::Kind::object);
  macros_.back().replacement = {make_number(value, {})};
}

void MacroTable::predefine(std::string_view name, Macro::Kind kind) {
  by_name_[name] = &macros_.emplace_back(Macro{.kind = kind, .is_predefined = true});
}

void MacroTable::define(const Token& name, std::span<const Token> definition) {
  const Macro* earlier = find(name.text);
  check_changeable(name, earlier);
  Macro macro;
  if (definition.front().is(left_paren) && !definition.front().follows_space) {
    macro.kind = Macro::Kind::function;
    read_parameters(macro, definition);
  }
  macro.replacement.assign(definition.begin(), definition.end() - 1);
  if (!macro.replacement.empty()) macro.replacement.front().follows_space = false;
  if (!macro.replacement.empty() &&
      (macro.replacement.front().is(hash_hash) || macro.replacement.back().is(hash_hash))) {
    fail(name.location, "'##' needs a token on each side");
  }
  if (std::ranges::count(macro.replacement, hash, &Token::kind) > 0) fail(name.location, "GLSL has no '#' operator");
  if (!earlier) {
    by_name_[name.text] = &macros_.emplace_back(std::move(macro));
  } else if (!are_same(*earlier, macro)) {
    fail(name.location, "the macro {} is already defined as something else", name.text);
  }
}

void MacroTable::undefine(const Token& name, bool even_if_predefined) {
  check_changeable(name, even_if_predefined ? nullptr : find(name.text));
  by_name_.erase(name.text);
}

Macro* MacroTable::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

Token MacroTable::make_number(uint32_t value, const Location& location) {
  return {.text = made_text_.emplace_back(std::to_string(value)), .location = location, .kind = number};
}

Token MacroTable::paste(const Token& left, const Token& right, const Location& location) {
  const std::string& text = made_text_.emplace_back(std::string(left.text).append(right.text));
  if (text.size() > max_token_length) {
    fail(location, "'##' makes a token longer than the limit of {} characters", max_token_length);
  }
  tokens_made_ += text.size() / characters_per_token;
  Token pasted = text == "/*" ? Token{} : Lexer(text).next();
  if (pasted.text.size() != text.size()) fail(location, "'{}' ## '{}' is not one token", left.text, right.text);
  pasted.text = text;
  return pasted;
}

Token MacroExpander::next() {
  while (true) {
    Token token = next_unexpanded();
    if (!token.is(word) || token.never_expands) return token;
    Macro* macro = macros_.find(token.text);
    if (!macro) return token;
    if (macro->kind == Macro::Kind::current_line) return macros_.make_number(token.location.line, token.location);
    if (macro->kind == Macro::Kind::current_source) return macros_.make_number(token.location.source, token.location);
    if (!expand(*macro, token)) return token;
  }
}

Token MacroExpander::next_unexpanded() {
  for (; !pending_.empty() && pending_.back().is(end_of_macro); pending_.pop_back()) {
    expanding_.back()->is_expanding = false;
    expanding_.pop_back();
  }
  Token token = pending_.empty() ? source_() : pending_.back();
  if (!pending_.empty()) pending_.pop_back();
  if (token.is(word) && macros_.depth_ + expanding_.size() > 0) {
    const Macro* macro = macros_.find(token.text);
    token.never_expands |= macro && macro->is_expanding;
  }
  return token;
}

// Returns false for a function-like macro's name that is not a call.
bool MacroExpander::expand(Macro& macro, const Token& name) {
  std::vector<Tokens> arguments;
  if (macro.kind == Macro::Kind::function) {
    if (const Token following = next_unexpanded(); !following.is(left_paren)) {
      pending_.push_back(following);
      return false;
    }
    arguments = read_arguments(macro, name);
  }
  Tokens replacement = substitute(macro, arguments, name.location);
  for (Token& token : replacement) {
    token.location = name.location;
    count_tokens(token.text.size() / characters_per_token, name.location);
  }
  macro.is_expanding = true;
  expanding_.push_back(&macro);
  pending_.push_back({.kind = end_of_macro});
  pending_.insert(pending_.end(), replacement.rbegin(), replacement.rend());
  return true;
}

std::vector<MacroExpander::Tokens> MacroExpander::read_arguments(const Macro& macro, const Token& name) {
  std::vector<Tokens> arguments(1);
  for (int depth = 0;;) {
    const Token token = next_unexpanded();
    if (token.is(end) || token.is(end_of_line)) fail(name.location, "the call of macro {} lacks its ')'", name.text);
    count_tokens(1, name.location);
    depth += token.is(left_paren) - token.is(right_paren);
    if (depth < 0) break;
    if (depth == 0 && token.is(comma)) {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(token);
    }
  }
  if (macro.parameters.empty() && arguments.size() == 1 && arguments.front().empty()) arguments.clear();
  if (arguments.size() != macro.parameters.size()) {
    fail(name.location, "macro {} takes {} arguments, not {}", name.text, macro.parameters.size(), arguments.size());
  }
  return arguments;
}

MacroExpander::Tokens MacroExpander::expand_argument(const Tokens& argument, const Location& location) {
  const NestingGuard guard(macros_.depth_, location);
  size_t position = 0;
  const auto read = [&] { return position < argument.size() ? argument[position++] : Token{}; };
  MacroExpander expander(macros_, read);
  Tokens expanded;
  for (Token token = expander.next(); !token.is(end); token = expander.next()) expanded.push_back(token);
  return expanded;
}

MacroExpander::Tokens MacroExpander::substitute(const Macro& macro, const std::vector<Tokens>& arguments,
                                                const Location& location) {
  const Tokens& body = macro.replacement;
  std::vector<std::optional<Tokens>> expanded(arguments.size());
  Tokens result;
  bool has_left_operand = false;  // An empty argument gives '##' nothing to paste to.
  for (size_t i = 0; i < body.size(); ++i) {
    if (body[i].is(hash_hash)) continue;
    const bool pastes_left = i > 0 && body[i - 1].is(hash_hash);
    const bool pastes_right = i + 1 < body.size() && body[i + 1].is(hash_hash);
    std::span<const Token> piece(&body[i], 1);
    if (const auto parameter = macro.parameters.find(body[i].text); parameter != macro.parameters.end()) {
      const size_t index = parameter->second;
      if (!pastes_left && !pastes_right && !expanded[index])
        expanded[index] = expand_argument(arguments[index], location);
      piece = pastes_left || pastes_right ? arguments[index] : *expanded[index];
    }
    count_tokens(piece.size() + 1, location);
    const bool pastes = pastes_left && has_left_operand && !piece.empty();
    has_left_operand = !piece.empty() || (pastes_left && has_left_operand);
    if (pastes) result.back() = macros_.paste(result.back(), piece.front(), location);
    result.insert(result.end(), piece.begin() + pastes, piece.end());
  }
  return result;
}

void MacroExpander::count_tokens(size_t count, const Location& location) {
  macros_.tokens_made_ += count;
  if (macros_.tokens_made_ > max_tokens)
    fail(location, "macros expand to more than the limit of {} tokens", max_tokens);
}

}  // namespace tessera::shader::glsl
