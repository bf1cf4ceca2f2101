#include "shader/arb/scanner.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "shader/source_text.h"

namespace tessera::shader::arb {
namespace {

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$'; }

}  // namespace

size_t Scanner::skip_blanks(size_t position) const {
  for (;;) {
    position = std::min(source_.find_first_not_of(" \t\r\n", position), source_.size());
    if (at(position) != '#') return position;
    position = source_.find_first_of("\r\n", position);
  }
}

size_t Scanner::skip_digits(size_t position) const {
  while (is_digit(at(position))) ++position;
  return position;
}

Token Scanner::scan(size_t position) const {
  const size_t start = skip_blanks(position);
  if (start == source_.size()) return {Token::Kind::end, {}, start};
  const bool is_texture_target = is_digit(at(start)) && at(start + 1) == 'D';
  if (is_letter(at(start)) || is_texture_target) {
    size_t end = start + 1;
    while (is_letter(at(end)) || is_digit(at(end))) ++end;
    return {Token::Kind::word, source_.substr(start, end - start), start};
  }
  if (is_digit(at(start)) || (at(start) == '.' && is_digit(at(start + 1)))) return scan_number(start);
  return {Token::Kind::symbol, source_.substr(start, at(start) == '.' && at(start + 1) == '.' ? 2 : 1), start};
}

Token Scanner::scan_number(size_t start) const {
  const size_t end_of_digits = skip_digits(start);
  size_t end = end_of_digits;
  if (at(end) == '.' && at(end + 1) != '.') end = skip_digits(end + 1);
  if (at(end) == 'e' || at(end) == 'E') {
    const size_t exponent = at(end + 1) == '+' || at(end + 1) == '-' ? end + 2 : end + 1;
    if (is_digit(at(exponent))) end = skip_digits(exponent);
  }
  return {end == end_of_digits ? Token::Kind::integer : Token::Kind::real, source_.substr(start, end - start), start};
}

Token Scanner::take() { return std::exchange(token_, scan_next()); }

bool Scanner::accept(std::string_view text) {
  if (token_.text != text) return false;
  take();
  return true;
}

void Scanner::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(fmt::format("'{}'", text));
}

Token Scanner::expect_word() {
  if (token_.kind != Token::Kind::word || is_digit(token_.text.front())) fail_expecting("a name");
  return take();
}

float Scanner::expect_number() {
  if (!is_number()) fail_expecting("a number");
  return static_cast<float>(*parse_real<double>(take().text));
}

uint32_t Scanner::expect_integer(uint32_t limit, std::string_view what) {
  if (token_.kind != Token::Kind::integer) fail_expecting("an integer");
  const Token token = take();
  uint32_t value = limit;
  std::from_chars(token.text.data(), token.text.data() + token.text.size(), value);
  if (value >= limit) fail(token, "{} is {:.20}, but must be below {}", what, token.text, limit);
  return value;
}

std::optional<uint32_t> Scanner::accept_member(std::initializer_list<std::string_view> names) {
  if (token_.text != ".") return std::nullopt;
  const auto found = std::ranges::find(names, scan_next().text);
  if (found == names.end()) return std::nullopt;
  take();
  take();
  return found - names.begin();
}

uint32_t Scanner::expect_member(std::initializer_list<std::string_view> names) {
  if (const std::optional<uint32_t> index = accept_member(names)) return *index;
  expect(".");
  std::string choices;
  for (const std::string_view name : names) choices += fmt::format("{}'{}'", choices.empty() ? "" : " or ", name);
  fail_expecting(choices);
}

uint32_t Scanner::expect_index(uint32_t limit, std::string_view what) {
  expect("[");
  const uint32_t index = expect_integer(limit, what);
  expect("]");
  return index;
}

uint32_t Scanner::optional_index(uint32_t limit, std::string_view what) {
  return token_.text == "[" ? expect_index(limit, what) : 0;
}

void Scanner::fail_expecting(std::string_view what) const {
  if (token_.kind == Token::Kind::end) fail(token_, "expected {}, but the program ends", what);
  fail(token_, "expected {}, but found '{:.40}'", what, token_.text);
}

}  // namespace tessera::shader::arb
