#include "gl/values.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "base/check.h"
#include "base/float_environment.h"
#include "gl/exact_conversion.h"

namespace tessera::gl {
namespace {

// Calls `visit` with a zero of the C++ type that `type` stands for.
template <class Visit>
auto with_type(ValueType type, const Visit& visit) {
  switch (type) {
    case ValueType::boolean: return visit(bool{});
    case ValueType::i8: return visit(int8_t{});
    case ValueType::u8: return visit(uint8_t{});
    case ValueType::i16: return visit(int16_t{});
    case ValueType::u16: return visit(uint16_t{});
    case ValueType::fixed:
    case ValueType::i32: return visit(int32_t{});
    case ValueType::u32: return visit(uint32_t{});
    case ValueType::i64: return visit(int64_t{});
    case ValueType::u64: return visit(uint64_t{});
    case ValueType::f32: return visit(float{});
    case ValueType::f64: return visit(double{});
  }
  unreachable();
}

template <class T>
constexpr bool is_integer = std::is_integral_v<T> && !std::is_same_v<T, bool>;

template <class T>
T nearest(double value) {
  using Limits = std::numeric_limits<T>;
  if constexpr (is_integer<T>) {
    if (std::isnan(value)) return 0;
    if (value >= static_cast<double>(Limits::max())) return Limits::max();
    return static_cast<T>(std::round(std::max(value, static_cast<double>(Limits::min()))));
  } else {
    return static_cast<T>(value);
  }
}

template <class T>
T nearest(int64_t value) {
  if constexpr (is_integer<T>) {
    if (!std::in_range<T>(value)) return value < 0 ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
  }
  return static_cast<T>(value);
}

}  // namespace

double InputValues::as_double(size_t index) const {
  if (!data_) return 0;
  if (type_ == ValueType::fixed) return static_cast<double>(static_cast<const GLfixed*>(data_)[index]) / fixed_one;
  return with_type(type_, [&]<class T>(T) { return static_cast<double>(static_cast<const T*>(data_)[index]); });
}

float InputValues::convert_to_float(size_t index) const { return nearest_float(as_double(index)); }

GLint InputValues::convert_to_int(size_t index) const {
  if (!data_) return 0;
  if (type_ == ValueType::f32) return nearest_int(as_float(index));
  const DefaultFloatEnvironment environment;
  return kept_inside(nearest<GLint>(as_double(index)));
}

float InputValues::as_normalized(size_t index) const {
  return with_type(type_, [&]<class T>(T) {
    if (!is_integer<T> || type_ == ValueType::fixed) return as_float(index);
    const DefaultFloatEnvironment environment;
    const auto largest = static_cast<double>(std::numeric_limits<T>::max());
    return kept_inside(static_cast<float>(std::max(as_double(index) / largest, -1.0)));
  });
}

void OutputValues::put_integer(int64_t value) {
  using enum ValueType;
  if (type_ != fixed && type_ != f32 && type_ != f64)
    return with_type(type_, [&]<class T>(T) { append(nearest<T>(value)); });
  const DefaultFloatEnvironment environment;
  put_real_here(static_cast<double>(kept_inside(value)));
}

void OutputValues::put_real(double value) {
  const DefaultFloatEnvironment environment;
  put_real_here(kept_inside(value));
}

void OutputValues::put_real_here(double value) {
  if (type_ == ValueType::fixed) value *= fixed_one;
  with_type(type_, [&]<class T>(T) { append(nearest<T>(value)); });
}

void OutputValues::put_floats(std::span<const float> values) {
  if (!next_) return;
  if (type_ == ValueType::f32) {
    std::memcpy(next_, values.data(), values.size_bytes());
    next_ = static_cast<GLfloat*>(next_) + values.size();
  } else if (type_ == ValueType::i32) {
    next_ = std::ranges::transform(values, static_cast<GLint*>(next_), nearest_int).out;
  } else {
    const DefaultFloatEnvironment environment;
    for (const float value : values) type_ == ValueType::f64 ? append(double{value}) : put_real_here(value);
  }
}

void OutputValues::put_bits(uint32_t bits) {
  if (type_ == ValueType::i32 || type_ == ValueType::fixed) return append(bits);
  put_integer(bits);
}

void OutputValues::put_normalized(double value) {
  using enum ValueType;
  if (type_ == boolean || type_ == f32 || type_ == f64 || type_ == fixed) return put_real(value);
  const DefaultFloatEnvironment environment;
  put_real_here(std::clamp(kept_inside(value), -1.0, 1.0) * std::numeric_limits<GLint>::max());
}

void OutputValues::put_normalized(std::span<const float> values) {
  if (type_ == ValueType::f32) return put_floats(values);
  const DefaultFloatEnvironment environment;
  for (const float value : values) put_normalized(double{value});
}

void copy_string_out(const char* text, size_t text_length, GLsizei buffer_size, GLsizei* length, GLchar* buffer) {
  size_t copied = 0;
  if (buffer && buffer_size > 0) {
    copied = std::min<size_t>(text_length, buffer_size - 1);
    *std::copy_n(text, copied, buffer) = '\0';
  }
  if (length) *length = static_cast<GLsizei>(copied);
}

}  // namespace tessera::gl
