#pragma once

#include <bit>
#include <concepts>
#include <type_traits>

namespace tessera {

template <std::integral T>
constexpr T divide_rounding_up(T value, std::type_identity_t<T> divisor) {
  return (value + divisor - 1) / divisor;
}

template <std::integral T>
constexpr T round_up(T value, std::type_identity_t<T> multiple) {
  return divide_rounding_up(value, multiple) * multiple;
}

// Calls `visit` with the index of each set bit, lowest first.
template <std::unsigned_integral T, class Visit>
constexpr void for_each_bit(T bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<unsigned>(std::countr_zero(bits)));
}

}  // namespace tessera
