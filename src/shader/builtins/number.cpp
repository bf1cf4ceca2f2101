#include "shader/builtins/number.h"

namespace tessera::shader::builtins {

using ir::Mask;
using ir::Op;

Number Number::like(Number other) const {
  if (other.value_.has_value()) return other;
  switch (type()) {
    case ir::Type::f32: return ir::Float(other.literal_);
    case ir::Type::f64: return ir::Double(other.literal_);
    default: return {ir::constant(type(), static_cast<int64_t>(other.literal_)), is_signed_};
  }
}

Number Number::signed_bits() const {
  return {emit(Op::bitcast, bit_width(type()) == 64 ? ir::Type::i64 : ir::Type::i32, {value_}), /*is_signed=*/true};
}

Number Number::converted_like(Number other) const {
  if (!value_.has_value()) return other.like(*this);
  return {ir::convert(value_, is_signed_, other.type(), other.is_signed_), other.is_signed_};
}

Number Number::apply(Op for_real, Op for_signed, Op for_unsigned, Number a, Number b) {
  const Number model = a.value_.has_value() ? a : b;
  const Op op = model.is_real() ? for_real : model.is_signed_ ? for_signed : for_unsigned;
  a = model.like(a);
  return {emit(op, a, model.like(b)), model.is_signed_};
}

Number fma(Number a, Number b, Number c) {
  const Number model = a.value_.has_value() ? a : b;
  a = model.like(a);
  b = model.like(b);
  return Number(emit(Op::fma, a, b, model.like(c)));
}

Number select(Mask condition, Number if_true, Number if_false) {
  const Number model = if_true.value_.has_value() ? if_true : if_false;
  if_true = model.like(if_true);
  return {emit(Op::select, condition, if_true, model.like(if_false)), model.is_signed_};
}

Number operator-(Number a) { return a.is_real() ? Number(emit(Op::fneg, a)) : 0 - a; }
Number operator+(Number a, Number b) { return Number::apply(Op::fadd, Op::add, Op::add, a, b); }
Number operator-(Number a, Number b) { return Number::apply(Op::fsub, Op::sub, Op::sub, a, b); }
Number operator*(Number a, Number b) { return Number::apply(Op::fmul, Op::mul, Op::mul, a, b); }
Number operator/(Number a, Number b) { return Number::apply(Op::fdiv, Op::sdiv, Op::udiv, a, b); }
Number operator%(Number a, Number b) { return Number::apply(Op::nop, Op::srem, Op::urem, a, b); }

Number operator~(Number a) { return a ^ -1; }
Number operator&(Number a, Number b) { return Number::apply(Op::nop, Op::bit_and, Op::bit_and, a, b); }
Number operator|(Number a, Number b) { return Number::apply(Op::nop, Op::bit_or, Op::bit_or, a, b); }
Number operator^(Number a, Number b) { return Number::apply(Op::nop, Op::bit_xor, Op::bit_xor, a, b); }
Number operator<<(Number a, Number count) {
  return Number::apply(Op::nop, Op::shl, Op::shl, a, count.converted_like(a));
}
Number operator>>(Number a, Number count) {
  return Number::apply(Op::nop, Op::sshr, Op::ushr, a, count.converted_like(a));
}

Mask equal(Number a, Number b) {
  if (a.type() == ir::Type::mask) return !not_equal(a, b);
  return Mask(Number::apply(Op::fequal, Op::equal, Op::equal, a, b));
}

Mask not_equal(Number a, Number b) {
  if (a.type() == ir::Type::mask) return Mask(a ^ b);
  return Mask(Number::apply(Op::fnot_equal, Op::not_equal, Op::not_equal, a, b));
}

Mask less(Number a, Number b) { return Mask(Number::apply(Op::fless, Op::sless, Op::uless, a, b)); }
Mask less_equal(Number a, Number b) {
  return Mask(Number::apply(Op::fless_equal, Op::sless_equal, Op::uless_equal, a, b));
}
Mask greater(Number a, Number b) { return less(b, a); }
Mask greater_equal(Number a, Number b) { return less_equal(b, a); }

}  // namespace tessera::shader::builtins
