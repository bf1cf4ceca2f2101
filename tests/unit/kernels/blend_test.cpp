#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "kernels/blender.h"
#include "unit/kernels/run_per_item.h"

namespace tessera::kernels {
namespace {

using enum BlendFactor;

constexpr Floats second = {0.1f, 0.7f, 0.4f, 0.9f};
constexpr Floats constant = {0.6f, 0.2f, 0.8f, 0.3f};

std::vector<Record> run_blend(const BlendState& state, Format format, const std::vector<Record>& sources,
                              const std::vector<Record>& stored) {
  return run_per_item(sources, stored, nullptr, [&](const ir::Words& source, const ir::Words& old, ir::Pointer) {
    // Whatever the state claims not to read is withheld.
    const BlendState normal = normalize(state, format);
    BlendInputs inputs{.source = source};
    if (reads_second_source(normal)) inputs.second_source = as_words({second[0], second[1], second[2], second[3]});
    if (reads_blend_constant(normal)) inputs.constant = {constant[0], constant[1], constant[2], constant[3]};
    if (reads_destination(normal, format)) inputs.stored = old;
    return blend(normal, format, inputs);
  });
}

float weight(BlendFactor factor, const Floats& source, const Floats& destination, int channel) {
  if (factor == source_alpha_saturate) return channel == 3 ? 1 : std::min(source[3], 1 - destination[3]);
  const float weights[] = {
      0,           source[channel], source[3], destination[channel], destination[3], constant[channel],
      constant[3], second[channel], second[3]};
  const auto index = static_cast<int>(factor);
  return index % 2 == 0 ? weights[index / 2] : 1 - weights[index / 2];
}

float expected_channel(const BlendRule& rule, const Floats& source, const Floats& destination, int channel) {
  const float from_source = source[channel] * weight(rule.source_factor, source, destination, channel);
  const float from_stored = destination[channel] * weight(rule.destination_factor, source, destination, channel);
  const float results[] = {from_source + from_stored, from_source - from_stored, from_stored - from_source,
                           std::min(source[channel], destination[channel]),
                           std::max(source[channel], destination[channel])};
  return results[static_cast<int>(rule.equation)];
}

class BlendTest : public testing::Test {
 protected:
  BlendRule random_rule() {
    const auto factor = [&] {
      return static_cast<BlendFactor>(random_() % (static_cast<int>(source_alpha_saturate) + 1));
    };
    return {factor(), factor(), static_cast<BlendEquation>(random_() % 2 == 0 ? 0 : random_() % 5)};
  }
  Floats random_color() {
    std::uniform_real_distribution<float> channel(-0.25f, 1.25f);
    return {channel(random_), channel(random_), channel(random_), channel(random_)};
  }

  void check_random_state(Format format, float tolerance) {
    const TexelLayout& layout = format_info(format).layout;
    const auto unpack = [&](const ir::Words& words) { return unpack_texel(layout, words); };
    const auto clamp = [&](float value) { return layout.is_normalized() ? std::clamp(value, 0.0f, 1.0f) : value; };
    const BlendState state{.blends = true, .color = random_rule(), .alpha = random_rule()};
    std::vector<Record> sources(8);
    std::vector<Record> stored(8);
    for (Record& source : sources) source = bits_of(random_color());
    for (Record& texel : stored) texel = pack_constant(layout, bits_of(random_color()));

    const std::vector<Record> before = run_per_item(stored, unpack);
    const std::vector<Record> after = run_per_item(run_blend(state, format, sources, stored), unpack);
    for (size_t item = 0; item < sources.size(); ++item) {
      Floats source = floats_of(sources[item]);
      for (float& channel : source) channel = clamp(channel);
      for (int channel = 0; channel < 4 && layout.has(channel); ++channel) {
        const float expected =
            expected_channel(channel == 3 ? state.alpha : state.color, source, floats_of(before[item]), channel);
        ASSERT_NEAR(floats_of(after[item])[channel], clamp(expected), tolerance);
      }
    }
  }

 private:
  std::mt19937 random_;
};

TEST_F(BlendTest, FollowsTheEquations) {
  for (int turn = 0; turn < 100 && !HasFailure(); ++turn) {
    check_random_state(Format::rgba8, 0.501f / 255);
    check_random_state(Format::rgb8, 0.501f / 255);
    check_random_state(Format::rgba4, 0.501f / 15);
    check_random_state(Format::srgb8_alpha8, 1.5f / 255);
    check_random_state(Format::rgba32f, 1e-6f);
  }
}

TEST_F(BlendTest, LogicOpsAreTheirTruthTables) {
  for (uint32_t table = 0; table < 16; ++table) {
    const BlendState state{.uses_logic_op = true, .logic_op = static_cast<LogicOp>(table)};
    EXPECT_EQ(run_blend(state, Format::r8ui, {Record{0b0011}}, {Record{0b0101}})[0][0] & 0xf, table);
  }
}

TEST_F(BlendTest, TheWriteMaskKeepsStoredChannels) {
  const BlendState state{.write_mask = 0b0101};
  EXPECT_EQ(run_blend(state, Format::rgba8, {bits_of({1, 1, 0, 0})}, {Record{0x12345678}})[0][0], 0x120056ffu);
}

TEST_F(BlendTest, StatesThatActAlikeAreEqual) {
  const BlendRule over{source_alpha, one_minus_source_alpha};
  EXPECT_EQ(normalize({.blends = true}, Format::rgba8), BlendState{});
  EXPECT_EQ(normalize({.color = over}, Format::rgba8), BlendState{});
  EXPECT_EQ(normalize({.blends = true, .color = over}, Format::rgba8ui), BlendState{});
  EXPECT_EQ(normalize({.blends = true, .alpha = over, .write_mask = 0b0111}, Format::rgb8), BlendState{});
  EXPECT_EQ(
      normalize({.blends = true, .color = over, .uses_logic_op = true, .logic_op = LogicOp::bit_xor}, Format::r32f),
      BlendState{});
  EXPECT_EQ(normalize({.write_mask = 0b1000}, Format::rgb8).write_mask, 0);
  EXPECT_FALSE(reads_destination({.blends = true, .color = {source_alpha, zero}}, Format::rgba8));
}

}  // namespace
}  // namespace tessera::kernels
