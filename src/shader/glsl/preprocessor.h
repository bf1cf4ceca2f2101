#pragma once

#include <span>
#include <string>
#include <vector>

#include "shader/glsl/language.h"
#include "shader/glsl/lexer.h"
#include "shader/glsl/macros.h"

namespace tessera::shader::glsl {

// Obeys a shader's directives and replaces its macros.
class Preprocessor {
 public:
  // Warnings are added to `log`.
  Preprocessor(std::string_view source, Profile offered, std::string& log)
      : lexer_(source), log_(log), offered_(offered) {
    if (offered == Profile::es) language_ = {.version = 100, .is_es = true};
  }

  // The last token is `end`. Their text lives as long as the preprocessor.
  std::vector<Token> run();

  const Language& language() const { return language_; }
  bool makes_all_invariant() const { return makes_all_invariant_; }

 private:
  using Line = std::span<const Token>;  // What follows a directive's name, with its `end_of_line`.

  struct Conditional {
    Location location;
    bool is_active = false;
    bool is_settled = false;  // No later branch can be taken.
    bool has_else = false;
  };

  Token next_text_token();
  Token next_token();
  void read_directive();
  bool obey_conditional(const Token& name, Line line);
  bool condition_holds(const Token& name, Line line);
  void obey(const Token& name, Line line);
  void set_version(const Token& name, Line line);
  void set_extension(Line line);
  void set_line(Line line);
  void set_pragma(Line line);
  void settle_version();
  void set_profile(const Token& profile);
  bool offers(const ExtensionInfo& info) const;
  void switch_extension(const ExtensionInfo& info, bool on);
  bool is_skipping() const { return !conditionals_.empty() && !conditionals_.back().is_active; }

  Lexer lexer_;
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
