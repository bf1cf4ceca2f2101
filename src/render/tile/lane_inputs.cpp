#include "render/tile/lane_inputs.h"

#include <algorithm>

#include "kernels/fragment_kernel.h"
#include "kernels/program_layout.h"
#include "render/pipeline.h"
#include "render/tile/lane_depths.h"

namespace tessera::render {
namespace {

// Sets each lane's element to `usual`, or for the pixels in unusual(fragment's index) to value(fragment's index,
// pixel).
template <class Element, class Unusual, class Value>
void fill(const LaneLoad& load, kernels::LaneArray<Element>& array, uint32_t usual, Unusual unusual, Value value) {
  load.for_each_fragment([&](uint32_t index, const FragmentPlace& place) {
    Element* first = &array[place.first_lane];
    std::fill_n(first, block_pixels, static_cast<Element>(usual));
    for_each_bit(static_cast<PixelMask>(place.pixels & unusual(index)), [&](unsigned pixel) {
      first[lane_of(pixel, place.pixels)] = static_cast<Element>(value(index, pixel));
    });
  });
}

constexpr uint32_t sixteenths_of(int32_t x, int32_t y) {
  const auto from_corner = [](int32_t from_centre) { return 8 + from_centre * 16 / kernels::subpixels; };
  return from_corner(x) | from_corner(y) << 8;
}

// A centroid is the centre if the whole pixel is covered or none of it, and otherwise the first covered sample.
void fill_centroids(const LaneLoad& load, kernels::LaneArray<uint32_t>& array) {
  const Pipeline& pipeline = load.pipeline;
  const auto partly_covered = [&](uint32_t index) {
    const Coverage& inside = load.list.details[index].inside;
    return inside.in_any_sample() & ~inside.in_all_samples(pipeline.samples);
  };
  fill(load, array, sixteenths_of(0, 0), partly_covered, [&](uint32_t index, uint32_t pixel) {
    const int sample = std::countr_zero(load.list.details[index].inside.samples_of(pixel));
    return sixteenths_of(pipeline.sample_x[sample], pipeline.sample_y[sample]);
  });
}

// Pixels that their fragment does not cover get the opposite flag.
void fill_flags(const LaneLoad& load, kernels::LaneArray<uint8_t>& array, uint8_t if_covered) {
  fill(
      load, array, if_covered, [&](uint32_t index) { return ~load.list.fragments[index].pixels; },
      [&](uint32_t, uint32_t) { return if_covered ^ 1; });
}

void fill_sample_masks(const LaneLoad& load, kernels::LaneArray<uint8_t>& array) {
  const Pipeline& pipeline = load.pipeline;
  if (!pipeline.is_multisampled) return fill_flags(load, array, 1);
  const bool is_tested = load.sample || pipeline.layout->program->fragment.post_depth_coverage;
  const auto coverage_of = [&](uint32_t index) -> const Coverage& {
    return is_tested ? load.list.coverage[index] : load.list.details[index].inside;
  };
  const auto not_whole = [&](uint32_t index) {
    return ~(load.sample ? coverage_of(index).of(*load.sample) : coverage_of(index).in_all_samples(pipeline.samples));
  };
  fill(load, array, load.sample ? 1U << *load.sample : (1U << pipeline.samples) - 1, not_whole,
       [&](uint32_t index, uint32_t pixel) { return coverage_of(index).samples_of(pixel); });
}

}  // namespace

void fill_lane_inputs(const LaneLoad& load, kernels::FragmentLanes& lanes) {
  const Pipeline& pipeline = load.pipeline;
  if (pipeline.shader_reads_depth) lane_depth_functions().fill(load, lanes.depths);
  if (pipeline.has_centroids) fill_centroids(load, lanes.centroids);
  if (pipeline.shader_reads_coverage) fill_sample_masks(load, lanes.sample_masks);
  if (load.packing != kernels::Packing::pixels && kernels::minds_helpers(pipeline.layout->fragment())) {
    fill_flags(load, lanes.is_helper, 0);
  }
}

}  // namespace tessera::render
