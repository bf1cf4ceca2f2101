#include "format/format.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include "format/block_codec.h"

namespace tessera {
namespace {

using testing::ElementsAre;
using Bytes = std::vector<uint8_t>;

BlockRow one_block(Format format, Bytes& block, Bytes& texels, uint32_t width = 4, uint32_t height = 4) {
  return {format,
          reinterpret_cast<std::byte*>(block.data()),
          reinterpret_cast<std::byte*>(texels.data()),
          size_t{4} * format_info(format).layout.bytes,
          width,
          height};
}

Bytes decode(Format format, Bytes block) {
  Bytes texels(size_t{16} * format_info(format).layout.bytes);
  decode_blocks(one_block(format, block, texels));
  return texels;
}

Bytes encode(Format format, Bytes texels) {
  Bytes block(format_info(format).bytes);
  encode_blocks(one_block(format, block, texels));
  return block;
}

Bytes first(const Bytes& bytes, ptrdiff_t count) { return {bytes.begin(), bytes.begin() + count}; }

TEST(FormatTest, FieldsLieInsideOneWordOfTheirTexel) {
  for (const FormatInfo& info : format_table) {
    for (const Field field : info.layout.channels) {
      EXPECT_LE(field.shift % 32 + field.bits, 32);
      EXPECT_LE(field.shift + field.bits, info.layout.bytes * 8);
    }
  }
}

TEST(FormatTest, PackedLayoutsCountFromTheLowestBit) {
  const TexelLayout& layout = format_info(Format::rgb565).layout;
  EXPECT_EQ(layout.bytes, 2);
  EXPECT_EQ(layout.bits_of(0b001, 0), 0xf800u);
  EXPECT_EQ(layout.bits_of(0b110, 0), 0x07ffu);
  EXPECT_EQ(layout.channel_mask(), 0b111u);
}

TEST(FormatTest, LinearTwinsKeepChannelsAndCompression) {
  EXPECT_EQ(linear_twin(Format::srgb8), Format::rgb8);
  EXPECT_EQ(linear_twin(Format::srgb8_alpha8), Format::rgba8);
  EXPECT_EQ(linear_twin(Format::dxt5_srgb), Format::dxt5);
  EXPECT_EQ(linear_twin(Format::astc_10x6_srgb), Format::astc_10x6);
  EXPECT_EQ(linear_twin(Format::etc2_srgb_a1), Format::etc2_rgb_a1);
  EXPECT_EQ(linear_twin(Format::rg16f), Format::rg16f);
}

// The indices of the first eight texels are 0 to 7.
Bytes channel_block(uint8_t start, uint8_t end) { return {start, end, 0x88, 0xc6, 0xfa, 0, 0, 0}; }

TEST(BlockCodecTest, DescendingRgtcEndPointsGiveEightSteps) {
  EXPECT_THAT(first(decode(Format::rgtc1, channel_block(80, 10)), 8), ElementsAre(80, 10, 70, 60, 50, 40, 30, 20));
}

TEST(BlockCodecTest, AscendingRgtcEndPointsGiveSixStepsAndTheExtremes) {
  EXPECT_THAT(first(decode(Format::rgtc1, channel_block(10, 60)), 8), ElementsAre(10, 60, 20, 30, 40, 50, 0, 255));
  EXPECT_THAT(first(decode(Format::rgtc1_snorm, channel_block(256 - 20, 30)), 8),
              ElementsAre(256 - 20, 30, 256 - 10, 0, 10, 20, 256 - 127, 127));
}

TEST(BlockCodecTest, Dxt1HasFourColoursOrThreeAndTransparency) {
  EXPECT_THAT(first(decode(Format::dxt1_rgba, {0x00, 0xf8, 0x1f, 0x00, 0xe4, 0, 0, 0}), 16),
              ElementsAre(255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255));
  EXPECT_THAT(first(decode(Format::dxt1_rgba, {0x1f, 0x00, 0x00, 0xf8, 0xe4, 0, 0, 0}), 16),
              ElementsAre(0, 0, 255, 255, 255, 0, 0, 255, 128, 0, 128, 255, 0, 0, 0, 0));
}

TEST(BlockCodecTest, Dxt3AlwaysHasFourColours) {
  EXPECT_THAT(first(decode(Format::dxt3, {0x10, 0xf8, 0, 0, 0, 0, 0, 0, 0x1f, 0x00, 0x00, 0xf8, 0xe4, 0, 0, 0}), 16),
              ElementsAre(0, 0, 255, 0, 255, 0, 0, 17, 85, 0, 170, 136, 170, 0, 85, 255));
}

// The numbers in decoded texels of 16-bit channels.
std::vector<uint16_t> wide(const Bytes& bytes, size_t count) {
  std::vector<uint16_t> channels(count);
  std::memcpy(channels.data(), bytes.data(), 2 * count);
  return channels;
}

TEST(BlockCodecTest, Etc2HalvesAddModifiersToTheirBases) {
  // Bases 0x88 and 0x44 side by side, with tables 0 and 1. Only texel (1, 0) has index 3.
  EXPECT_THAT(first(decode(Format::etc2_rgb, {0x84, 0x84, 0x84, 0x04, 0, 0x10, 0, 0x10}), 12),
              ElementsAre(138, 138, 138, 255, 128, 128, 128, 255, 73, 73, 73, 255));
}

TEST(BlockCodecTest, Etc2PlanesAreGradients) {
  // Blue overflows. The origin is black, and the colour four texels across is red.
  EXPECT_THAT(first(decode(Format::etc2_rgb, {0, 0, 0x04, 0x7f, 0, 0, 0, 0}), 12),
              ElementsAre(0, 0, 0, 255, 64, 0, 0, 255, 128, 0, 0, 255));
}

TEST(BlockCodecTest, EacRepeatsItsTopBits) {
  // Base 100 with a multiplier of 2: index 0 gives 804 - 3 * 16, and index 7 gives 804 + 14 * 16.
  EXPECT_THAT(wide(decode(Format::eac_r11, {100, 0x20, 0, 0x0e, 0, 0, 0, 0}), 2),
              ElementsAre(756 << 5 | 756 >> 6, 1028 << 5 | 1028 >> 6));
  EXPECT_THAT(wide(decode(Format::eac_r11_snorm, {0x80, 0x20, 0, 0, 0, 0, 0, 0}), 1), ElementsAre(0x8001));
}

TEST(BlockCodecTest, ReservedBptcModesAreBlack) {
  EXPECT_EQ(decode(Format::bptc, Bytes(16, 0)), Bytes(64, 0));
  EXPECT_EQ(decode(Format::bptc_ufloat, Bytes(16, 0xff)), Bytes(128, 0));
}

TEST(BlockCodecTest, AstcDecodesOneColourAndMarksErrors) {
  const Bytes one_colour = {0xfc, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
                            0x11, 0x11, 0x22, 0x22, 0x33, 0x33, 0xff, 0xff};
  EXPECT_THAT(first(decode(Format::astc_6x5, one_colour), 4), ElementsAre(0x11, 0x22, 0x33, 0xff));
  EXPECT_THAT(first(decode(Format::astc_4x4_srgb, Bytes(16, 0)), 4), ElementsAre(255, 0, 255, 255));
}

bool can_encode(const FormatInfo& info) { return info.is_compressed() && info.compression != Compression::astc; }

// The bits of 1 in a channel.
uint16_t one_in(const TexelLayout& layout) {
  if (layout.encoding == Encoding::floating) return 0x3c00;
  return 0xffff >> (16 - layout.channels[0].bits + (layout.encoding == Encoding::snorm));
}

TEST(BlockCodecTest, TwoColoursSurviveEncoding) {
  for (const FormatInfo& info : format_table) {
    if (!can_encode(info)) continue;
    // These have no code for the values below.
    if (info.format == Format::bptc_float ||
        (info.compression == Compression::eac && info.layout.encoding == Encoding::snorm))
      continue;
    const uint16_t one = one_in(info.layout);
    const uint16_t padding = info.layout.encoding == Encoding::floating ? 0 : one;
    const uint16_t colors[2][4] = {{one, 0, 0, padding}, {0, one, one, padding}};
    const size_t channel_bytes = info.layout.channels[0].bits / 8;
    Bytes texels(size_t{16} * info.layout.bytes);
    for (size_t at = 0; at < texels.size(); at += channel_bytes) {
      std::memcpy(&texels[at], &colors[at / info.layout.bytes % 3 == 0][at % info.layout.bytes / channel_bytes],
                  channel_bytes);
    }
    EXPECT_EQ(decode(info.format, encode(info.format, texels)), texels) << static_cast<int>(info.format);
  }
}

TEST(BlockCodecTest, GradientsStayCloseThroughEncoding) {
  Bytes texels;
  for (uint8_t texel = 0; texel < 16; ++texel) {
    for (const int start : {40, 90, 160, 200}) texels.push_back(static_cast<uint8_t>(start + 2 * texel));
  }
  for (const Format format : {Format::dxt5, Format::bptc, Format::etc2_rgba}) {
    const Bytes result = decode(format, encode(format, texels));
    for (size_t at = 0; at < texels.size(); ++at) ASSERT_NEAR(result[at], texels[at], 8) << static_cast<int>(format);
  }
}

TEST(BlockCodecTest, SignedChannelsStayCloseThroughEncoding) {
  Bytes texels(32);
  for (size_t texel = 0; texel < 16; ++texel) texels[2 * texel + 1] = static_cast<uint8_t>(texel - 8);
  const Bytes result = decode(Format::eac_r11_snorm, encode(Format::eac_r11_snorm, texels));
  for (size_t texel = 0; texel < 16; ++texel) {
    EXPECT_NEAR(static_cast<int16_t>(wide(result, 16)[texel]), static_cast<int16_t>(wide(texels, 16)[texel]), 400);
  }
}

TEST(BlockCodecTest, ABlockOfOneHalfFloatIsExact) {
  for (const Format format : {Format::bptc_float, Format::bptc_ufloat}) {
    const uint16_t color[4] = {0x3c00, 0x7bff, static_cast<uint16_t>(format == Format::bptc_float ? 0xb555 : 0x0123)};
    Bytes texels(128);
    for (size_t texel = 0; texel < 16; ++texel) std::memcpy(&texels[8 * texel], color, 8);
    EXPECT_EQ(decode(format, encode(format, texels)), texels);
  }
}

TEST(BlockCodecTest, CutoutsSurviveEncoding) {
  Bytes texels(64, 255);
  std::memset(&texels[20], 0, 4);
  for (const Format format : {Format::dxt1_rgba, Format::etc2_rgb_a1})
    EXPECT_EQ(decode(format, encode(format, texels)), texels);
}

TEST(BlockCodecTest, ABlockDoesNotDependOnItsPlaceInARow) {
  constexpr uint32_t count = 11, width = 4 * count - 1, height = 3;
  for (const FormatInfo& info : format_table) {
    if (!can_encode(info)) continue;
    const auto code = [&](void (*coder)(const BlockRow&), Bytes& blocks, Bytes& texels, uint32_t first, uint32_t end) {
      coder({info.format, reinterpret_cast<std::byte*>(&blocks[first * info.bytes]),
             reinterpret_cast<std::byte*>(&texels[first * 4 * info.layout.bytes]), width * info.layout.bytes,
             std::min(4 * end, width) - 4 * first, height});
    };
    Bytes texels(width * height * info.layout.bytes), texels_alone(texels.size());
    std::ranges::generate(texels, std::minstd_rand());
    Bytes blocks(count * info.bytes), blocks_alone(blocks.size());
    code(encode_blocks, blocks, texels, 0, count);
    for (uint32_t block = 0; block < count; ++block) code(encode_blocks, blocks_alone, texels, block, block + 1);
    EXPECT_EQ(blocks, blocks_alone) << static_cast<int>(info.format);
    code(decode_blocks, blocks, texels, 0, count);
    for (uint32_t block = 0; block < count; ++block) code(decode_blocks, blocks, texels_alone, block, block + 1);
    EXPECT_EQ(texels, texels_alone) << static_cast<int>(info.format);
  }
}

// This program also runs with each TESSERA_ISA.
TEST(BlockCodecTest, EveryMachineMakesTheSameBlocksAndTexels) {
  constexpr uint32_t count = 64;
  uint32_t hash = 0;
  for (const FormatInfo& info : format_table) {
    if (!can_encode(info)) continue;
    Bytes texels(count * 16 * info.layout.bytes), blocks(count * info.bytes);
    std::minstd_rand random;
    // Noise that grows along the row, so that blocks take different modes.
    const size_t pitch = texels.size() / 4;
    for (size_t at = 0; at < texels.size(); ++at)
      texels[at] = static_cast<uint8_t>(50 + random() % (1 + 256 * (at % pitch) / pitch));
    const BlockRow row{info.format,
                       reinterpret_cast<std::byte*>(blocks.data()),
                       reinterpret_cast<std::byte*>(texels.data()),
                       pitch,
                       4 * count,
                       4};
    encode_blocks(row);
    decode_blocks(row);
    for (const Bytes& bytes : {blocks, texels}) {
      for (const uint8_t byte : bytes) hash = hash * 31 + byte;
    }
  }
  EXPECT_EQ(hash, 85052272u);
}

TEST(BlockCodecTest, HalfFloatsStayCloseInEveryMode) {
  for (const int step : {0, 1, 11, 100, 230, 700}) {
    std::vector<uint16_t> halves(64);
    for (size_t at = 0; at < halves.size(); ++at)
      halves[at] = static_cast<uint16_t>(0x2345 + at % 4 * 999 + at / 4 * step);
    Bytes texels(128);
    std::memcpy(texels.data(), halves.data(), texels.size());
    for (const Format format : {Format::bptc_float, Format::bptc_ufloat}) {
      const std::vector<uint16_t> result = wide(decode(format, encode(format, texels)), 64);
      for (size_t at = 0; at < halves.size(); ++at) {
        if (at % 4 == 3) continue;
        EXPECT_NEAR(result[at], halves[at], step == 1 ? 9 : step) << "step " << step;
      }
    }
  }
}

TEST(BlockCodecTest, APartialBlockTouchesOnlyItsTexels) {
  Bytes block = {9, 9, 0, 0, 0, 0, 0, 0};
  Bytes texels(16, 1);
  decode_blocks(one_block(Format::rgtc1, block, texels, 3, 1));
  EXPECT_THAT(first(texels, 5), ElementsAre(9, 9, 9, 1, 1));
}

}  // namespace
}  // namespace tessera
