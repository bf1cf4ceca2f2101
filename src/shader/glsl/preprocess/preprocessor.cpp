#include "shader/glsl/preprocess/preprocessor.h"

#include <algorithm>

#include "shader/glsl/features.h"
#include "shader/glsl/literal.h"
#include "shader/glsl/preprocess/directive_expression.h"

namespace tessera::shader::glsl {
namespace {

using enum TokenKind;

std::string spell(std::span<const Token> line) {
  std::string text;
  for (const Token& token : line.first(line.size() - 1)) text.append(token.follows_space ? " " : "").append(token.text);
  return text;
}

std::string list_versions(Profile offered) {
  std::string list;
  for (const bool is_es : {false, true}) {
    if (!is_es && offered == Profile::es) continue;
    for (const uint16_t version : known_versions(is_es)) {
      list += fmt::format("{}{}{}", list.empty() ? "" : ", ", version, is_es && version > 100 ? " es" : "");
    }
  }
  return list;
}

// These are older than the #extension directive, so shaders use them without asking.
constexpr ExtensionSet on_by_default = Extension::arb_draw_buffers | Extension::arb_texture_rectangle;

}  // namespace

Preprocessor::Preprocessor(std::string_view source, Profile offered, std::string& log, Includes includes)
    : includes_(std::move(includes)), bytes_read_(source.size()), log_(log), offered_(offered) {
  if (offered == Profile::es) language_ = {.version = 100, .is_es = true};
  readers_.push_back({&lexers_.emplace_back(source)});
}

std::vector<Token> Preprocessor::run() {
  const auto read = [this] { return next_text_token(); };
  MacroExpander expander(macros_, read);
  std::vector<Token> tokens;
  do {
    tokens.push_back(expander.next());
    open_braces_ += tokens.back().is(left_brace) - tokens.back().is(right_brace);
  } while (!tokens.back().is(end));
  if (!conditionals_.empty()) fail(conditionals_.back().location, "this conditional has no #endif");
  language_.extensions = extensions_in_use_;
  return tokens;
}

Token Preprocessor::next_text_token() {
  while (true) {
    const Token token = next_token();
    if (token.is(end) && readers_.size() > 1) {
      readers_.pop_back();
      continue;
    }
    if (token.is(hash) && at_line_start_) {
      read_directive();
      continue;
    }
    at_line_start_ = token.is(end_of_line);
    if (at_line_start_ || (is_skipping() && !token.is(end))) continue;
    settle_version();
    has_text_ = true;
    extensions_in_use_.set(language_.extensions, true);
    return token;
  }
}

Token Preprocessor::next_token() {
  const Token token = lexer().next();
  if (++tokens_read_ > max_tokens) fail(token.location, "the shader has more than the limit of {} tokens", max_tokens);
  return token;
}

void Preprocessor::read_directive() {
  const Token name = lexer().next();
  if (name.is(end_of_line)) return;
  std::vector<Token> line;
  do {
    line.push_back(next_token());
  } while (!line.back().is(end_of_line));
  if (name.is("version") && !is_skipping()) set_version(name, line);
  settle_version();
  if (!obey_conditional(name, line) && !is_skipping()) obey(name, line);
}

// Returns false for any other kind of directive.
bool Preprocessor::obey_conditional(const Token& name, Line line) {
  if (name.is("if") || name.is("ifdef") || name.is("ifndef")) {
    const bool holds = !is_skipping() && condition_holds(name, line);
    conditionals_.push_back({.location = name.location, .is_active = holds, .is_settled = holds || is_skipping()});
    return true;
  }
  if (!name.is("elif") && !name.is("else") && !name.is("endif")) return false;
  if (conditionals_.empty()) fail(name.location, "#{} has no #if", name.text);
  if (!name.is("elif")) expect_end_of_directive(line.front());
  if (name.is("endif")) {
    conditionals_.pop_back();
    return true;
  }
  Conditional& conditional = conditionals_.back();
  if (conditional.has_else) fail(name.location, "#{} follows #else", name.text);
  conditional.has_else = name.is("else");
  conditional.is_active = !conditional.is_settled && (conditional.has_else || condition_holds(name, line));
  conditional.is_settled |= conditional.is_active;
  return true;
}

bool Preprocessor::condition_holds(const Token& name, Line line) {
  if (name.is("ifdef") || name.is("ifndef")) {
    if (!line[0].is(word)) fail(line[0].location, "expected a macro name, found {}", describe(line[0]));
    expect_end_of_directive(line[1]);
    return (macros_.find(line[0].text) != nullptr) == name.is("ifdef");
  }
  DirectiveExpression expression(macros_, line, language_.is_es);
  const bool holds = expression.evaluate() != 0;
  expression.expect_end();
  return holds;
}

void Preprocessor::obey(const Token& name, Line line) {
  if (name.is("define")) {
    if (language_.is_es && std::ranges::count(line, hash_hash, &Token::kind) > 0)
      fail(name.location, "GLSL ES has no '##' operator");
    macros_.define(line.front(), line.size() > 1 ? line.subspan(1) : line);
  } else if (name.is("undef")) {
    macros_.undefine(line.front(), /*even_if_predefined=*/language_.has(since(330, never)));
    expect_end_of_directive(line[1]);
  } else if (name.is("extension")) {
    set_extension(line);
  } else if (name.is("include")) {
    include(name, line);
  } else if (name.is("line")) {
    set_line(line);
  } else if (name.is("pragma")) {
    set_pragma(line);
  } else if (name.is("error")) {
    fail(name.location, "#error{}", spell(line));
  } else if (!name.is("version")) {
    fail(name.location, "{} is not a GLSL directive", describe(name));
  }
}

void Preprocessor::set_version(const Token& name, Line line) {
  if (is_version_settled_) fail(name.location, "#version must come before everything but comments and white space");
  if (!line[0].is(number)) fail(line[0].location, "expected a version number, found {}", describe(line[0]));
  const uint64_t version = parse_number(line[0]).bits;
  const bool is_es = line[1].is("es") || version == 100;
  if (std::ranges::count(known_versions(is_es), version) == 0 || (!is_es && offered_ == Profile::es)) {
    fail(line[0].location, "#version{} is not supported; the versions are {}", spell(line), list_versions(offered_));
  }
  language_ = {.version = static_cast<uint16_t>(version), .is_es = is_es};
  if (line[1].is(end_of_line)) return;
  set_profile(line[1]);
  expect_end_of_directive(line[2]);
}

void Preprocessor::set_profile(const Token& profile) {
  if (language_.version < 150) {
    fail(profile.location, "versions before 150 have no profiles, but found {}", describe(profile));
  }
  if (profile.is("compatibility")) {
    if (offered_ == Profile::core) fail(profile.location, "the compatibility profile needs a compatibility context");
    requested_ = Profile::compatibility;
  } else if (!profile.is("core") && !profile.is("es")) {
    fail(profile.location, "{} is not a profile", describe(profile));
  }
}

void Preprocessor::settle_version() {
  if (is_version_settled_) return;
  is_version_settled_ = true;
  macros_.predefine("__LINE__", Macro::Kind::current_line);
  macros_.predefine("__FILE__", Macro::Kind::current_source);
  macros_.predefine("__VERSION__", language_.version);
  if (language_.is_es) macros_.predefine("GL_ES", 1);
  if (language_.has(since(130, 100))) macros_.predefine("GL_FRAGMENT_PRECISION_HIGH", 1);
  if (language_.has(since(150, never))) macros_.predefine("GL_core_profile", 1);
  if (requested_ == Profile::compatibility) macros_.predefine("GL_compatibility_profile", 1);
  for (const ExtensionInfo& info : known_extensions()) {
    if (!offers(info)) continue;
    macros_.predefine(info.name, 1);
    switch_extension(info, on_by_default.intersects(info.extension));
  }
}

bool Preprocessor::offers(const ExtensionInfo& info) const {
  constexpr ExtensionSet of_compatibility = Extension::arb_compatibility | Extension::ext_gpu_shader4;
  return info.is_offered_in(language_) &&
         (offered_ == Profile::compatibility || !of_compatibility.intersects(info.extension));
}

void Preprocessor::switch_extension(const ExtensionInfo& info, bool on) {
  // Before version 1.50 a shader cannot name a profile, and has its context's.
  const bool is_compatibility_shader = requested_ == Profile::compatibility || language_.version < 150;
  on |= info.extension == Extension::arb_compatibility && is_compatibility_shader;
  language_.extensions.set(on ? info.implied | info.extension : info.extension, on);
}

void Preprocessor::set_extension(Line line) {
  if (line.size() != 4 || !line[0].is(word) || !line[1].is(colon)) {
    fail(line[0].location, "expected '#extension NAME : BEHAVIOR'");
  }
  const Token& name = line[0];
  const Token& behavior = line[2];
  const bool is_wanted = behavior.is("require") || behavior.is("enable");
  if (!is_wanted && !behavior.is("warn") && !behavior.is("disable")) {
    fail(behavior.location, "expected require, enable, warn or disable, found {}", describe(behavior));
  }
  if (language_.is_es && has_text_) fail(name.location, "in GLSL ES, #extension must come before all declarations");
  if (name.is("all") && is_wanted) fail(behavior.location, "all extensions can only be set to warn or disable");
  bool is_known = false;
  for (const ExtensionInfo& info : known_extensions()) {
    if ((!name.is("all") && name.text != info.name) || !offers(info)) continue;
    switch_extension(info, !behavior.is("disable"));
    is_known = true;
  }
  if (is_known) return;
  if (behavior.is("require")) fail(name.location, "the extension {} is not supported", name.text);
  report(log_, name.location, "warning", fmt::format("the extension {} is not supported", name.text));
}

void Preprocessor::set_pragma(Line line) {
  constexpr std::string_view invariant_all[] = {"STDGL", "invariant", "(", "all", ")", "\n"};
  makes_all_invariant_ |= std::ranges::equal(line, invariant_all, {}, &Token::text);
  if (open_braces_ > 0 && (line[0].is("debug") || line[0].is("optimize"))) {
    fail(line[0].location, "#pragma {} must be outside functions", line[0].text);
  }
}

void Preprocessor::include(const Token& name, Line line) {
  require(language_, {"#include", {never, Extension::arb_shading_language_include}}, name.location);
  const char* const stop = line.size() > 1 ? line[line.size() - 2].text.end() : line[0].text.data();
  const std::string_view quoted(line[0].text.data(), stop);
  const bool is_bracketed = quoted.starts_with('<') && quoted.ends_with('>');
  if (quoted.size() < 3 || (!is_bracketed && !(quoted.starts_with('"') && quoted.ends_with('"')))) {
    fail(name.location, "#include needs a path in quotes or angle brackets");
  }
  const auto* found = includes_.find(quoted.substr(1, quoted.size() - 2), is_bracketed ? "" : readers_.back().location);
  if (!found) fail(name.location, "there is no named string {}", quoted);
  if (readers_.size() > max_nesting) NestingGuard::refuse(name.location, max_nesting);
  bytes_read_ += found->second.size() + sizeof(Lexer);
  if (bytes_read_ > max_source_bytes) {
    fail(name.location, "with its includes, the shader is longer than the limit of {} bytes", max_source_bytes);
  }
  const auto number = static_cast<uint32_t>(std::ranges::find(included_, found) - included_.begin());
  if (number == included_.size()) included_.push_back(found);
  readers_.push_back({&lexers_.emplace_back(found->second), found->first});
  lexer().renumber(number + 1, 1);
}

void Preprocessor::set_line(Line line) {
  // A path may take the place of the source's number, which then stays as it is.
  std::vector<Token> numbers(line.begin(), line.end());
  if (language_.has(Extension::arb_shading_language_include)) {
    const auto stop = numbers.end() - 1;
    numbers.erase(std::ranges::find(numbers.begin(), stop, "\"", &Token::text), stop);
  }
  DirectiveExpression expression(macros_, numbers, /*is_strict=*/true);
  const int64_t number = expression.evaluate();
  const int64_t source = expression.at_end() ? line.front().location.source : expression.evaluate();
  expression.expect_end();
  // GLSL 3.30 made the number that of the next line, as in C++. Before, it was the directive's own.
  lexer().renumber(static_cast<uint32_t>(source), static_cast<uint32_t>(number) + !language_.has(since(330, 100)));
}

}  // namespace tessera::shader::glsl
