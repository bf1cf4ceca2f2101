#include "shader/glsl/literal.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>
#include <span>

#include "shader/source_text.h"

namespace tessera::shader::glsl {
namespace {

struct Suffix {
  std::string_view text;
  Scalar scalar;
};

// Each comes before its own endings, and the last is empty.
constexpr Suffix real_suffixes[] = {{"lf", Scalar::float64},
                                    {"LF", Scalar::float64},
                                    {"f", Scalar::float32},
                                    {"F", Scalar::float32},
                                    {"", Scalar::float32}};
constexpr Suffix integer_suffixes[] = {{"ul", Scalar::uint64}, {"UL", Scalar::uint64}, {"l", Scalar::int64},
                                       {"L", Scalar::int64},   {"u", Scalar::uint32},  {"U", Scalar::uint32},
                                       {"", Scalar::int32}};

template <class Real, class Bits>
Bits real_bits(const Token& token, std::string_view digits) {
  const std::optional<Real> value = parse_real<Real>(digits);
  if (!value) fail(token.location, "'{}' is not a valid number", token.text);
  return std::bit_cast<Bits>(*value);
}

uint64_t parse_integer(const Token& token, std::string_view digits) {
  const int base = is_hexadecimal(digits) ? 16 : digits.front() == '0' ? 8 : 10;
  if (base == 16) digits.remove_prefix(2);
  uint64_t value = 0;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error == std::errc::result_out_of_range) fail(token.location, "the integer {} is too large", token.text);
  if (error != std::errc{} || stop != digits.end()) fail(token.location, "'{}' is not a valid number", token.text);
  return value;
}

}  // namespace

Literal parse_number(const Token& token) {
  const bool is_real = !is_hexadecimal(token.text) && token.text.find_first_of(".eE") != std::string_view::npos;
  const std::span<const Suffix> suffixes = is_real ? std::span<const Suffix>(real_suffixes) : integer_suffixes;
  const Suffix& suffix =
      *std::ranges::find_if(suffixes, [&](const Suffix& candidate) { return token.text.ends_with(candidate.text); });
  const std::string_view digits = token.text.substr(0, token.text.size() - suffix.text.size());
  const uint64_t bits = !is_real                           ? parse_integer(token, digits)
                        : suffix.scalar == Scalar::float64 ? real_bits<double, uint64_t>(token, digits)
                                                           : real_bits<float, uint32_t>(token, digits);
  return {suffix.scalar, !suffix.text.empty(), bits};
}

}  // namespace tessera::shader::glsl
