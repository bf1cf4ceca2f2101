#include "kernels/texel.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "format/format.h"
#include "unit/kernels/run_per_item.h"

namespace tessera::kernels {
namespace {

using testing::ElementsAre;
using testing::FloatEq;
using testing::FloatNear;

uint32_t pack(Format format, const Floats& color) {
  return pack_constant(format_info(format).layout, bits_of(color))[0];
}

Record unpack(Format format, uint32_t word) {
  return run_per_item({Record{word}},
                      [&](const ir::Words& stored) { return unpack_texel(format_info(format).layout, stored); })[0];
}

TEST(TexelTest, NormalisedChannelsRoundAndClamp) {
  EXPECT_EQ(pack(Format::rgba8, {0.2f, 2, -1, 0.501f}), 0x8000ff33u);
  EXPECT_EQ(pack(Format::rgba8, {NAN, INFINITY, -INFINITY, 0}), 0x0000ff00u);
  EXPECT_EQ(pack(Format::rgba8_snorm, {-2, 1, NAN, -0.5f}), 0xc0007f81u);
  EXPECT_EQ(pack(Format::rgb565, {1, 0.5f, 0, 1}), 0xfc00u);
  EXPECT_EQ(pack(Format::rgb10_a2, {1, 0, 0.25f, 0.7f}), 0x900003ffu);
  EXPECT_EQ(pack(Format::depth24, {1}), 0xffffffu);
  EXPECT_EQ(pack(Format::srgb8_alpha8, {0.5f, 0, 1, 0.2f}), 0x33ff00bcu);
}

TEST(TexelTest, SmallFloatsKeepTheirRange) {
  EXPECT_EQ(pack(Format::rg16f, {1, -2}), 0xc0003c00u);
  EXPECT_THAT(floats_of(unpack(Format::r11f_g11f_b10f, pack(Format::r11f_g11f_b10f, {-1, 1e9f, INFINITY}))),
              ElementsAre(0, 65024, INFINITY, 1));
  EXPECT_THAT(floats_of(unpack(Format::rgb9_e5, pack(Format::rgb9_e5, {3.999f, 0.5f, -1}))),
              ElementsAre(4, 0.5f, 0, 1));
  EXPECT_THAT(floats_of(unpack(Format::rgb9_e5, pack(Format::rgb9_e5, {1e9f}))), ElementsAre(65408, 0, 0, 1));
}

TEST(TexelTest, IntegersClampAndExtendTheirSign) {
  EXPECT_EQ(pack_constant(format_info(Format::rg8i).layout, {300, static_cast<uint32_t>(-300)})[0], 0x807fu);
  EXPECT_EQ(pack_constant(format_info(Format::rg16ui).layout, {70000, 5})[0], 0x0005ffffu);
  EXPECT_THAT(unpack(Format::rg8i, 0x1234ff7f), ElementsAre(127, ~0u, 0, 1));
}

TEST(TexelTest, AbsentChannelsAndPaddingAreIgnored) {
  EXPECT_THAT(floats_of(unpack(Format::rgb8, 0x12ff0033)), ElementsAre(FloatEq(0.2f), 0, 1, 1));
  EXPECT_THAT(floats_of(unpack(Format::r8_snorm, 0x7780)), ElementsAre(-1, 0, 0, 1));
  EXPECT_THAT(floats_of(unpack(Format::srgb8, 0xff00bc)), ElementsAre(FloatNear(0.5029f, 1e-3f), 0, 1, 1));
}

TEST(TexelTest, TheLargestCodeIsExactlyOne) {
  for (const FormatInfo& info : format_table) {
    if (info.format == Format::none || !info.layout.is_unsigned_normalized()) continue;
    EXPECT_EQ(floats_of(unpack(info.format, ~0u))[info.layout.has(0) ? 0 : 3], 1) << static_cast<int>(info.format);
  }
}

// Random bits may be a NaN or a second code for some value, so they go round once before they are compared.
TEST(TexelTest, EveryFormatSurvivesUnpackingAndPacking) {
  std::mt19937 random;
  std::vector<Record> texels(1024);
  for (Record& texel : texels) {
    for (uint32_t& word : texel) word = random();
  }
  for (const FormatInfo& info : format_table) {
    if (info.format == Format::none || info.is_compressed()) continue;
    const TexelLayout& layout = info.layout;
    const auto round_trip = [&](const ir::Words& stored) { return pack_texel(layout, unpack_texel(layout, stored)); };
    const bool codes_are_unique = layout.is_integer() || layout.is_unsigned_normalized();
    std::vector<Record> expected = codes_are_unique ? texels : run_per_item(texels, round_trip);
    for (Record& texel : expected) {
      for (uint32_t word = 0; word < 4 && codes_are_unique; ++word) texel[word] &= layout.bits_of(0xf, word);
    }
    EXPECT_EQ(run_per_item(expected, round_trip), expected) << static_cast<int>(info.format);
  }
}

}  // namespace
}  // namespace tessera::kernels
