#include "shader/spirv/operations.h"

#include <spirv/unified1/AMD_shader_trinary_minmax.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "ir/maths.h"
#include "shader/builtins/bits.h"
#include "shader/builtins/common.h"
#include "shader/builtins/linear_algebra.h"
#include "shader/builtins/subgroup.h"
#include "shader/type_parts.h"

namespace tessera::shader::spirv {
namespace {

using namespace builtins;
using ir::Float;
using ir::Mask;

// ---- What GLSL spells with operators, or lacks ----

Number negate(Number a) { return -a; }
Number add(Number a, Number b) { return a + b; }
Number subtract(Number a, Number b) { return a - b; }
Number divide(Number a, Number b) { return a / b; }
Number integer_remainder(Number a, Number b) { return a % b; }
Number bit_not(Number a) { return ~a; }
Number bit_and(Number a, Number b) { return a & b; }
Number bit_or(Number a, Number b) { return a | b; }
Number bit_xor(Number a, Number b) { return a ^ b; }
Number shift_left(Number a, Number b) { return a << b; }
Number shift_right(Number a, Number b) { return a >> b; }
Number clamp_ignoring_nans(Number x, Number low, Number high) { return min(max(x, low), high); }

// An unordered comparison is true wherever the opposite ordered one is not.
template <Mask (*opposite)(Number, Number)>
Mask unordered(Number a, Number b) {
  return !opposite(a, b);
}
Mask ordered_not_equal(Number a, Number b) { return less(a, b) | less(b, a); }

Number truncated_remainder(Number x, Number y) { return fma(-y, trunc(x / y), x); }

// Has the sign of the divisor.
Number floored_remainder(Number x, Number y) {
  const Number remainder = x % y;
  return select(not_equal(remainder, 0) & less(remainder ^ y, 0), remainder + y, remainder);
}

// Halves that are denormal become zero.
Float quantise_to_half(Float x) { return ir::select(ir::abs(x) < 0x1p-14f, x * 0, half_to_float(float_to_half(x))); }

Number select_first(Mask condition, Number if_true, Number if_false) { return select(condition, if_true, if_false); }

Values convert(const Call& call) {
  const ir::Value model = make_constant(call.result.scalar, 0);
  return call.map(
      [&](uint32_t i) { return call.at(0, i).converted_like({model, is_signed_integer(call.result.scalar)}); });
}

Values multiply_low_high(const Call& call) {
  Values words = multiply_high_low(call);
  std::ranges::rotate(words, words.begin() + call.arguments[0].type.rows);
  return words;
}

Values extract_component(const Call& call) {
  Number chosen = call.at(0, 0);
  for (uint32_t i = 1; i < call.arguments[0].type.rows; ++i)
    chosen = select(equal(call.at(1, 0), i), call.at(0, i), chosen);
  return {chosen};
}

Values insert_component(const Call& call) {
  return call.map([&](uint32_t i) { return select(equal(call.at(2, 0), i), call.at(1, 0), call.at(0, i)); });
}

// ---- The tables ----

// An instruction, and not its types, says whether integers are signed.
enum class Sign : uint8_t { as_declared, is_signed, is_unsigned };
constexpr Sign s = Sign::is_signed;
constexpr Sign u = Sign::is_unsigned;

struct Row {
  template <class Opcode>
  constexpr Row(Opcode opcode, uint8_t operand_count, Function emit, Sign sign = Sign::as_declared)
      : opcode(static_cast<uint16_t>(opcode)), operand_count(operand_count), sign(sign), emit(emit) {}

  uint16_t opcode;
  uint8_t operand_count;
  Sign sign;
  Function emit;
};

using enum spv::Op;

// clang-format off
constexpr Row core_rows[] = {
    {OpVectorExtractDynamic, 2, extract_component},
    {OpVectorInsertDynamic,  3, insert_component},
    {OpTranspose,            1, transpose},
    {OpSelect,               3, each<select_first>},

    {OpConvertFToU,   1, convert, u},
    {OpConvertFToS,   1, convert, s},
    {OpConvertSToF,   1, convert, s},
    {OpConvertUToF,   1, convert, u},
    {OpUConvert,      1, convert, u},
    {OpSConvert,      1, convert, s},
    {OpFConvert,      1, convert},
    {OpQuantizeToF16, 1, each<quantise_to_half>},
    {OpBitcast,       1, reinterpret},

    {OpSNegate,           1, each<negate>},
    {OpFNegate,           1, each<negate>},
    {OpIAdd,              2, each<add>},
    {OpISub,              2, each<subtract>},
    {OpIMul,              2, each<multiply>},
    {OpFMul,              2, each<multiply>},
    {OpUDiv,              2, each<divide>, u},
    {OpSDiv,              2, each<divide>, s},
    {OpFDiv,              2, each<divide>},
    {OpUMod,              2, each<integer_remainder>, u},
    {OpSRem,              2, each<integer_remainder>, s},
    {OpSMod,              2, each<floored_remainder>, s},
    {OpFRem,              2, each<truncated_remainder>},
    {OpFMod,              2, each<mod>},
    {OpVectorTimesScalar, 2, each<multiply>},
    {OpMatrixTimesScalar, 2, each<multiply>},
    {OpVectorTimesMatrix, 2, matrix_product},
    {OpMatrixTimesVector, 2, matrix_product},
    {OpMatrixTimesMatrix, 2, matrix_product},
    {OpOuterProduct,      2, outer_product},
    {OpDot,               2, dot},
    {OpIAddCarry,         2, add_with_carry,       u},
    {OpISubBorrow,        2, subtract_with_borrow, u},
    {OpUMulExtended,      2, multiply_low_high,    u},
    {OpSMulExtended,      2, multiply_low_high,    s},

    {OpAny,                    1, any},
    {OpAll,                    1, all},
    {OpIsNan,                  1, each<is_nan>},
    {OpIsInf,                  1, each<is_infinite>},
    {OpLogicalEqual,           2, each<equal>},
    {OpLogicalNotEqual,        2, each<not_equal>},
    {OpLogicalOr,              2, each<bit_or>},
    {OpLogicalAnd,             2, each<bit_and>},
    {OpLogicalNot,             1, each<logical_not>},
    {OpIEqual,                 2, each<equal>},
    {OpINotEqual,              2, each<not_equal>},
    {OpUGreaterThan,           2, each<greater>,       u},
    {OpSGreaterThan,           2, each<greater>,       s},
    {OpUGreaterThanEqual,      2, each<greater_equal>, u},
    {OpSGreaterThanEqual,      2, each<greater_equal>, s},
    {OpULessThan,              2, each<less>,          u},
    {OpSLessThan,              2, each<less>,          s},
    {OpULessThanEqual,         2, each<less_equal>,    u},
    {OpSLessThanEqual,         2, each<less_equal>,    s},
    {OpFOrdEqual,              2, each<equal>},
    {OpFUnordEqual,            2, each<unordered<ordered_not_equal>>},
    {OpFOrdNotEqual,           2, each<ordered_not_equal>},
    {OpFUnordNotEqual,         2, each<not_equal>},
    {OpFOrdLessThan,           2, each<less>},
    {OpFUnordLessThan,         2, each<unordered<greater_equal>>},
    {OpFOrdGreaterThan,        2, each<greater>},
    {OpFUnordGreaterThan,      2, each<unordered<less_equal>>},
    {OpFOrdLessThanEqual,      2, each<less_equal>},
    {OpFUnordLessThanEqual,    2, each<unordered<greater>>},
    {OpFOrdGreaterThanEqual,   2, each<greater_equal>},
    {OpFUnordGreaterThanEqual, 2, each<unordered<less>>},

    {OpShiftRightLogical,    2, each<shift_right>, u},
    {OpShiftRightArithmetic, 2, each<shift_right>, s},
    {OpShiftLeftLogical,     2, each<shift_left>},
    {OpBitwiseOr,            2, each<bit_or>},
    {OpBitwiseXor,           2, each<bit_xor>},
    {OpBitwiseAnd,           2, each<bit_and>},
    {OpNot,                  1, each<bit_not>},
    {OpBitFieldInsert,       4, each<insert_bits>},
    {OpBitFieldSExtract,     3, each<extract_bits>, s},
    {OpBitFieldUExtract,     3, each<extract_bits>, u},
    {OpBitReverse,           1, each<reverse_bits>},
    {OpBitCount,             1, each<ir::popcount>},

    {OpDPdx,         1, each<derivative_x>},
    {OpDPdy,         1, each<derivative_y>},
    {OpFwidth,       1, each<filter_width>},
    {OpDPdxFine,     1, each<derivative_x>},
    {OpDPdyFine,     1, each<derivative_y>},
    {OpFwidthFine,   1, each<filter_width>},
    {OpDPdxCoarse,   1, each<coarse_derivative_x>},
    {OpDPdyCoarse,   1, each<coarse_derivative_y>},
    {OpFwidthCoarse, 1, each<coarse_filter_width>},

    {OpSubgroupBallotKHR,          1, ballot},
    {OpSubgroupFirstInvocationKHR, 1, each<ir::read_first_invocation>},
    {OpSubgroupReadInvocationKHR,  2, each<ir::read_invocation>},
    {OpSubgroupAllKHR,             1, each<ir::vote_all>},
    {OpSubgroupAnyKHR,             1, each<ir::vote_any>},
    {OpSubgroupAllEqualKHR,        1, each<votes_agree>},
};

constexpr Row glsl_rows[] = {
    {GLSLstd450Round,     1, each<round_even>},
    {GLSLstd450RoundEven, 1, each<round_even>},
    {GLSLstd450Trunc,     1, each<builtins::trunc>},
    {GLSLstd450FAbs,      1, each<builtins::abs>},
    {GLSLstd450SAbs,      1, each<builtins::abs>, s},
    {GLSLstd450FSign,     1, each<sign>},
    {GLSLstd450SSign,     1, each<sign>, s},
    {GLSLstd450Floor,     1, each<builtins::floor>},
    {GLSLstd450Ceil,      1, each<builtins::ceil>},
    {GLSLstd450Fract,     1, each<fract>},

    {GLSLstd450Radians,     1, each<radians>},
    {GLSLstd450Degrees,     1, each<degrees>},
    {GLSLstd450Sin,         1, each<ir::sin>},
    {GLSLstd450Cos,         1, each<ir::cos>},
    {GLSLstd450Tan,         1, each<ir::tan>},
    {GLSLstd450Asin,        1, each<ir::asin>},
    {GLSLstd450Acos,        1, each<ir::acos>},
    {GLSLstd450Atan,        1, each<ir::atan>},
    {GLSLstd450Sinh,        1, each<ir::sinh>},
    {GLSLstd450Cosh,        1, each<ir::cosh>},
    {GLSLstd450Tanh,        1, each<ir::tanh>},
    {GLSLstd450Asinh,       1, each<ir::asinh>},
    {GLSLstd450Acosh,       1, each<ir::acosh>},
    {GLSLstd450Atanh,       1, each<ir::atanh>},
    {GLSLstd450Atan2,       2, each<ir::atan2>},
    {GLSLstd450Pow,         2, each<ir::pow>},
    {GLSLstd450Exp,         1, each<ir::exp>},
    {GLSLstd450Log,         1, each<ir::log>},
    {GLSLstd450Exp2,        1, each<ir::exp2>},
    {GLSLstd450Log2,        1, each<ir::log2>},
    {GLSLstd450Sqrt,        1, each<builtins::sqrt>},
    {GLSLstd450InverseSqrt, 1, each<inverse_sqrt>},

    {GLSLstd450Determinant,   1, determinant},
    {GLSLstd450MatrixInverse, 1, inverse},
    {GLSLstd450Modf,          1, builtins::modf},
    {GLSLstd450ModfStruct,    1, builtins::modf},
    {GLSLstd450FMin,          2, each<min>},
    {GLSLstd450NMin,          2, each<min>},
    {GLSLstd450UMin,          2, each<min>, u},
    {GLSLstd450SMin,          2, each<min>, s},
    {GLSLstd450FMax,          2, each<max>},
    {GLSLstd450NMax,          2, each<max>},
    {GLSLstd450UMax,          2, each<max>, u},
    {GLSLstd450SMax,          2, each<max>, s},
    {GLSLstd450FClamp,        3, each<clamp>},
    {GLSLstd450NClamp,        3, each<clamp_ignoring_nans>},
    {GLSLstd450UClamp,        3, each<clamp>, u},
    {GLSLstd450SClamp,        3, each<clamp>, s},
    {GLSLstd450FMix,          3, each<mix>},
    {GLSLstd450Step,          2, each<step>},
    {GLSLstd450SmoothStep,    3, each<smoothstep>},
    {GLSLstd450Fma,           3, each<multiply_add>},
    {GLSLstd450Frexp,         1, builtins::frexp},
    {GLSLstd450FrexpStruct,   1, builtins::frexp},
    {GLSLstd450Ldexp,         2, each<builtins::ldexp>},

    {GLSLstd450PackSnorm4x8,     1, pack_snorm},
    {GLSLstd450PackUnorm4x8,     1, pack_unorm},
    {GLSLstd450PackSnorm2x16,    1, pack_snorm},
    {GLSLstd450PackUnorm2x16,    1, pack_unorm},
    {GLSLstd450PackHalf2x16,     1, pack_half},
    {GLSLstd450PackDouble2x32,   1, reinterpret},
    {GLSLstd450UnpackSnorm2x16,  1, unpack_snorm},
    {GLSLstd450UnpackUnorm2x16,  1, unpack_unorm},
    {GLSLstd450UnpackHalf2x16,   1, unpack_half},
    {GLSLstd450UnpackSnorm4x8,   1, unpack_snorm},
    {GLSLstd450UnpackUnorm4x8,   1, unpack_unorm},
    {GLSLstd450UnpackDouble2x32, 1, reinterpret},

    {GLSLstd450Length,      1, length},
    {GLSLstd450Distance,    2, distance},
    {GLSLstd450Cross,       2, cross},
    {GLSLstd450Normalize,   1, normalize},
    {GLSLstd450FaceForward, 3, face_forward},
    {GLSLstd450Reflect,     2, reflect},
    {GLSLstd450Refract,     3, refract},
    {GLSLstd450FindILsb,    1, each<lowest_bit>},
    {GLSLstd450FindSMsb,    1, each<highest_bit>, s},
    {GLSLstd450FindUMsb,    1, each<highest_bit>, u},
};

constexpr Row trinary_rows[] = {
    {AMD_shader_trinary_minmaxFMin3AMD, 3, each<min3>},
    {AMD_shader_trinary_minmaxUMin3AMD, 3, each<min3>, u},
    {AMD_shader_trinary_minmaxSMin3AMD, 3, each<min3>, s},
    {AMD_shader_trinary_minmaxFMax3AMD, 3, each<max3>},
    {AMD_shader_trinary_minmaxUMax3AMD, 3, each<max3>, u},
    {AMD_shader_trinary_minmaxSMax3AMD, 3, each<max3>, s},
    {AMD_shader_trinary_minmaxFMid3AMD, 3, each<mid3>},
    {AMD_shader_trinary_minmaxUMid3AMD, 3, each<mid3>, u},
    {AMD_shader_trinary_minmaxSMid3AMD, 3, each<mid3>, s},
};
// clang-format on

BasicType with_sign(const Type& type, Sign sign) {
  if (!type.is_numeric()) fail("an arithmetic instruction has an operand or a result that is no number");
  BasicType basic = type.basic();
  if (sign == Sign::as_declared || !basic.is_integer()) return basic;
  const bool is_signed = sign == Sign::is_signed;
  basic.scalar =
      basic.is_wide() ? (is_signed ? Scalar::int64 : Scalar::uint64) : (is_signed ? Scalar::int32 : Scalar::uint32);
  return basic;
}

class Computation {
 public:
  Computation(const Instruction& instruction, const Declarations& declarations, ValueSource value_of)
      : instruction_(instruction), declarations_(declarations), value_of_(value_of) {}

  Values run() const {
    switch (instruction_.op) {
      case OpCopyObject:
      case OpImage: return value_of_(instruction_[0]);
      case OpCompositeConstruct: return concatenate(instruction_.operands);
      case OpCompositeExtract: return extract();
      case OpCompositeInsert: return insert();
      case OpVectorShuffle: return shuffle();
      case OpExtInst: return apply(extended_rows(), instruction_[1], 2);
      case OpFAdd:
      case OpFSub: return add_reals();
      default: return apply(core_rows, static_cast<uint32_t>(instruction_.op), 0);
    }
  }

 private:
  Values concatenate(std::span<const Id> parts) const {
    const size_t limit = declarations_.value_type(instruction_.type).component_count() + 8;
    Values values;
    for (size_t i = 0; i < parts.size() && values.size() <= limit; ++i) {
      const Values part = value_of_(parts[i]);
      values.insert(values.end(), part.begin(), part.end());
    }
    return values;
  }

  // The components of a composite that the indices lead to.
  std::span<ir::Value> part_of(Values& values, Id composite, std::span<const uint32_t> indices) const {
    Type type = declarations_.type_of(composite);
    uint32_t first = 0;
    for (const uint32_t index : indices) {
      if (type.is_void() || index >= part_count(type)) fail("an index into %{} is out of range", composite);
      first += first_component_of_part(type, index);
      type = part_type(type, index);
    }
    return std::span(values).subspan(first, type.component_count());
  }

  Values extract() const {
    Values whole = value_of_(instruction_[0]);
    const std::span<ir::Value> part = part_of(whole, instruction_[0], instruction_.from(1));
    return {part.begin(), part.end()};
  }

  Values insert() const {
    Values whole = value_of_(instruction_[1]);
    const std::span<ir::Value> part = part_of(whole, instruction_[1], instruction_.from(2));
    Values inserted = value_of_(instruction_[0]);
    if (inserted.size() != part.size()) fail("%{} inserts a value of the wrong type", instruction_.result);
    std::ranges::copy(inserted, part.begin());
    return whole;
  }

  Values shuffle() const {
    const Values both = concatenate(std::array{instruction_[0], instruction_[1]});
    Values values;
    // An undefined component may be any.
    for (const uint32_t index : instruction_.from(2)) values.push_back(both[index < both.size() ? index : 0]);
    return values;
  }

  bool may_contract(Id id) const { return !declarations_.binary().has({id}, Decoration::NoContraction); }

  bool is_product(Id id) const {
    const Op op = declarations_.binary().definition(id).op;
    return (op == OpFMul || op == OpVectorTimesScalar) && may_contract(id);
  }

  Values add_reals() const {
    const Values left = value_of_(instruction_[0]);
    const Values right = value_of_(instruction_[1]);
    const auto term = [&](const Values& values, size_t operand, size_t i) {
      return Term{Number(values[i]), is_product(instruction_[operand]) && may_contract(instruction_.result)};
    };
    Values results(std::min(left.size(), right.size()));
    for (size_t i = 0; i < results.size(); ++i) {
      results[i] = (instruction_.op == OpFAdd ? sum : difference)(term(left, 0, i), term(right, 1, i));
    }
    return results;
  }

  std::span<const Row> extended_rows() const {
    const std::string name = declarations_.binary().definition(instruction_[0]).string_at(0);
    if (name == "GLSL.std.450") return glsl_rows;
    if (name == "SPV_AMD_shader_trinary_minmax") return trinary_rows;
    fail("the extended instructions {} are not supported", name);
  }

  Values apply(std::span<const Row> rows, uint32_t opcode, size_t first_operand) const {
    const auto row = std::ranges::find(rows, opcode, &Row::opcode);
    if (row == rows.end()) {
      fail("the {}opcode {} is not supported", instruction_.op == OpExtInst ? "extended " : "", opcode);
    }
    const Type& result = declarations_.type(instruction_.type);
    Call call = {with_sign(result.is_record() ? result.members().front().type : result, row->sign)};
    std::array<Values, 4> operands;
    for (size_t i = 0; i < row->operand_count; ++i) {
      const Id id = instruction_[first_operand + i];
      operands[i] = value_of_(id);
      call.arguments[i] = {with_sign(declarations_.type_of(id), row->sign), operands[i]};
    }
    return row->emit(call);
  }

  const Instruction& instruction_;
  const Declarations& declarations_;
  ValueSource value_of_;
};

}  // namespace

Values compute(const Instruction& instruction, const Declarations& declarations, ValueSource value_of) {
  return Computation(instruction, declarations, value_of).run();
}

}  // namespace tessera::shader::spirv
