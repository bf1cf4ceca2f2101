#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "shader/glsl/includes.h"
#include "shader/glsl/language.h"
#include "shader/glsl/preprocess/lexer.h"
#include "shader/glsl/preprocess/macros.h"

namespace tessera::shader::glsl {

// Obeys a shader's directives and replaces its macros.
class Preprocessor {
 public:
  // Warnings are added to `log`.
  Preprocessor(std::string_view source, Profile offered, std::string& log, Includes includes = {});

  // The last token is `end`. Their text lives as long as the preprocessor.
  std::vector<Token> run();

  const Language& language() const { return language_; }
  bool makes_all_invariant() const { return makes_all_invariant_; }
  // In the order that they were first included. Messages number them from 1.
  std::span<const NamedStrings::value_type* const> included() const { return included_; }

 private:
  using Line = std::span<const Token>;  // What follows a directive's name, with its `end_of_line`.

  struct Conditional {
    Location location;
    bool is_active = false;
    bool is_settled = false;  // No later branch can be taken.
    bool has_else = false;
  };

  struct Reader {
    Lexer* lexer;
    std::string_view location;  // Of an included string.
  };

  Lexer& lexer() const { return *readers_.back().lexer; }
  Token next_text_token();
  Token next_token();
  void read_directive();
  bool obey_conditional(const Token& name, Line line);
  bool condition_holds(const Token& name, Line line);
  void obey(const Token& name, Line line);
  void set_version(const Token& name, Line line);
  void set_extension(Line line);
  void include(const Token& name, Line line);
  void set_line(Line line);
  void set_pragma(Line line);
  void settle_version();
  void set_profile(const Token& profile);
  bool offers(const ExtensionInfo& info) const;
  void switch_extension(const ExtensionInfo& info, bool on);
  bool is_skipping() const { return !conditionals_.empty() && !conditionals_.back().is_active; }

  std::deque<Lexer> lexers_;     // Tokens point into them, so all are kept.
  std::vector<Reader> readers_;  // The shader, and the includes that are being read.
  Includes includes_;
  std::vector<const NamedStrings::value_type*> included_;
  size_t bytes_read_ = 0;
  std::string& log_;
  Profile offered_;
  Profile requested_ = Profile::core;  // By #version.
  MacroTable macros_;
  Language language_;
  ExtensionSet extensions_in_use_;  // Those that were on for any text.
  std::vector<Conditional> conditionals_;
  int open_braces_ = 0;
  size_t tokens_read_ = 0;
  bool makes_all_invariant_ = false;
  bool has_text_ = false;
  bool at_line_start_ = true;
  bool is_version_settled_ = false;
};

}  // namespace tessera::shader::glsl
