#include "render/transfer/row_converter.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <random>
#include <span>
#include <vector>

#include "ir/function.h"

namespace tessera::render {
namespace {

using Bytes = std::vector<std::byte>;
using kernels::ConversionKey;

constexpr std::byte untouched{0xa5};

struct Size {
  uint32_t width;
  uint32_t height;
  uint32_t gap;  // Bytes between rows.
};

struct Swaps {
  uint32_t from = 1;
  uint32_t to = 1;
};

void reverse_elements(std::byte* texel, uint32_t bytes, uint32_t element_bytes) {
  for (uint32_t at = 0; at < bytes; at += element_bytes) std::reverse(texel + at, texel + at + element_bytes);
}

// The general way: the kernel alone, on one padded texel at a time.
class Reference {
 public:
  Reference(const ConversionKey& key, Swaps swaps) : key_(key), swaps_(swaps), kernel_("reference", build(key)) {}

  void convert(std::byte* to, const std::byte* from) const {
    std::array<std::byte, 16> source{}, result{};
    std::copy_n(from, key_.from.bytes, source.begin());
    std::copy_n(to, key_.to.bytes, result.begin());
    reverse_elements(source.data(), key_.from.bytes, swaps_.from);
    reverse_elements(result.data(), key_.to.bytes, swaps_.to);
    const kernels::ConversionArguments arguments{source.data(), result.data()};
    kernel_.run(&arguments, 1);
    reverse_elements(result.data(), key_.to.bytes, swaps_.to);
    std::copy_n(result.begin(), key_.to.bytes, to);
  }

 private:
  static ir::Function build(ConversionKey key) {
    key.from.bytes = std::bit_ceil(key.from.bytes);
    key.to.bytes = std::bit_ceil(key.to.bytes);
    return kernels::build_conversion(key);
  }

  ConversionKey key_;
  Swaps swaps_;
  exec::Kernel kernel_;
};

void expect_same_as_kernel(const ConversionKey& key, std::initializer_list<Size> sizes, Swaps swaps = {}) {
  const FloatEnvironment environment;
  const Reference reference(key, swaps);
  const RowConverter converter(key, swaps.from, swaps.to);
  std::minstd_rand random;
  for (const Size& size : sizes) {
    const uint32_t from_pitch = size.width * key.from.bytes + size.gap, to_pitch = size.width * key.to.bytes + size.gap;
    // It ends with its last texel, so that a sanitizer sees any load past that.
    Bytes from(from_pitch * size.height - size.gap);
    std::ranges::generate(from, [&] { return static_cast<std::byte>(random() >> 8); });
    Bytes actual(to_pitch * size.height + 16, untouched), expected = actual;
    converter.convert({actual.data(), to_pitch}, {from.data(), from_pitch}, size.width, size.height);
    for (uint32_t y = 0; y < size.height; ++y) {
      for (uint32_t x = 0; x < size.width; ++x)
        reference.convert(&expected[y * to_pitch + x * key.to.bytes], &from[y * from_pitch + x * key.from.bytes]);
    }
    ASSERT_EQ(actual, expected) << size.width << "x" << size.height;
  }
}

TEST(RowConverterTest, ShufflesGiveTheBytesOfTheKernel) {
  const std::pair<Encoding, uint8_t> elements[] = {{Encoding::unorm, 8},
                                                   {Encoding::snorm, 16},
                                                   {Encoding::sint, 8},
                                                   {Encoding::floating, 16},
                                                   {Encoding::floating, 32}};
  for (const auto& [encoding, bits] : elements) {
    for (const char* from : {"r", "la", "bgr", "rgbx", "abgr"}) {
      for (const char* to : {"a", "la", "rgb", "bgra"}) {
        SCOPED_TRACE(testing::Message() << from << " to " << to << ", " << int{bits} << " bits");
        const ConversionKey key{TexelLayout::array(encoding, from, bits), TexelLayout::array(encoding, to, bits)};
        EXPECT_FALSE(RowConverter(key, 1, 1).computes());
        expect_same_as_kernel(key, {{1, 2, 0}, {4, 1, 0}, {16, 2, 3}, {37, 2, 1}});
      }
    }
  }
}

TEST(RowConverterTest, ShufflesCutAndRepeatTheBytesOfDepth) {
  const TexelLayout depth24 = format_info(Format::depth24).layout, whole = TexelLayout::array(Encoding::unorm, "r", 32);
  for (const ConversionKey& key : {ConversionKey{depth24, whole}, ConversionKey{whole, depth24},
                                   ConversionKey{format_info(Format::depth16).layout, whole},
                                   ConversionKey{TexelLayout::packed(Encoding::unorm, "xr", {8, 24}), depth24}}) {
    EXPECT_FALSE(RowConverter(key, 1, 1).computes());
    expect_same_as_kernel(key, {{21, 2, 0}});
  }
}

TEST(RowConverterTest, BytesAreSwappedWithOrWithoutAKernel) {
  const TexelLayout shorts = TexelLayout::array(Encoding::unorm, "rgb", 16);
  for (const TexelLayout& other :
       {shorts, TexelLayout::array(Encoding::unorm, "bgra", 16), TexelLayout::array(Encoding::unorm, "rgb", 8)}) {
    expect_same_as_kernel({shorts, other}, {{1, 1, 0}, {21, 2, 1}}, {.from = 2});
    expect_same_as_kernel({other, shorts}, {{1, 1, 0}, {21, 2, 1}}, {.to = 2});
  }
}

// Scaling, even by one, makes a kernel go through floats.
TEST(RowConverterTest, NarrowCodesAreRescaledAsThroughFloats) {
  const FloatEnvironment environment;
  std::array<uint8_t, 256> codes;
  std::iota(codes.begin(), codes.end(), 0);
  const auto converted = [&](uint8_t from_bits, uint8_t to_bits, bool scales) {
    const auto layout = [](uint8_t bits) { return TexelLayout{Encoding::unorm, 1, {Field{0, bits}}}; };
    const kernels::ColorScaling by_one;
    Bytes result(codes.size());
    RowConverter({.from = layout(from_bits), .to = layout(to_bits), .scales = scales}, 1, 1, &by_one)
        .convert(result.data(), std::as_bytes(std::span(codes)).data(), codes.size());
    return result;
  };
  for (uint8_t from = 1; from <= 8; ++from) {
    for (uint8_t to = 1; to <= 8; ++to) {
      if (from == to) continue;
      EXPECT_EQ(converted(from, to, false), converted(from, to, true)) << int{from} << " to " << int{to} << " bits";
    }
  }
}

TEST(RowConverterTest, AKernelGetsShortRowsJoinedAndLongOnesInPieces) {
  const TexelLayout stencil = format_info(Format::stencil8).layout;
  for (const ConversionKey& key :
       {ConversionKey{format_info(Format::rgba8).layout, format_info(Format::rgb565).layout},
        ConversionKey{TexelLayout::array(Encoding::unorm, "rgb", 8), TexelLayout::array(Encoding::floating, "rgb", 32)},
        ConversionKey{.from = stencil,
                      .to = TexelLayout::packed(Encoding::uint, "rx", {8, 24}),
                      .is_stencil = true,
                      .keeps_other_bits = true}}) {
    EXPECT_TRUE(RowConverter(key, 1, 1).computes());
    expect_same_as_kernel(key, {{19, 30, 0}, {19, 30, 4}, {300, 2, 4}});
  }
}

}  // namespace
}  // namespace tessera::render
