#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include "gl/types.h"

namespace tessera::gl {

// These two classes let one function serve every typed variant of a command (glTexParameterfv, glTexParameteriv...).
// They convert as GL 4.6 core, 2.2.1 and 2.2.2 say, and alike in any floating-point environment.
enum class ValueType : uint8_t { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64, fixed };

// Marks an array of GLfixed, which to C++ is one of GLint.
template <class T>
struct Fixed {
  T* data;
};
template <class T>
Fixed(T*) -> Fixed<T>;

inline constexpr int fixed_one = 1 << 16;
constexpr float from_fixed(GLfixed value) { return static_cast<float>(value) / fixed_one; }

// An array of numbers that the application passed.
class InputValues {
 public:
  InputValues(const GLbyte* data) : data_(data), type_(ValueType::i8) {}
  InputValues(const GLubyte* data) : data_(data), type_(ValueType::u8) {}
  InputValues(const GLshort* data) : data_(data), type_(ValueType::i16) {}
  InputValues(const GLushort* data) : data_(data), type_(ValueType::u16) {}
  InputValues(const GLint* data) : data_(data), type_(ValueType::i32) {}
  InputValues(const GLuint* data) : data_(data), type_(ValueType::u32) {}
  InputValues(const GLint64* data) : data_(data), type_(ValueType::i64) {}
  InputValues(const GLuint64* data) : data_(data), type_(ValueType::u64) {}
  InputValues(const GLfloat* data) : data_(data), type_(ValueType::f32) {}
  InputValues(const GLdouble* data) : data_(data), type_(ValueType::f64) {}
  template <class T>
  InputValues(Fixed<T> values) : data_(values.data), type_(ValueType::fixed) {}

  const void* data() const { return data_; }
  ValueType type() const { return type_; }
  // Null unless the values are floats, which most are, and need no conversion.
  const GLfloat* floats() const { return type_ == ValueType::f32 ? static_cast<const GLfloat*>(data_) : nullptr; }

  double as_double(size_t index = 0) const;
  float as_float(size_t index = 0) const { return floats() ? floats()[index] : convert_to_float(index); }
  // Floats round to the nearest integer. A GLuint keeps its bits, and so does a GLfixed: OpenGL ES 1.1 passes enums
  // unscaled.
  GLint as_int(size_t index = 0) const {
    const bool has_integer_bits = type_ == ValueType::i32 || type_ == ValueType::u32 || type_ == ValueType::fixed;
    return data_ && has_integer_bits ? static_cast<const GLint*>(data_)[index] : convert_to_int(index);
  }
  GLenum as_enum(size_t index = 0) const { return static_cast<GLenum>(as_int(index)); }
  // For colours: the range of an integer type maps to [0, 1] or [-1, 1].
  float as_normalized(size_t index = 0) const;

 private:
  float convert_to_float(size_t index) const;
  GLint convert_to_int(size_t index) const;

  const void* data_;
  ValueType type_;
};

// The array that a query fills. Each put() appends. With a null array, nothing is written.
class OutputValues {
 public:
  OutputValues(GLboolean* data) : next_(data), type_(ValueType::boolean) {}
  OutputValues(GLint* data) : next_(data), type_(ValueType::i32) {}
  OutputValues(GLuint* data) : next_(data), type_(ValueType::u32) {}
  OutputValues(GLint64* data) : next_(data), type_(ValueType::i64) {}
  OutputValues(GLuint64* data) : next_(data), type_(ValueType::u64) {}
  OutputValues(GLfloat* data) : next_(data), type_(ValueType::f32) {}
  OutputValues(GLdouble* data) : next_(data), type_(ValueType::f64) {}
  OutputValues(Fixed<GLfixed> values) : next_(values.data), type_(ValueType::fixed) {}

  ValueType type() const { return type_; }

  // Booleans, enums, integers or floats. A value that does not fit becomes the nearest that does.
  template <class... T>
  void put(T... values) {
    if constexpr ((std::is_same_v<T, float> && ...)) {
      put_floats(std::array{values...});
    } else {
      (put_one(values), ...);
    }
  }
  void put_floats(std::span<const float> values);
  // A mask, or another 32-bit pattern that must come back whole through GLint and GLuint alike.
  void put_bits(uint32_t bits);
  // A colour component or a depth: for integer queries, [-1, 1] maps to the range of GLint.
  void put_normalized(double value);
  void put_normalized(std::span<const float> values);
  void put_normalized(float value) { put_normalized({&value, 1}); }

 private:
  template <class T>
  void put_one(T value) {
    if constexpr (std::is_same_v<T, float>) {
      put_floats({&value, 1});
    } else if constexpr (std::is_same_v<T, double>) {
      put_real(value);
    } else if (type_ == ValueType::i32 && std::in_range<GLint>(static_cast<int64_t>(value))) [[likely]] {
      append(static_cast<GLint>(value));
    } else if (std::is_same_v<T, GLenum> && type_ == ValueType::fixed) {
      put_bits(static_cast<uint32_t>(value));  // Enums are not scaled (ES 1.1, 6.1.2).
    } else {
      put_integer(static_cast<int64_t>(value));
    }
  }
  void put_integer(int64_t value);
  void put_real(double value);
  void put_real_here(double value);  // In the environment that the caller has set.
  template <class T>
  void append(T value) {
    if (!next_) return;
    void* const place = std::exchange(next_, static_cast<std::byte*>(next_) + sizeof(T));
    std::memcpy(place, &value, sizeof(T));
  }

  void* next_;
  ValueType type_;
};

// Copies `text` as glGetShaderInfoLog and its like do: cut to fit, terminated, with an optional length.
void copy_string_out(const char* text, size_t text_length, GLsizei buffer_size, GLsizei* length, GLchar* buffer);

// Unlike std::clamp, this lets no NaN through.
template <std::floating_point T>
constexpr T clamp_to_unit(T value) {
  return value >= 1 ? 1 : value > 0 ? value : 0;
}

}  // namespace tessera::gl
