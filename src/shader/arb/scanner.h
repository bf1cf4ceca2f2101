#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace tessera::shader::arb {

// Thrown at the first error, which ends the parse.
struct SyntaxError {
  size_t position;
  std::string message;
};

struct Token {
  enum class Kind : uint8_t { word, integer, real, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;
  size_t position = 0;
};

// Reads tokens only on demand, because anything may follow END.
class Scanner {
 public:
  Scanner(std::string_view source, size_t start) : source_(source), token_(scan(start)) {}

  const Token& peek() const { return token_; }
  bool is_number() const { return token_.kind == Token::Kind::integer || token_.kind == Token::Kind::real; }
  Token take();

  bool accept(std::string_view text);
  void expect(std::string_view text);
  Token expect_word();
  float expect_number();
  // An integer below `limit`. `what` names it in the error.
  uint32_t expect_integer(uint32_t limit, std::string_view what);

  // A dot and one of the names: gives which. A dot before anything else stays, since it may begin a swizzle.
  std::optional<uint32_t> accept_member(std::initializer_list<std::string_view> names);
  uint32_t expect_member(std::initializer_list<std::string_view> names);
  // An integer in brackets. The optional one is zero if it is missing.
  uint32_t expect_index(uint32_t limit, std::string_view what);
  uint32_t optional_index(uint32_t limit, std::string_view what);

  template <class... Arguments>
  [[noreturn]] static void fail(const Token& token, fmt::format_string<Arguments...> message,
                                Arguments&&... arguments) {
    throw SyntaxError{token.position, fmt::vformat(message, fmt::make_format_args(arguments...))};
  }
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  char at(size_t position) const { return position < source_.size() ? source_[position] : '\0'; }
  size_t skip_blanks(size_t position) const;
  size_t skip_digits(size_t position) const;
  Token scan(size_t position) const;
  Token scan_number(size_t start) const;
  Token scan_next() const { return scan(token_.position + token_.text.size()); }

  std::string_view source_;
  Token token_;
};

}  // namespace tessera::shader::arb
