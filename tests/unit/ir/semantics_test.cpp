#include "ir/semantics.h"

#include <gtest/gtest.h>

#include "ir/builder.h"

namespace tessera::ir {
namespace {

// Constants fold through the code that the interpreter runs, so these pin down both.
class SemanticsTest : public testing::Test {
 protected:
  static uint64_t bits(Value value) { return constant_bits(value).value(); }
  static int32_t integer(Value value) { return static_cast<int32_t>(bits(value)); }
  static float real(Float value) { return std::bit_cast<float>(static_cast<uint32_t>(bits(value))); }

 private:
  Builder builder_;
};

TEST_F(SemanticsTest, DivisionNeverTraps) {
  EXPECT_EQ(integer(Int(-7) / 2), -3);
  EXPECT_EQ(integer(Int(-7) % 2), -1);
  EXPECT_EQ(integer(Int(7) / 0), -1);
  EXPECT_EQ(integer(Int(7) % 0), 7);
  EXPECT_EQ(bits(UInt(7) / 0), 0xffffffff);
  EXPECT_EQ(integer(Int(INT32_MIN) / -1), INT32_MIN);
  EXPECT_EQ(integer(Int(INT32_MIN) % -1), 0);
}

TEST_F(SemanticsTest, IntegersWrapAtTheirOwnWidth) {
  EXPECT_EQ(bits(UInt8(200) + 100), 44);
  EXPECT_EQ(bits(Int16(-32768) >> 15), 0xffff);
  EXPECT_EQ(bits(Int8(-1) < 1), 1);
  EXPECT_EQ(bits(UInt(1) << 33), 2);
  EXPECT_EQ(bits(UInt64(1) << 33), 1ULL << 33);
  EXPECT_EQ(integer(mul_high(Int(-2), Int(3))), -1);
  EXPECT_EQ(bits(mul_high(UInt(0xfffffffe), UInt(3))), 2);
  EXPECT_EQ(integer(leading_zeros(0)), 32);
}

TEST_F(SemanticsTest, FloatsFlushDenormalsAndHaveOneNan) {
  EXPECT_EQ(bits(Float(-1e-30f) * 1e-10f), 0x80000000);
  EXPECT_EQ(bits(max(Float(1e-40f), -1.0f)), 0);
  EXPECT_EQ(bits(Float(0) / 0), 0x7fc00000);
  EXPECT_EQ(bits(-bit_cast<Float>(UInt(0x7f800001))), 0xff800001);
  EXPECT_EQ(real(clamp(Float(NAN), 2, 3)), 2);
  EXPECT_EQ(real(fma(Float(1 + 0x1p-23f), 1 - 0x1p-23f, -1)), -0x1p-46f);
  EXPECT_EQ(real(round_even(Float(2.5f))), 2);
}

TEST_F(SemanticsTest, ConversionsAreDefinedOutOfRange) {
  EXPECT_EQ(integer(to_int(3e9f)), INT32_MAX);
  EXPECT_EQ(integer(to_int(-INFINITY)), INT32_MIN);
  EXPECT_EQ(integer(to_int(NAN)), 0);
  EXPECT_EQ(bits(to_uint(3e9f)), 3'000'000'000);
  EXPECT_EQ(bits(to_uint(-5)), 0);
  EXPECT_EQ(integer(to_int_in_range(3e9f)), INT32_MIN);
  EXPECT_EQ(integer(round_to_int_in_range(-3.5f)), -4);
  EXPECT_EQ(real(to_float(UInt(0xffffffff))), 0x1p32f);
  EXPECT_EQ(real(to_float(Int8(-3))), -3);
  EXPECT_EQ(real(convert<Float>(Mask(true))), 1);
}

TEST_F(SemanticsTest, HalvesRoundTripAndRoundToEven) {
  for (uint32_t half = 0; half <= 0x7c00; ++half) ASSERT_EQ(bits(float_to_half(-half_to_float(half))), half | 0x8000);
  EXPECT_EQ(real(half_to_float(1)), 0x1p-24f);
  EXPECT_EQ(real(half_to_float(0xc100)), -2.5f);
  EXPECT_EQ(bits(float_to_half(1 + 0x1p-11f)), 0x3c00);
  EXPECT_EQ(bits(float_to_half(1 + 0x3p-11f)), 0x3c02);
  EXPECT_EQ(bits(float_to_half(65519)), 0x7bff);
  EXPECT_EQ(bits(float_to_half(65520)), 0x7c00);
  EXPECT_EQ(bits(float_to_half(NAN)), 0x7e00);
}

TEST_F(SemanticsTest, PackedFieldsDoNotCarryIntoEachOther) {
  EXPECT_EQ(bits(add_16x2(0x0001ffff, 0x00010002)), 0x00020001);
  EXPECT_EQ(bits(ushr_16x2(0x80018000, 4)), 0x08000800);
  EXPECT_EQ(bits(mul_high_round_16x2(0xff9c0065, 0x40004000)), 0xffce0033);  // -100 and 101, halved.
  EXPECT_EQ(integer(dot_16x2(0xfffe0003, 0x00050002)), -4);
  EXPECT_EQ(bits(dot_8x2(0xffff0203, 0x7f7fff04)), 0x7fff000a);
  EXPECT_EQ(bits(add_saturate_8x4(0xf0011080, 0x20011080)), 0xff0220ff);
  EXPECT_EQ(bits(sub_saturate_8x4(0x10300580, 0x20100601)), 0x0020007f);
  EXPECT_EQ(bits(shuffle_bytes(0x33221100, 0x77665544, {7, zero_byte, 1, 4})), 0x44110077);
}

}  // namespace
}  // namespace tessera::ir
