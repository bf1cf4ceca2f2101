#include "render/tile/lane_results.h"

#include <algorithm>
#include <cstring>

#include "kernels/program_layout.h"
#include "render/pipeline.h"
#include "render/tile/lane_depths.h"

namespace tessera::render {
namespace {

using kernels::FragmentLanes;
using LaneFlags = kernels::LaneArray<uint8_t>;  // Each is 0 or 1.

// A bit for each lane of a load.
class LaneBits {
 public:
  void pack(const LaneFlags& flags, uint32_t lane_count) {
    constexpr uint64_t low_bits = 0x0101'0101'0101'0101;     // Past the last lane, flags may be anything.
    constexpr uint64_t to_top_byte = 0x0102'0408'1020'4080;  // Moves the low bit of byte i to bit 56 + i.
    for (size_t lane = 0; lane < lane_count; lane += 8) {
      uint64_t eight = 0;
      std::memcpy(&eight, &flags[lane], sizeof eight);
      bytes_[lane / 8] = static_cast<uint8_t>((eight & low_bits) * to_top_byte >> 56);
    }
  }

  [[gnu::always_inline]] PixelMask pixels_of(const FragmentPlace& place) const {
    uint32_t bits = 0;
    std::memcpy(&bits, &bytes_[place.first_lane / 8], sizeof bits);
    return place.pixels_from(bits >> place.first_lane % 8);
  }

 private:
  std::array<uint8_t, sizeof(LaneFlags) / 8> bytes_{};
};

bool discarded_any(const FragmentLanes& results, uint32_t lane_count) {
  return std::memchr(results.kept.data(), 0, lane_count) != nullptr;
}

// The lanes whose alpha and mask, as far as they count, let them cover a sample.
void find_covering_lanes(const Pipeline& pipeline, const FragmentLanes& results, size_t lane_count, uint32_t sample,
                         LaneBits& covering) {
  LaneFlags flags;
  std::fill_n(flags.begin(), lane_count + 8, 1);
  if (pipeline.raster.alpha_to_coverage) {
    // Each sample has a threshold of its own, spread evenly between zero and one.
    const float threshold = (static_cast<float>(sample) + 0.5f) / static_cast<float>(pipeline.samples);
    const uint32_t* alphas = results.outputs[ir::fragment_slot::color + 3].data();
    for (size_t lane = 0; lane < lane_count; ++lane) flags[lane] = std::bit_cast<float>(alphas[lane]) > threshold;
  }
  if (pipeline.shader_sets_coverage) {
    const uint32_t* masks = results.outputs[ir::fragment_slot::sample_mask].data();
    for (size_t lane = 0; lane < lane_count; ++lane) flags[lane] &= masks[lane] >> sample;
  }
  covering.pack(flags, lane_count);
}

void cut_by_alpha_and_mask(const LaneLoad& load, const FragmentLanes& results) {
  const uint32_t samples = load.pipeline.samples;
  std::array<LaneBits, max_samples> covering;
  for (uint32_t sample = 0; sample < samples; ++sample) {
    find_covering_lanes(load.pipeline, results, load.lane_count, sample, covering[sample]);
  }
  load.for_each_fragment([&](uint32_t index, const FragmentPlace& place) {
    Coverage kept{};
    for (uint32_t sample = 0; sample < samples; ++sample) kept.add(sample, covering[sample].pixels_of(place));
    load.list.coverage[index] = load.list.coverage[index] & kept;
  });
}

void cut_by_discard(const LaneLoad& load, const FragmentLanes& results) {
  LaneBits kept;
  kept.pack(results.kept, load.lane_count);
  load.for_each_fragment([&](uint32_t index, const FragmentPlace& place) {
    load.list.coverage[index] = load.list.coverage[index] & Coverage::in_every_sample(kept.pixels_of(place));
  });
}

}  // namespace

bool is_opaque(const LaneLoad& load, FragmentLanes& results) {
  uint8_t* __restrict flags = results.kept.data();
  if (!load.pipeline.layout->fragment().discards) std::fill_n(flags, load.lane_count, 1);
  for_each_bit(load.pipeline.opaque_outputs, [&](unsigned output) {
    const uint32_t* alphas = results.outputs[4 * output + 3].data();
    for (size_t lane = 0, end = load.lane_count; lane < end; ++lane)
      flags[lane] &= std::bit_cast<float>(alphas[lane]) >= 1;
  });
  if (!discarded_any(results, load.lane_count)) return true;
  // The other lanes of a quad lie outside the primitive, where a shader may well do what it never does inside.
  LaneBits opaque;
  opaque.pack(results.kept, load.lane_count);
  PixelMask lost = 0;
  load.for_each_fragment([&](uint32_t index, const FragmentPlace& place) {
    lost |= load.list.fragments[index].pixels & ~opaque.pixels_of(place);
  });
  return lost == 0;
}

void cut_coverage(const LaneLoad& load, const FragmentLanes& results, TestPlanes& planes) {
  const Pipeline& pipeline = load.pipeline;
  if (pipeline.samples == 1) {
    std::ranges::transform(load.fragments(), &load.list.coverage[load.begin], Coverage::in_first_sample,
                           &Fragment::pixels);
  }
  if (pipeline.may_discard && discarded_any(results, load.lane_count)) cut_by_discard(load, results);
  if (pipeline.raster.alpha_to_coverage || pipeline.shader_sets_coverage) cut_by_alpha_and_mask(load, results);
  if (pipeline.tests_late) lane_depth_functions().test_late(load, results, planes);
}

}  // namespace tessera::render
