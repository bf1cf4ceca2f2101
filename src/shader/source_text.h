#pragma once

#include <optional>
#include <string_view>

// What GLSL and the ARB languages read alike. None of it depends on the locale.
namespace tessera::shader {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

// A float or a double without a sign. One that is out of range becomes infinity or zero. None if the text is no number.
template <class Real>
std::optional<Real> parse_real(std::string_view digits);

}  // namespace tessera::shader
