#include "kernels/image_access.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "base/memory_block.h"
#include "unit/kernels/run_per_item.h"

namespace tessera::kernels {
namespace {

using ir::ImageOp;
using ir::TextureTarget;
using testing::ElementsAre;

// An array of two layers of 3x2 texels, with no gaps.
class ImageAccessTest : public testing::Test {
 protected:
  void bind(Format format) {
    const uint32_t bytes = format_info(format).bytes;
    key_ = {.format = format, .target = TextureTarget::array_2d};
    level_ = {3, 2, 0, 3 * bytes, 2, 6 * bytes};
    memory_ = MemoryBlock(size_t{12} * bytes);
    descriptor_ = {.texels = memory_.data(), .levels = &level_, .length = 2};
  }

  // An atomic adds the first word of its value.
  std::vector<Record> run(ImageOp op, const std::vector<Record>& places, std::vector<Record> values = {}) {
    values.resize(places.size());
    return run_per_item(places, values, &descriptor_,
                        [&](const ir::Words& place, const ir::Words& value, ir::Pointer descriptor) {
                          return access_image(key_, descriptor,
                                              {.op = op,
                                               .target = TextureTarget::array_2d,
                                               .coordinates = {ir::Int(place[0]), ir::Int(place[1]), ir::Int(place[2])},
                                               .texel = value,
                                               .atomic = {.value = value[0]}});
                        });
  }

  SamplerKey key_;
  LevelLayout level_;
  MemoryBlock memory_;
  TextureDescriptor descriptor_;
};

TEST_F(ImageAccessTest, AStoreChangesItsOwnTexelInEveryFormat) {
  for (const FormatInfo& info : format_table) {
    if (!info.layout.has(0) || info.is_compressed()) continue;
    bind(info.format);
    const uint32_t one = info.is_integer() ? 1 : bits_of({1})[0];
    run(ImageOp::store, {{1, 1, 1}}, {{one, one, one, one}});
    const std::vector<Record> row = run(ImageOp::load, {{0, 1, 1}, {1, 1, 1}, {2, 1, 1}});
    EXPECT_THAT((std::array{row[0][0], row[1][0], row[2][0]}), ElementsAre(0, one, 0)) << static_cast<int>(info.format);
  }
}

TEST_F(ImageAccessTest, AccessesOutsideDoNothing) {
  bind(Format::r32ui);
  const std::vector<Record> outside = {{3, 0, 0}, {0, 2, 0}, {0, 0, 2}, {~0u, 0, 0}, {0, 1u << 31, 0}};
  const std::vector<Record> sevens(outside.size(), {7});
  run(ImageOp::store, {{2, 0, 0}}, {{5}});
  run(ImageOp::store, outside, sevens);
  EXPECT_THAT(run(ImageOp::atomic, outside, sevens), testing::Each(Record{}));
  EXPECT_THAT(run(ImageOp::load, outside), testing::Each(Record{0, 0, 0, 1}));
  EXPECT_EQ(std::count(memory_.data(), memory_.data() + 48, std::byte{0}), 47);
}

TEST_F(ImageAccessTest, AtomicsOnOneTexelAllCount) {
  bind(Format::r32ui);
  run(ImageOp::atomic, std::vector<Record>(100, {2, 1, 0}), std::vector<Record>(100, {3}));
  EXPECT_EQ(run(ImageOp::atomic, {{2, 1, 0}})[0][0], 300u);
}

TEST_F(ImageAccessTest, AUnitOfAnotherTargetOrOfNoneIsHarmless) {
  bind(Format::r32ui);
  key_.target = TextureTarget::buffer;
  descriptor_.levels = nullptr;
  run(ImageOp::store, {{1, 1000, 1000}}, {{9}});
  EXPECT_EQ(run(ImageOp::load, {{1, 0, 0}})[0][0], 9u);
  key_ = {};
  EXPECT_EQ(run(ImageOp::load, {{1, 0, 0}})[0], Record{});
}

}  // namespace
}  // namespace tessera::kernels
