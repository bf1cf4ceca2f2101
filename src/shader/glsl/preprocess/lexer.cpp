#include "shader/glsl/preprocess/lexer.h"

#include <algorithm>

#include "shader/glsl/literal.h"
#include "shader/source_text.h"

namespace tessera::shader::glsl {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";  // In text copied from web pages.

constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f'; }
constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

struct Punctuator {
  std::string_view text;
  TokenKind kind;
  bool has_compound_assignment = false;
};

// Each comes before its own prefixes, and the common ones first.
using enum TokenKind;
// clang-format off
constexpr Punctuator punctuators[] = {
    {"(", left_paren},          {")", right_paren},          {",", comma},            {";", semicolon},
    {".", dot},                 {"==", equal},               {"=", assign},           {"*", star, true},
    {"++", increment},          {"+", plus, true},           {"--", decrement},       {"-", minus, true},
    {"{", left_brace},          {"}", right_brace},          {"[", left_bracket},     {"]", right_bracket},
    {"/", slash, true},         {"%", percent, true},        {"##", hash_hash},       {"#", hash},
    {"<<", shift_left, true},   {"<=", less_equal},          {"<", less},             {"?", question},
    {">>", shift_right, true},  {">=", greater_equal},       {">", greater},          {":", colon},
    {"&&", logical_and},        {"&", ampersand, true},      {"||", logical_or},      {"|", bar, true},
    {"^^", logical_xor},        {"^", caret, true},          {"!=", not_equal},       {"!", bang},
    {"~", tilde},
};
// clang-format on

// Sets the token's kind from the start of `text`, and returns its length.
size_t match_punctuator(std::string_view text, Token& token) {
  for (const Punctuator& punctuator : punctuators) {
    if (punctuator.text.front() != text.front() || !text.starts_with(punctuator.text)) continue;
    const size_t length = punctuator.text.size();
    const bool assigns = punctuator.has_compound_assignment && text[length] == '=';
    token.kind = assigns ? compound_assign : punctuator.kind;
    token.operation = punctuator.kind;
    return length + assigns;
  }
  token.kind = stray;
  return 1;
}

}  // namespace

Lexer::Lexer(std::string_view source) {
  if (source.size() > max_source_bytes)
    fail(location(), "the shader is longer than the limit of {} bytes", max_source_bytes);
  text_.reserve(source.size() + 1);
  for (size_t i = 0; i < source.size(); ++i) {
    const char c = source[i];
    if (is_line_end(c)) {
      if (i + 1 < source.size() && is_line_end(source[i + 1]) && source[i + 1] != c) ++i;
      if (text_.ends_with('\\') && (joins_.empty() || joins_.back() != text_.size())) {
        text_.pop_back();
        joins_.push_back(static_cast<uint32_t>(text_.size()));
      } else {
        text_ += '\n';
      }
    } else if (c == byte_order_mark.front() && source.substr(i).starts_with(byte_order_mark)) {
      i += byte_order_mark.size() - 1;  // Anywhere, because programs put their own lines in front of a file's.
    } else if (c == no_break_space.front() && source.substr(i).starts_with(no_break_space)) {
      i += no_break_space.size() - 1;
      text_ += ' ';
    } else if (c != '\0') {  // Programs often count a string's terminator in its length.
      text_ += c;
    }
  }
  // The scanning loops stop at this, and need no other bounds check.
  if (!text_.ends_with('\n')) text_ += '\n';
}

Token Lexer::next() {
  if (position_ == text_.size()) return {.location = {source_, line_ - 1, 1}};
  Token token;
  token.follows_space = skip_space_and_comments();
  token.location = location();
  const std::string_view rest = std::string_view(text_).substr(position_);
  size_t length = 1;
  if (is_letter(rest[0])) {
    token.kind = word;
    length = end_of_word() - position_;
  } else if (is_digit(rest[0]) || (rest[0] == '.' && is_digit(rest[1]))) {
    token.kind = number;
    length = end_of_number() - position_;
  } else if (rest[0] == '\n') {
    token.kind = end_of_line;
    start_line(position_ + 1);
  } else {
    length = match_punctuator(rest, token);
  }
  if (length > max_token_length) {
    fail(token.location, "this name or number is longer than the limit of {} characters", max_token_length);
  }
  token.text = rest.substr(0, length);
  position_ += length;
  return token;
}

void Lexer::renumber(uint32_t source, uint32_t line) {
  source_ = source;
  line_ = line;
}

bool Lexer::skip_space_and_comments() {
  const size_t start = position_;
  while (true) {
    while (is_space(text_[position_])) ++position_;
    if (text_[position_] != '/') break;
    if (text_[position_ + 1] == '/') {
      position_ = text_.find('\n', position_);
    } else if (text_[position_ + 1] == '*') {
      skip_block_comment();
    } else {
      break;
    }
  }
  return position_ != start;
}

void Lexer::skip_block_comment() {
  const size_t close = text_.find("*/", position_ + 2);
  if (close == std::string::npos) fail(location(), "this comment is never closed");
  for (; position_ < close + 2; ++position_) {
    if (text_[position_] == '\n') start_line(position_ + 1);
  }
}

void Lexer::start_line(size_t offset) {
  ++line_;
  line_start_ = std::max(line_start_, offset);
}

Location Lexer::location() {
  while (next_join_ < joins_.size() && joins_[next_join_] <= position_) start_line(joins_[next_join_++]);
  return {source_, line_, static_cast<uint32_t>(position_ - line_start_ + 1)};
}

size_t Lexer::end_of_word() const {
  size_t stop = position_;
  while (is_letter(text_[stop]) || is_digit(text_[stop])) ++stop;
  return stop;
}

size_t Lexer::end_of_number() const {
  const bool may_have_exponent = !is_hexadecimal(std::string_view(text_).substr(position_));
  for (size_t stop = position_ + 1;; ++stop) {
    const char c = text_[stop];
    const bool is_exponent_sign = (c == '+' || c == '-') && may_have_exponent && lower_case(text_[stop - 1]) == 'e';
    if (!is_letter(c) && !is_digit(c) && c != '.' && !is_exponent_sign) return stop;
  }
}

}  // namespace tessera::shader::glsl
