#pragma once

// Conversions that give what the default floating-point environment would, in any environment. The CPU is
// left nothing to round, so no rounding mode matters and no trap is sprung. That is quicker than asking for the mode.
#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>

#include "base/float_environment.h"

namespace tessera::gl {

// Arithmetic that begins or ends with this cannot be moved out of the life of a DefaultFloatEnvironment.
template <class T>
T kept_inside(T value) {
  const volatile T copy = value;
  return copy;
}

[[gnu::cold, gnu::noinline]] inline float nearest_float_at_extremes(double value) {
  const DefaultFloatEnvironment environment;
  return kept_inside(static_cast<float>(kept_inside(value)));
}

inline float nearest_float(double value) {
  constexpr int dropped_bits = std::numeric_limits<double>::digits - std::numeric_limits<float>::digits;
  constexpr uint64_t dropped = (uint64_t{1} << dropped_bits) - 1;
  constexpr uint64_t least = std::bit_cast<uint64_t>(0x1p-126) << 1, greatest = std::bit_cast<uint64_t>(0x1p127) << 1;
  const auto bits = std::bit_cast<uint64_t>(value);
  const uint64_t magnitude = bits << 1;
  // Zero wraps round, and so passes the first test.
  if (magnitude - 1 < least || magnitude > greatest) [[unlikely]]
    return nearest_float_at_extremes(value);
  // Ties go to the even neighbour. A carry out of the fraction raises the exponent, as it should.
  return static_cast<float>(std::bit_cast<double>((bits + dropped / 2 + (bits >> dropped_bits & 1)) & ~dropped));
}
inline float nearest_float(float value) { return value; }
template <std::integral T>
  requires(sizeof(T) <= sizeof(int32_t))
float nearest_float(T value) {
  constexpr int64_t greatest_exact = int64_t{1} << std::numeric_limits<float>::digits;
  if (int64_t{value} > greatest_exact || int64_t{value} < -greatest_exact) [[unlikely]]
    return nearest_float(static_cast<double>(value));
  return static_cast<float>(value);
}

// Ties go away from zero, values out of range become the nearest limit, and NaN becomes zero.
inline int32_t nearest_int(float value) {
  constexpr int fraction_bits = std::numeric_limits<float>::digits - 1;
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t magnitude = bits & INT32_MAX;
  const bool is_negative = bits != magnitude;
  if (magnitude < std::bit_cast<uint32_t>(0.5f)) return 0;
  if (magnitude >= std::bit_cast<uint32_t>(0x1p31f)) [[unlikely]] {
    const bool is_nan = magnitude > std::bit_cast<uint32_t>(std::numeric_limits<float>::infinity());
    return is_nan ? 0 : is_negative ? INT32_MIN : INT32_MAX;
  }
  const uint64_t significand = (magnitude & ((1 << fraction_bits) - 1)) | 1 << fraction_bits;
  const uint32_t doublings_of_half = (magnitude - std::bit_cast<uint32_t>(0.5f)) >> fraction_bits;
  const auto whole = static_cast<int32_t>(((significand << doublings_of_half >> fraction_bits) + 1) / 2);
  return is_negative ? -whole : whole;
}

// Into [0, 1]. Floats of one sign have the order of their bits; a NaN goes to the end that its sign is on.
inline float clamp_bits_to_unit(float value) {
  return std::bit_cast<float>(std::clamp(std::bit_cast<int32_t>(value), 0, std::bit_cast<int32_t>(1.0f)));
}

// Maps the range of an integer type to [0, 1] or [-1, 1]. This one does round.
template <class T>
constexpr float divide_by_maximum(T value) {
  return std::max(static_cast<float>(value) / static_cast<float>(std::numeric_limits<T>::max()), -1.0f);
}

// The same for each value of a type of one byte, by its bits.
template <class T>
inline constexpr std::array<float, 256> normalized_bytes = [] {
  std::array<float, 256> values{};
  for (size_t bits = 0; bits < values.size(); ++bits) values[bits] = divide_by_maximum(static_cast<T>(bits));
  return values;
}();

}  // namespace tessera::gl
