#include "shader/source_text.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <limits>

namespace tessera::shader {
namespace {

// For a number that is out of range, whether it is too near zero and not too large.
bool is_tiny(std::string_view digits) {
  const size_t exponent_start = std::min(digits.find_first_of("eE"), digits.size());
  const std::string_view mantissa = digits.substr(0, exponent_start);
  std::string_view exponent_digits = digits.substr(std::min(exponent_start + 1, digits.size()));
  if (exponent_digits.starts_with('+')) exponent_digits.remove_prefix(1);
  int32_t exponent = 0;
  if (std::from_chars(exponent_digits.begin(), exponent_digits.end(), exponent).ec == std::errc::result_out_of_range) {
    return exponent_digits.front() == '-';
  }
  const auto point = static_cast<int64_t>(std::min(mantissa.find('.'), mantissa.size()));
  return point - static_cast<int64_t>(mantissa.find_first_not_of("0.")) + exponent < 0;
}

}  // namespace

template <class Real>
std::optional<Real> parse_real(std::string_view digits) {
  Real value = 0;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (stop != digits.end()) return std::nullopt;
  if (error == std::errc::result_out_of_range) return is_tiny(digits) ? 0 : std::numeric_limits<Real>::infinity();
  return value;
}

template std::optional<float> parse_real(std::string_view digits);
template std::optional<double> parse_real(std::string_view digits);

}  // namespace tessera::shader
