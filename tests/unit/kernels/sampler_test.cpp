#include "kernels/sampler.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "base/memory_block.h"
#include "kernels/texel.h"
#include "kernels/texture.h"
#include "unit/kernels/run_per_item.h"

namespace tessera::kernels {
namespace {

using ir::TextureOp;
using ir::TextureTarget;
using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;
using Index = std::array<int, 3>;

constexpr Floats border = {0.2f, 0.4f, 0.6f, 0.8f};
constexpr Wrap all_wraps[] = {Wrap::repeat,          Wrap::mirrored_repeat,      Wrap::clamp_to_edge,
                              Wrap::clamp_to_border, Wrap::mirror_clamp_to_edge, Wrap::clamp};

Floats mix(const Floats& from, const Floats& to, double weight) {
  Floats mean;
  for (int channel = 0; channel < 4; ++channel)
    mean[channel] = static_cast<float>(std::lerp(from[channel], to[channel], weight));
  return mean;
}

// A mipmapped texture of random texels, and the specification's way of sampling it.
class SamplerTest : public testing::Test {
 protected:
  void make_texture(Format format, TextureTarget target, Index size, uint32_t level_count) {
    key_ = {.format = format};
    target_ = target;
    const TexelLayout& layout = format_info(format).layout;
    levels_.clear();
    uint32_t bytes = 0;
    for (uint32_t level = 0; level < level_count; ++level) {
      const auto shrunk = [&](int axis) {
        return static_cast<uint32_t>(std::max(size[axis] >> (axis < dimensions() ? level : 0), 1));
      };
      const uint32_t row_pitch = shrunk(0) * layout.bytes;
      levels_.push_back({shrunk(0), shrunk(1), bytes, row_pitch, shrunk(2), row_pitch * shrunk(1)});
      bytes += row_pitch * shrunk(1) * shrunk(2);
    }

    std::vector<Record> colors(bytes / layout.bytes + 1);
    for (Record& color : colors) color = bits_of({uniform(0, 1), uniform(0, 1), uniform(0, 1), uniform(0, 1)});
    colors.back() = bits_of(border);
    const std::vector<Record> stored =
        run_per_item(colors, [&](const ir::Words& color) { return pack_texel(layout, color); });
    colors_ = run_per_item(stored, [&](const ir::Words& texel) { return unpack_texel(layout, texel); });

    // What a filter reads beyond the last row and slice must not count, even as NaNs.
    memory_ = MemoryBlock(bytes + levels_[0].row_pitch + levels_[0].layer_pitch);
    std::memset(memory_.data(), 0xff, memory_.size());
    for (size_t texel = 0; texel + 1 < stored.size(); ++texel) {
      std::memcpy(memory_.data() + texel * layout.bytes, &stored[texel], layout.bytes);
    }
    descriptor_ = {.texels = memory_.data(),
                   .levels = levels_.data(),
                   .last_level = static_cast<int32_t>(level_count - 1),
                   .length = size[2],
                   .min_lod = -64 * lod_one,
                   .max_lod = 64 * lod_one,
                   .border = bits_of(border)};
  }

  // The fourth number of each point is its level of detail, its bias or its depth reference.
  std::vector<Floats> run(TextureOp op, const std::vector<Floats>& points) const {
    std::vector<Record> inputs(points.size());
    std::transform(points.begin(), points.end(), inputs.begin(), bits_of);
    const auto lookup = [&](const ir::Words& words, const ir::Words&, ir::Pointer descriptor) {
      const Color point = as_color(words);
      ir::TextureRequest request{.op = op, .target = target_, .shadow = key_.compares, .reference = point[3]};
      const auto operand = [&](ir::Float value) {
        return op == TextureOp::fetch ? ir::Value(ir::to_int(value)) : value;
      };
      request.coordinates = {operand(point[0]), operand(point[1]), operand(point[2])};
      request.lod = operand(key_.compares ? 0 : point[3]);
      request.gather_component = 1;
      request.offsets = {offsets_[0], offsets_[1], offsets_[2]};
      return sample(key_, descriptor, request);
    };
    const std::vector<Record> results = run_per_item(inputs, inputs, &descriptor_, lookup);
    std::vector<Floats> colors(results.size());
    std::transform(results.begin(), results.end(), colors.begin(), floats_of);
    return colors;
  }

  Floats texel(int level, Index index) const {
    const LevelLayout& layout = levels_[level];
    const uint32_t first = layout.offset / format_info(key_.format).bytes;
    return floats_of(colors_[first + (index[2] * layout.height + index[1]) * layout.width + index[0]]);
  }

  Floats expected(const Floats& point) const {
    const double lod = key_.compares ? 0 : point[3];
    const Filter filter = lod > 0 ? key_.min_filter : key_.mag_filter;
    const double clamped = std::clamp<double>(lod, 0, key_.mip_filter == MipFilter::none ? 0 : descriptor_.last_level);
    const auto in_level = [&](double level) { return filtered(point, static_cast<int>(level), filter, {}, 0); };
    if (key_.mip_filter != MipFilter::linear) return in_level(std::ceil(clamped + 0.5) - 1);
    return mix(in_level(std::floor(clamped)), in_level(std::ceil(clamped)), clamped - std::floor(clamped));
  }

  // The green of four texels, or the outcomes of comparing them.
  Floats gathered(const Floats& point) const {
    const auto at = [&](int right, int up) {
      const auto index = [&](int axis, int size, int step) {
        return wrap(static_cast<int>(std::floor(double{point[axis]} * size - 0.5)) + offsets_[axis] + step, size,
                    key_.wraps[axis]);
      };
      return tap(point, 0, {index(0, levels_[0].width, right), index(1, levels_[0].height, up)})[key_.compares ? 0 : 1];
    };
    return {at(0, 1), at(1, 1), at(1, 0), at(0, 0)};
  }

  void check_random_points(float tolerance) {
    std::vector<Floats> points(64);
    for (Floats& point : points) {
      const float lod = std::round(uniform(-1, 4) * 16) / 16;
      point = {uniform(-2.5f, 2.5f), uniform(-1.5f, 1.5f), uniform(-0.7f, 2.7f), key_.compares ? uniform(0, 1) : lod};
    }
    const std::vector<Floats> results = run(TextureOp::lod, points);
    for (size_t item = 0; item < points.size(); ++item) {
      ASSERT_THAT(results[item], Pointwise(FloatNear(tolerance), expected(points[item])))
          << testing::PrintToString(points[item]) << " with " << testing::PrintToString(key_);
    }
  }

  void choose_random_state() {
    for (Wrap& wrap : key_.wraps) wrap = all_wraps[random_() % std::size(all_wraps)];
    key_.min_filter = static_cast<Filter>(random_() % 3 != 0);
    key_.mag_filter = static_cast<Filter>(random_() % 3 != 0);
    key_.mip_filter = static_cast<MipFilter>(random_() % 3);
    for (int& offset : offsets_) offset = random_() % 3 == 0 ? static_cast<int>(random_() % 16) - 8 : 0;
  }

  float uniform(float low, float high) { return std::uniform_real_distribution(low, high)(random_); }

  SamplerKey key_;
  TextureDescriptor descriptor_;
  Index offsets_{};

 private:
  int dimensions() const { return target_info(target_).dimensions; }

  // GL 4.6 core, table 8.20. The border is -1.
  static int wrap(int index, int size, Wrap mode) {
    const auto modulo = [&](int period) { return (index % period + period) % period; };
    const auto mirror = [](int value) { return value >= 0 ? value : -1 - value; };
    switch (mode) {
      case Wrap::repeat: return modulo(size);
      case Wrap::mirrored_repeat: return size - 1 - mirror(modulo(2 * size) - size);
      case Wrap::clamp_to_edge: return std::clamp(index, 0, size - 1);
      case Wrap::mirror_clamp_to_edge: return std::min(mirror(index), size - 1);
      default: return index >= 0 && index < size ? index : -1;
    }
  }

  Floats tap(const Floats& point, int level, Index index) const {
    if (target_info(target_).is_array)
      index[2] = std::clamp<int>(std::lround(point[dimensions()]), 0, descriptor_.length - 1);
    const bool is_border = std::count(index.begin(), index.end(), -1) != 0;
    const Floats color = is_border ? floats_of(colors_.back()) : texel(level, index);
    return key_.compares ? Floats{point[3] <= color[0] ? 1.0f : 0.0f, 0, 0, 1} : color;
  }

  // Filters along `axis` and those after it, with the indices of the earlier ones given.
  Floats filtered(const Floats& point, int level, Filter filter, Index index, int axis) const {
    if (axis == dimensions()) return tap(point, level, index);
    const LevelLayout& layout = levels_[level];
    const int size = static_cast<int>(std::array{layout.width, layout.height, layout.layers}[axis]);
    Wrap mode = key_.wraps[axis];
    const double unclamped = double{point[axis]} * size + offsets_[axis];
    const double position = mode == Wrap::clamp ? std::clamp<double>(unclamped, 0, size) : unclamped;
    if (mode == Wrap::clamp && filter == Filter::nearest) mode = Wrap::clamp_to_edge;
    const auto at = [&](double unwrapped) {
      index[axis] = wrap(static_cast<int>(std::floor(unwrapped)), size, mode);
      return filtered(point, level, filter, index, axis + 1);
    };
    if (filter == Filter::nearest) return at(position);
    return mix(at(position - 0.5), at(position + 0.5), position - 0.5 - std::floor(position - 0.5));
  }

  std::mt19937 random_;
  TextureTarget target_{};
  std::vector<LevelLayout> levels_;
  std::vector<Record> colors_;  // The border comes last.
  MemoryBlock memory_;
};

TEST_F(SamplerTest, FiltersAndWrapsAsTheSpecificationSays) {
  const std::pair<TextureTarget, Index> shapes[] = {{TextureTarget::texture_1d, {9, 1, 1}},
                                                    {TextureTarget::texture_2d, {8, 5, 1}},
                                                    {TextureTarget::texture_3d, {6, 4, 3}},
                                                    {TextureTarget::array_1d, {8, 1, 3}},
                                                    {TextureTarget::array_2d, {7, 8, 3}}};
  const std::pair<Format, float> formats[] = {
      {Format::r8, 4e-3f},           {Format::rg8, 4e-3f},    {Format::rgb8, 4e-3f},    {Format::rgba8, 4e-3f},
      {Format::srgb8_alpha8, 4e-3f}, {Format::rgb565, 1e-5f}, {Format::rgba16f, 1e-5f}, {Format::rgba32f, 1e-5f}};
  for (const auto& [target, size] : shapes) {
    for (const auto& [format, tolerance] : formats) {
      make_texture(format, target, size, 3);
      for (int turn = 0; turn < 12; ++turn) {
        choose_random_state();
        ASSERT_NO_FATAL_FAILURE(check_random_points(tolerance));
      }
    }
  }
}

TEST_F(SamplerTest, FilteringAtTexelCentresGivesTheStoredCodes) {
  constexpr int width = 2048;
  std::vector<Floats> centres(width);
  for (int x = 0; x < width; ++x) centres[x] = {(static_cast<float>(x) + 0.5f) / width};
  for (const Format format : {Format::rgba8, Format::srgb8_alpha8}) {
    make_texture(format, TextureTarget::texture_1d, {width, 1, 1}, 1);
    key_.min_filter = key_.mag_filter = Filter::linear;
    const std::vector<Floats> results = run(TextureOp::lod, centres);
    for (int x = 0; x < width; ++x) {
      const TexelLayout& layout = format_info(format).layout;
      ASSERT_EQ(pack_constant(layout, bits_of(results[x])), pack_constant(layout, bits_of(texel(0, {x}))));
    }
  }
}

TEST_F(SamplerTest, FloatTexelsComeExactlyFromNearTheirCentres) {
  make_texture(Format::rgba32f, TextureTarget::texture_2d, {7, 5, 1}, 1);
  key_.min_filter = key_.mag_filter = Filter::linear;
  std::vector<Floats> points;
  for (int item = 0; item < 35; ++item) {
    const auto near_centre = [&](int index, float size) { return (index + 0.5f) / size + uniform(-3e-7f, 3e-7f); };
    points.push_back({near_centre(item % 7, 7), near_centre(item / 7, 5)});
  }
  for (const Wrap wrap : {Wrap::repeat, Wrap::mirrored_repeat, Wrap::clamp_to_edge, Wrap::clamp_to_border}) {
    key_.wraps = {wrap, wrap, wrap};
    for (const bool is_any_between : {false, true}) {
      points.resize(35 + is_any_between, {0.3f, 0.4f});
      const std::vector<Floats> results = run(TextureOp::lod, points);
      for (int item = 0; item < 35; ++item) ASSERT_EQ(results[item], texel(0, {item % 7, item / 7}));
    }
  }
}

TEST_F(SamplerTest, ATextureOfOneRowNeedsNoSecondAxis) {
  make_texture(Format::rgba32f, TextureTarget::array_2d, {9, 1, 3}, 3);
  key_.has_one_row = true;
  for (int turn = 0; turn < 12; ++turn) {
    choose_random_state();
    key_.wraps[1] = Wrap::repeat;
    ASSERT_NO_FATAL_FAILURE(check_random_points(1e-5f));
  }
}

TEST_F(SamplerTest, ComparesBeforeFiltering) {
  for (const Format format : {Format::depth16, Format::depth24, Format::depth32f}) {
    make_texture(format, TextureTarget::texture_2d, {5, 4, 1}, 1);
    key_.compares = true;
    key_.comparison = Comparison::less_equal;
    for (int turn = 0; turn < 12; ++turn) {
      choose_random_state();
      ASSERT_NO_FATAL_FAILURE(check_random_points(1e-5f));
    }
  }
}

TEST_F(SamplerTest, TheLevelOfDetailFollowsTheQuadAndTheBias) {
  make_texture(Format::rgba32f, TextureTarget::texture_2d, {16, 16, 1}, 5);
  key_.mip_filter = MipFilter::linear;
  const auto first_lane = [&](float step_x, float step_y, float bias) {
    return run(TextureOp::bias,
               {{0, 0, 0, bias}, {step_x / 16, 0, 0, bias}, {0, step_y / 16, 0, bias}, {1, 1, 0, bias}})[0];
  };
  EXPECT_EQ(first_lane(1, 0.5f, 0), texel(0, {}));
  EXPECT_EQ(first_lane(1, 4, 0), texel(2, {}));
  EXPECT_EQ(first_lane(-8, 1, -2), texel(1, {}));
  EXPECT_THAT(first_lane(2, 2, 0.25f), Pointwise(FloatNear(1e-6f), mix(texel(1, {}), texel(2, {}), 0.25)));
  descriptor_.max_lod = 3 * lod_one;
  EXPECT_EQ(first_lane(1000, 0, 0), texel(3, {}));
}

TEST_F(SamplerTest, GathersTheTexelsOfALinearFilter) {
  for (const Format format : {Format::rg8, Format::srgb8_alpha8, Format::rgba32f, Format::depth24}) {
    make_texture(format, TextureTarget::array_2d, {5, 4, 2}, 2);
    key_.compares = format == Format::depth24;
    key_.comparison = Comparison::less_equal;
    for (int turn = 0; turn < 20; ++turn) {
      choose_random_state();
      std::ranges::replace(key_.wraps, Wrap::clamp, Wrap::clamp_to_edge);
      std::vector<Floats> points(32);
      for (Floats& point : points) point = {uniform(-1.5f, 2.5f), uniform(-1.5f, 2.5f), uniform(0, 1), uniform(0, 1)};
      const std::vector<Floats> results = run(TextureOp::gather, points);
      for (size_t item = 0; item < points.size(); ++item) ASSERT_EQ(results[item], gathered(points[item]));
    }
  }
}

TEST_F(SamplerTest, ReductionsTakeOnlyTexelsThatHaveWeight) {
  make_texture(Format::rgba8, TextureTarget::texture_2d, {3, 3, 1}, 1);
  key_.min_filter = key_.mag_filter = Filter::linear;
  for (const Reduction reduction : {Reduction::min, Reduction::max}) {
    key_.reduction = reduction;
    const std::vector<Floats> results = run(TextureOp::lod, {{0.4f, 0.5f}, {5 / 6.0f, 1 / 6.0f}});
    const auto [least, greatest] = std::minmax({texel(0, {0, 1})[2], texel(0, {1, 1})[2]});
    EXPECT_EQ(results[0][2], reduction == Reduction::min ? least : greatest);
    EXPECT_EQ(results[1], texel(0, {2, 0}));
  }
}

TEST_F(SamplerTest, TheQueriedLevelIsClampedAndTheLevelOfDetailIsNot) {
  make_texture(Format::r8, TextureTarget::texture_2d, {16, 16, 1}, 3);
  key_.mip_filter = MipFilter::linear;
  descriptor_.lod_bias = lod_one / 4;
  const auto query = [&](float step) { return run(TextureOp::query_lod, {{}, {step / 16}, {}, {}})[0]; };
  EXPECT_THAT(query(2), ElementsAre(1.25f, 1.25f, 0, 0));
  EXPECT_THAT(query(8), ElementsAre(2, 3.25f, 0, 0));
  EXPECT_THAT(query(0.5f), ElementsAre(0, -0.75f, 0, 0));
  key_.mip_filter = MipFilter::nearest;
  EXPECT_THAT(query(2), ElementsAre(1, 1.25f, 0, 0));
}

TEST_F(SamplerTest, CubeFacesAreOrientedAsTheSpecificationSays) {
  make_texture(Format::rgba32f, TextureTarget::cube, {2, 2, 6}, 1);
  const Index corner = {1, 0};  // Where sc > 0 and tc < 0.
  const std::vector<Floats> results =
      run(TextureOp::lod, {{2, 1, -1}, {-2, 1, 1}, {1, 2, -1}, {1, -2, 1}, {1, 1, 2}, {-1, 1, -2}});
  for (int face = 0; face < 6; ++face) EXPECT_EQ(results[face], texel(0, {corner[0], corner[1], face}));
}

TEST_F(SamplerTest, SeamlessCubesAreContinuousAtEdgesAndCorners) {
  for (const Format format : {Format::rgba8, Format::rgba16f}) {
    make_texture(format, TextureTarget::cube, {3, 3, 6}, 1);
    key_.min_filter = key_.mag_filter = Filter::linear;
    key_.wraps.fill(Wrap::clamp_to_edge);
    key_.seamless = true;
    std::vector<Floats> points;
    for (int turn = 0; turn < 200; ++turn) {
      const auto side = [&] { return uniform(-1, 1) < 0 ? -1.0f : 1.0f; };
      Floats on_edge = {side(), side(), side()};
      on_edge[turn % 3] = uniform(-1, 1);
      for (const int nudged : {1, 2}) {
        points.push_back(on_edge);
        points.back()[(turn + nudged) % 3] *= 1.0001f;
      }
    }
    const std::vector<Floats> results = run(TextureOp::lod, points);
    for (size_t item = 0; item < points.size(); item += 2) {
      ASSERT_THAT(results[item], Pointwise(FloatNear(5e-3f), results[item + 1]))
          << testing::PrintToString(points[item]);
    }
  }
}

TEST_F(SamplerTest, FetchesOutsideGiveZeroBits) {
  make_texture(Format::rg16f, TextureTarget::array_2d, {4, 4, 2}, 2);
  const Floats zero = {0, 0, 0, 1};
  EXPECT_THAT(
      run(TextureOp::fetch, {{3, 2, 1, 0}, {1, 0, 1, 1}, {2, 0, 0, 1}, {0, -1, 0, 0}, {0, 0, 2, 0}, {0, 0, 0, 2}}),
      ElementsAre(texel(0, {3, 2, 1}), texel(1, {1, 0, 1}), zero, zero, zero, zero));
}

TEST_F(SamplerTest, SwizzlesAndIncompleteTextures) {
  make_texture(Format::rgba32f, TextureTarget::texture_2d, {1, 1, 1}, 1);
  key_.swizzles = {Swizzle::alpha, Swizzle::one, Swizzle::red, Swizzle::zero};
  EXPECT_THAT(run(TextureOp::lod, {{}})[0], ElementsAre(texel(0, {})[3], 1, texel(0, {})[0], 0));
  key_.format = Format::none;
  EXPECT_THAT(run(TextureOp::lod, {{}})[0], ElementsAre(0, 0, 0, 1));
}

// The texels and the border are white, and the slack around them is black.
TEST_F(SamplerTest, WildCoordinatesStayInsideTheTexture) {
  constexpr float wild[] = {NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 1e10f, -1e-10f, 0};
  std::vector<Floats> points;
  for (const float a : wild) {
    for (const float b : wild) points.push_back({a, b, a, b});
  }
  for (const TextureTarget target : {TextureTarget::texture_3d, TextureTarget::array_2d, TextureTarget::cube}) {
    make_texture(Format::rgba8, target, {4, 4, 6}, 3);
    std::memset(const_cast<std::byte*>(descriptor_.texels), 0xff,
                descriptor_.levels[2].offset + 4 * descriptor_.levels[2].layers);
    descriptor_.border = bits_of({1, 1, 1, 1});
    for (int turn = 0; turn < 30; ++turn) {
      choose_random_state();
      key_.seamless = target == TextureTarget::cube && turn % 2 == 0;
      if (key_.seamless) key_.wraps.fill(Wrap::clamp_to_edge);
      for (const Floats& color : run(TextureOp::bias, points)) ASSERT_THAT(color, ElementsAre(1, 1, 1, 1));
    }
  }
}

}  // namespace
}  // namespace tessera::kernels
