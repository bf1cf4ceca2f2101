#include "format/format.h"

#include <gmock/gmock.h>

#include <cstring>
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

TEST(BlockCodecTest, TwoColoursSurviveEncoding) {
  for (const FormatInfo& info : format_table) {
    if (!info.is_compressed() || info.compression > Compression::dxt5) continue;
    const uint8_t full = info.layout.encoding == Encoding::snorm ? 127 : 255;
    const uint8_t colors[2][4] = {{full, 0, 0, full}, {0, full, full, full}};
    Bytes texels;
    for (uint32_t texel = 0; texel < 16; ++texel) {
      const uint8_t* const color = colors[texel % 3 == 0];
      texels.insert(texels.end(), color, color + info.layout.bytes);
    }
    EXPECT_EQ(decode(info.format, encode(info.format, texels)), texels) << static_cast<int>(info.format);
  }
}

TEST(BlockCodecTest, Dxt1KeepsACutout) {
  Bytes texels(64, 255);
  std::memset(&texels[20], 0, 4);
  EXPECT_EQ(decode(Format::dxt1_rgba, encode(Format::dxt1_rgba, texels)), texels);
}

TEST(BlockCodecTest, APartialBlockTouchesOnlyItsTexels) {
  Bytes block = {9, 9, 0, 0, 0, 0, 0, 0};
  Bytes texels(16, 1);
  decode_blocks(one_block(Format::rgtc1, block, texels, 3, 1));
  EXPECT_THAT(first(texels, 5), ElementsAre(9, 9, 9, 1, 1));
}

}  // namespace
}  // namespace tessera
