#include "render/decoded_texels.h"

#include <gtest/gtest.h>

namespace tessera::render {
namespace {

constexpr uint32_t side = 256;

size_t free_what_is_unused() { return DecodedTexels::trim(0, DecodedTexels::Clock::time_point::max()); }

// In RGTC, a block whose indices are all zero has the value of its first byte.
class DecodedTexelsTest : public testing::Test {
 protected:
  void set_middle_block(uint8_t value) {
    *image_->texel(0, 0, side / 8, side / 8) = std::byte{value};
    image_->decoded()->note_change({.image = image_.get(), .x = side / 2, .y = side / 2, .width = 4, .height = 4});
  }
  int middle_texel(Format format = Format::rgtc1) const {
    return std::to_integer<int>(*image_->decoded_as(format).texel(0, 0, side / 2, side / 2));
  }

  Ref<Image> image_ = make_ref<Image>(ImageShape{.format = Format::rgtc1, .width = side, .height = side});
};

TEST_F(DecodedTexelsTest, DecodesAtFirstUseAndThenFollowsChanges) {
  set_middle_block(7);
  EXPECT_EQ(middle_texel(), 0);
  const DecodedUse use(*image_);
  EXPECT_EQ(middle_texel(), 7);
  set_middle_block(9);
  EXPECT_EQ(middle_texel(), 9);
}

TEST_F(DecodedTexelsTest, ACopyIsFreedOnlyWhenUnusedAndComesBack) {
  set_middle_block(7);
  {
    const DecodedUse use(*image_);
    EXPECT_GE(free_what_is_unused(), side * side);
    EXPECT_EQ(middle_texel(), 7);
  }
  EXPECT_GE(DecodedTexels::trim(0, {}), side * side) << "it was used after the cutoff";
  EXPECT_EQ(free_what_is_unused(), 0u);
  EXPECT_EQ(middle_texel(), 0);
  const DecodedUse use(*image_);
  EXPECT_EQ(middle_texel(), 7);
}

TEST_F(DecodedTexelsTest, ADeletedImageLeavesTheCache) {
  {
    const DecodedUse use(*image_);
  }
  image_ = nullptr;
  EXPECT_EQ(DecodedTexels::trim(SIZE_MAX, {}), 0u);
}

TEST_F(DecodedTexelsTest, ASignedViewHasItsOwnCopy) {
  set_middle_block(0x80);
  {
    const DecodedUse use(*image_);
  }
  image_->decoded()->add_view(Format::rgtc1_snorm);
  const DecodedUse use(*image_);
  EXPECT_EQ(middle_texel(), 0x80);
  EXPECT_EQ(middle_texel(Format::rgtc1_snorm), 0x81);
}

}  // namespace
}  // namespace tessera::render
