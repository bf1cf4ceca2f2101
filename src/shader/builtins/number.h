#pragma once

#include "ir/builder.h"

namespace tessera::shader::builtins {

// An IR value whose type is known only while a shader is lowered, so that one formula serves floats, doubles and
// integers of either sign and width. A C++ literal takes the type of the other operands.
class Number {
 public:
  Number(ir::Value value, bool is_signed) : value_(value), is_signed_(is_signed) {}
  explicit Number(ir::Value value) : value_(value) {}  // Where no sign matters.
  template <class T>
  Number(ir::Typed<T> value) : Number(value, std::is_signed_v<T>) {}
  Number(double literal) : literal_(literal) {}

  operator ir::Value() const { return value_; }
  ir::Type type() const { return value_.type(); }
  bool is_real() const { return is_float(type()); }
  bool is_signed() const { return is_signed_; }
  bool is_constant() const { return !value_.has_value() || constant_bits(value_).has_value(); }

  // `other` itself or, if it is a literal, a constant of this number's type.
  Number like(Number other) const;
  // The same bits as an integer.
  Number signed_bits() const;
  Number unsigned_bits() const { return {signed_bits(), /*is_signed=*/false}; }
  // A number of this one's type with those bits.
  Number with_bits(Number bits) const { return {emit(ir::Op::bitcast, type(), {bits}), is_signed_}; }
  // Converts the value to the type of `other`.
  Number converted_like(Number other) const;

  // The operation that suits the operands' type.
  static Number apply(ir::Op for_real, ir::Op for_signed, ir::Op for_unsigned, Number a, Number b);
  friend Number fma(Number a, Number b, Number c);
  friend Number select(ir::Mask condition, Number if_true, Number if_false);

 private:
  ir::Value value_;  // Unset for a literal.
  bool is_signed_ = true;
  double literal_ = 0;
};

Number fma(Number a, Number b, Number c);
Number select(ir::Mask condition, Number if_true, Number if_false);

Number operator-(Number a);
Number operator+(Number a, Number b);
Number operator-(Number a, Number b);
Number operator*(Number a, Number b);
Number operator/(Number a, Number b);
Number operator%(Number a, Number b);

Number operator~(Number a);
Number operator&(Number a, Number b);
Number operator|(Number a, Number b);
Number operator^(Number a, Number b);
// The count may be an integer of any width.
Number operator<<(Number a, Number count);
Number operator>>(Number a, Number count);

// The first two also compare masks.
ir::Mask equal(Number a, Number b);
ir::Mask not_equal(Number a, Number b);
ir::Mask less(Number a, Number b);
ir::Mask less_equal(Number a, Number b);
ir::Mask greater(Number a, Number b);
ir::Mask greater_equal(Number a, Number b);

}  // namespace tessera::shader::builtins
