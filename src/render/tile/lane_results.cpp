#include "render/tile/lane_results.h"

#include <algorithm>
#include <cstring>

#include "kernels/program_layout.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

using kernels::FragmentLanes;

bool discarded_any(const FragmentLanes& results, uint32_t lane_count) {
  return std::memchr(results.kept.data(), 0, lane_count) != nullptr;
}

// The results in the lanes of one fragment.
struct FragmentResults {
  const FragmentLanes& results;
  PixelMask lanes;
  uint32_t first_lane;

  PixelMask kept_pixels() const {
    const uint8_t* flags = &results.kept[first_lane];
    if (lanes == whole_block) {
      std::array<uint64_t, 2> words;
      std::memcpy(&words, flags, sizeof words);
      constexpr uint64_t to_top_byte = 0x0102'0408'1020'4080;  // Moves the low bit of byte i to bit 56 + i.
      return static_cast<PixelMask>(words[0] * to_top_byte >> 56 | words[1] * to_top_byte >> 56 << 8);
    }
    uint32_t kept = 0;
    for_each_bit(lanes, [&](unsigned pixel) { kept |= uint32_t{*flags++} << pixel; });
    return static_cast<PixelMask>(kept);
  }

  // The samples for which covers(the pixel's output, sample) holds.
  template <class Covers>
  Coverage coverage_from(uint32_t slot, uint32_t samples, Covers covers) const {
    Coverage coverage{};
    const uint32_t* output = &results.outputs[slot][first_lane];
    for_each_bit(lanes, [&](unsigned pixel) {
      for (uint32_t sample = 0; sample < samples; ++sample)
        coverage.add(sample, uint32_t{covers(*output, sample)} << pixel);
      ++output;
    });
    return coverage;
  }

  // One output, at the places of its pixels in the block.
  template <class Element>
  const Element* spread(uint32_t slot, std::array<Element, block_pixels>& block) const {
    const uint32_t* output = &results.outputs[slot][first_lane];
    std::memcpy(block.data(), output, sizeof block);
    if (lanes != whole_block)
      for_each_bit(lanes, [&](unsigned pixel) { block[pixel] = std::bit_cast<Element>(*output++); });
    return block.data();
  }
};

Coverage test_late(const LaneLoad& load, uint32_t index, const FragmentResults& results, TestPlanes& planes) {
  const Pipeline& pipeline = load.pipeline;
  const Fragment& fragment = load.list.fragments[index];
  BlockDepths depths;
  std::array<int32_t, block_pixels> references;
  const LateFragment late{
      .block = fragment.block,
      .is_back_facing = (load.segment.primitives[fragment.primitive].label & kernels::back_facing_bit) != 0,
      .plane = &load.list.details[index].plane,
      .shader_depths = pipeline.shader_sets_depth ? results.spread(ir::fragment_slot::depth, depths) : nullptr,
      .shader_references =
          pipeline.shader_sets_stencil ? results.spread(ir::fragment_slot::stencil, references) : nullptr,
  };
  return raster_functions().test_late(pipeline, planes, late, load.list.coverage[index]);
}

}  // namespace

bool is_opaque(const LaneLoad& load, FragmentLanes& results, uint32_t lane_count) {
  uint8_t* __restrict kept = results.kept.data();
  if (!load.pipeline.layout->fragment().discards) std::fill_n(kept, lane_count, 1);
  for_each_bit(load.pipeline.opaque_outputs, [&](unsigned output) {
    const uint32_t* alphas = results.outputs[4 * output + 3].data();
    for (size_t lane = 0, end = lane_count; lane < end; ++lane) kept[lane] &= std::bit_cast<float>(alphas[lane]) >= 1;
  });
  if (!discarded_any(results, lane_count)) return true;
  // The other lanes of a quad lie outside the primitive, where a shader may well do what it never does inside.
  PixelMask lost = 0;
  load.for_each_fragment([&](uint32_t index, PixelMask lanes, uint32_t first_lane) {
    lost |= load.list.fragments[index].pixels & ~FragmentResults{results, lanes, first_lane}.kept_pixels();
  });
  return lost == 0;
}

void cut_coverage(const LaneLoad& load, const FragmentLanes& all_results, uint32_t lane_count, TestPlanes& planes) {
  const Pipeline& pipeline = load.pipeline;
  const uint32_t samples = pipeline.samples;
  const bool has_discarded = pipeline.may_discard && discarded_any(all_results, lane_count);
  // Each sample has a threshold of its own, spread evenly between zero and one.
  const auto by_alpha = [&](uint32_t alpha, uint32_t sample) {
    return std::bit_cast<float>(alpha) * static_cast<float>(samples) > static_cast<float>(sample) + 0.5f;
  };
  const auto by_mask = [](uint32_t mask, uint32_t sample) { return (mask >> sample & 1) != 0; };
  load.for_each_fragment([&](uint32_t index, PixelMask lanes, uint32_t first_lane) {
    const FragmentResults results{all_results, lanes, first_lane};
    Coverage& coverage = load.list.coverage[index];
    if (samples == 1) coverage = Coverage::in_first_sample(load.list.fragments[index].pixels);
    if (has_discarded) coverage = coverage & Coverage::in_every_sample(results.kept_pixels());
    if (pipeline.raster.alpha_to_coverage)
      coverage = coverage & results.coverage_from(ir::fragment_slot::color + 3, samples, by_alpha);
    if (pipeline.shader_sets_coverage)
      coverage = coverage & results.coverage_from(ir::fragment_slot::sample_mask, samples, by_mask);
    if (pipeline.tests_late && !coverage.is_empty()) coverage = test_late(load, index, results, planes);
  });
}

}  // namespace tessera::render
