#include "render/tile/lane_inputs.h"

#include <algorithm>

#include "kernels/fragment_kernel.h"
#include "kernels/program_layout.h"
#include "render/pipeline.h"
#include "render/tile/rasteriser.h"

namespace tessera::render {
namespace {

// Sets each lane's element to value(index of its fragment, its pixel).
template <class Element, class Value>
void fill(const LaneLoad& load, kernels::LaneArray<Element>& array, Value value) {
  load.for_each_fragment([&](uint32_t index, PixelMask lanes, uint32_t lane) {
    for_each_bit(lanes, [&](unsigned pixel) { array[lane++] = static_cast<Element>(value(index, pixel)); });
  });
}

void fill_depths(const LaneLoad& load, kernels::LaneArray<float>& array) {
  load.for_each_fragment([&](uint32_t index, PixelMask lanes, uint32_t lane) {
    BlockDepths depths;
    raster_functions().find_depths(load.pipeline, load.list.details[index].plane, load.list.fragments[index].block,
                                   load.sample, depths);
    if (lanes == whole_block) return static_cast<void>(std::ranges::copy(depths, &array[lane]));
    for_each_bit(lanes, [&](unsigned pixel) { array[lane++] = depths[pixel]; });
  });
}

void fill_helpers(const LaneLoad& load, kernels::LaneArray<uint8_t>& array) {
  load.for_each_fragment([&](uint32_t index, PixelMask lanes, uint32_t lane) {
    const PixelMask helpers = lanes & ~load.list.fragments[index].pixels;
    std::fill_n(&array[lane], block_pixels, 0);
    for_each_bit(helpers, [&](unsigned pixel) { array[lane + lane_of(pixel, lanes)] = 1; });
  });
}

// The centre if the whole pixel is covered or none of it, and otherwise the first covered sample.
uint32_t centroid_of(const Coverage& coverage, const Pipeline& pipeline, uint32_t pixel) {
  const auto sixteenths = [](int32_t from_centre) {
    return static_cast<uint32_t>(8 + from_centre * 16 / kernels::subpixels);
  };
  const bool is_whole = (coverage.in_all_samples(pipeline.samples) >> pixel & 1) != 0;
  for (uint32_t sample = 0; !is_whole && sample < pipeline.samples; ++sample) {
    if ((coverage.of(sample) >> pixel & 1) == 0) continue;
    return sixteenths(pipeline.sample_x[sample]) | sixteenths(pipeline.sample_y[sample]) << 8;
  }
  return sixteenths(0) | sixteenths(0) << 8;
}

uint32_t sample_mask_of(const LaneLoad& load, uint32_t index, uint32_t pixel) {
  const Pipeline& pipeline = load.pipeline;
  if (!pipeline.is_multisampled) return load.list.fragments[index].pixels >> pixel & 1;
  const bool is_tested = load.sample || pipeline.layout->program->fragment.post_depth_coverage;
  const Coverage& coverage = is_tested ? load.list.coverage[index] : load.list.details[index].inside;
  uint32_t mask = 0;
  for (uint32_t sample = 0; sample < pipeline.samples; ++sample) mask |= (coverage.of(sample) >> pixel & 1) << sample;
  return mask;
}

}  // namespace

void fill_lane_inputs(const LaneLoad& load, kernels::FragmentLanes& lanes) {
  const Pipeline& pipeline = load.pipeline;
  if (pipeline.shader_reads_depth) fill_depths(load, lanes.depths);
  if (pipeline.has_centroids) {
    fill(load, lanes.centroids,
         [&](uint32_t index, uint32_t pixel) { return centroid_of(load.list.details[index].inside, pipeline, pixel); });
  }
  if (pipeline.shader_reads_coverage) {
    fill(load, lanes.sample_masks, [&](uint32_t index, uint32_t pixel) { return sample_mask_of(load, index, pixel); });
  }
  if (load.packing != kernels::Packing::pixels && kernels::minds_helpers(pipeline.layout->fragment())) {
    fill_helpers(load, lanes.is_helper);
  }
}

}  // namespace tessera::render
