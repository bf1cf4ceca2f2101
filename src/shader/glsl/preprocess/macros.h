#pragma once

#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/function_ref.h"
#include "shader/glsl/token.h"

namespace tessera::shader::glsl {

struct Macro {
  enum class Kind : uint8_t { object, function, current_line, current_source };
  Kind kind = Kind::object;
  bool is_predefined = false;
  bool is_expanding = false;
  std::unordered_map<std::string_view, size_t> parameters;  // Each name's position.
  std::vector<Token> replacement;
};

// The macros of one shader, and the text of the tokens that they make.
class MacroTable {
 public:
  void predefine(std::string_view name, uint32_t value);
  void predefine(std::string_view name, Macro::Kind kind);
  // `definition` is what follows the name in a #define, with its `end_of_line`.
  void define(const Token& name, std::span<const Token> definition);
  void undefine(const Token& name, bool even_if_predefined);
  Macro* find(std::string_view name) const;

 private:
  friend class MacroExpander;

  Token make_number(uint32_t value, const Location& location);
  Token paste(const Token& left, const Token& right, const Location& location);

  std::unordered_map<std::string_view, Macro*> by_name_;
  std::deque<Macro> macros_;  // Never erased: a directive among a macro's arguments may undefine it.
  std::deque<std::string> made_text_;
  size_t tokens_made_ = 0;
  uint32_t depth_ = 0;
};

// Replaces the macros in a stream of tokens, by the rules of C++.
class MacroExpander {
 public:
  // `source` must outlive the expander, and keep returning a last token such as `end` once it has run out.
  MacroExpander(MacroTable& macros, FunctionRef<Token()> source) : macros_(macros), source_(source) {}

  Token next();
  Token next_unexpanded();

 private:
  using Tokens = std::vector<Token>;

  bool expand(Macro& macro, const Token& name);
  std::vector<Tokens> read_arguments(const Macro& macro, const Token& name);
  Tokens expand_argument(const Tokens& argument, const Location& location);
  Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments, const Location& location);
  void count_tokens(size_t count, const Location& location);

  MacroTable& macros_;
  FunctionRef<Token()> source_;
  Tokens pending_;                 // To be read before the source, last first.
  std::vector<Macro*> expanding_;  // One for each `end_of_macro` in `pending_`.
};

// Hands out the tokens of a list whose last one is a terminator, and then that one for ever.
class TokenReader {
 public:
  explicit TokenReader(std::span<const Token> tokens) : tokens_(tokens) {}
  Token operator()() const { return position_ + 1 < tokens_.size() ? tokens_[position_++] : tokens_.back(); }

 private:
  std::span<const Token> tokens_;
  mutable size_t position_ = 0;
};

}  // namespace tessera::shader::glsl
