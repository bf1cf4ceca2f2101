#include "render/tile/shader_stage.h"

#include <algorithm>
#include <bit>

#include "render/kernel_sets.h"
#include "render/pipeline.h"
#include "render/tile/lane_inputs.h"
#include "render/tile/lane_results.h"
#include "render/tile/packer.h"

namespace tessera::render {
namespace {

using kernels::Packing;

// A kernel for one primitive saves a few dozen instructions a vector, and some more for each varying. That is not worth
// another compilation for a long shader, and a partly filled vector only for a primitive with many blocks.
constexpr uint32_t longest_shader_for_one_primitive = 500;
constexpr uint32_t least_blocks_for_one_primitive = 16;

// Single pixels cost more each than pixels in quads, so they pay only where many lanes would otherwise be idle.
bool prefers_single_pixels(std::span<const Fragment> fragments) {
  uint32_t pixels = 0;
  uint32_t quads = 0;
  const size_t step = 1 + fragments.size() / 16;  // A sample is enough: either choice gives the same pixels.
  for (size_t index = 0; index < fragments.size(); index += step) {
    pixels += count_of(fragments[index].pixels);
    quads += byte_bit_counts[quads_of(fragments[index].pixels)];
  }
  return 2 * pixels <= 5 * quads;
}

uint32_t pixels_in(const LaneLoad& load) {
  uint32_t pixels = 0;
  for (uint32_t index = load.begin; index < load.end; ++index) pixels += count_of(load.list.fragments[index].pixels);
  return pixels;
}

kernels::PlaceInPixel place_of(const Pipeline& pipeline, uint32_t sample) {
  constexpr float per_subpixel = 1.0f / kernels::subpixels;
  return {0.5f + static_cast<float>(pipeline.sample_x[sample]) * per_subpixel,
          0.5f + static_cast<float>(pipeline.sample_y[sample]) * per_subpixel};
}

}  // namespace

bool ShaderStage::shade(const FragmentRun& run, FragmentList& list, Tile& tile, TestPlanes& planes) {
  const DrawItem& draw = *run.segment->batch->item.draw;
  const Pipeline& pipeline = *run.pipeline;
  const profile::Timer timer(profile::Stage::shading, draw.fragment_kernels->cost());
  lanes_.resources = draw.resources;
  lanes_.vertices = run.segment->batch->vertices;
  lanes_.framebuffer_height = static_cast<float>(tile.framebuffer_height);
  lanes_.point_size = pipeline.point_size_offset != 0 ? 0 : pipeline.raster.point_size;
  lanes_.point_upwards = pipeline.raster.point_origin_lower_left ? 1 : -1;
  lanes_.line_width = pipeline.raster.line_width;
  lanes_.id_bits = pipeline.id_bits;

  lanes_.sample_count = pipeline.samples;
  lanes_.sample_id = 0;
  lanes_.shaded_place = {0.5f, 0.5f};
  if (pipeline.layout->fragment().interpolates_at_sample) {
    for (uint32_t sample = 0; sample < max_samples; ++sample) lanes_.sample_places[sample] = place_of(pipeline, sample);
  }

  const LaneLoad all{pipeline, *run.segment, list, run.begin, run.end};
  return pipeline.shades_samples ? shade_by_sample(all, tile, planes) : choose_packing(all, tile, planes);
}

// One sample's results do not depend on another's, so each has a turn of its own, as if it were a pixel.
bool ShaderStage::shade_by_sample(const LaneLoad& all, Tile& tile, TestPlanes& planes) {
  const Pipeline& pipeline = all.pipeline;
  uint32_t colors = 0;
  for (const ColorTarget& target : pipeline.color_targets()) colors |= 1U << target.attachment;
  for_each_bit(pipeline.fetched % (1U << depth_attachment),
               [&](unsigned color) { colors |= uint32_t{pipeline.fetched_formats[color] != Format::none} << color; });
  for_each_bit(colors, [&](unsigned color) { all.split_pixels_of(tile.buffers[color]); });

  for (uint32_t sample = 0; sample < pipeline.samples; ++sample) {
    uint32_t count = 0;
    for (uint32_t index = all.begin; index < all.end; ++index) {
      const Fragment& fragment = all.list.fragments[index];
      const PixelMask pixels = all.list.coverage[index].of(sample);
      if (pixels == 0) continue;
      one_sample_.fragments[count] = {fragment.primitive, fragment.block, pixels};
      one_sample_.coverage[count] = {};
      one_sample_.coverage[count].add(sample, pixels);
      if (pipeline.keeps_fragment_details) one_sample_.details[count] = all.list.details[index];
      ++count;
    }
    lanes_.sample_id = pipeline.is_multisampled ? sample : 0;
    lanes_.shaded_place = place_of(pipeline, sample);
    if (!choose_packing({pipeline, all.segment, one_sample_, 0, count, Packing::quads, sample}, tile, planes))
      return false;
  }
  return true;
}

bool ShaderStage::choose_packing(const LaneLoad& run, Tile& tile, TestPlanes& planes) {
  const Pipeline& pipeline = run.pipeline;
  FragmentList& list = run.list;
  const auto shade_range = [&](uint32_t begin, uint32_t end, Packing packing) {
    return shade_packed({pipeline, run.segment, list, begin, end, packing, run.sample}, tile, planes);
  };
  if (!run.segment.batch->item.draw->fragment_kernels->uses_quads() && prefers_single_pixels(run.fragments())) {
    return shade_range(run.begin, run.end, Packing::pixels);
  }
  const ir::ShaderSummary& shader = pipeline.layout->fragment();
  uint32_t unshaded = run.begin;
  if (shader.operation_count <= longest_shader_for_one_primitive && !shader.has_loops) {
    for (uint32_t begin = run.begin; begin + least_blocks_for_one_primitive <= run.end;) {
      const uint32_t primitive = list.fragments[begin].primitive;
      if (list.fragments[begin + least_blocks_for_one_primitive - 1].primitive != primitive) {
        ++begin;
        continue;
      }
      const auto rest = std::span(list.fragments).subspan(begin, run.end - begin);
      const uint32_t end = begin + (std::ranges::upper_bound(rest, primitive, {}, &Fragment::primitive) - rest.begin());
      if (!shade_range(unshaded, begin, Packing::quads) || !shade_range(begin, end, Packing::one_primitive))
        return false;
      unshaded = begin = end;
    }
  }
  return shade_range(unshaded, run.end, Packing::quads);
}

bool ShaderStage::shade_packed(LaneLoad load, Tile& tile, TestPlanes& planes) {
  if (load.begin == load.end) return true;
  const Pipeline& pipeline = load.pipeline;
  const Batch& batch = *load.segment.batch;
  const kernels::FragmentKey key{
      .kind = batch.kind,
      .packing = load.packing,
      .has_centroids = pipeline.has_centroids,
      .is_smooth = pipeline.smooths(batch.kind),
      .shows_nans = pipeline.shows_nans,
      .has_colors = pipeline.target_count > 0 || pipeline.raster.alpha_to_coverage,
  };
  const exec::Kernel& kernel = batch.item.draw->fragment_kernels->get(key);

  for (const uint32_t end = load.end; load.begin < end; load.begin = load.end) {
    load.end = end;
    if (pipeline.fetched != 0) fetcher_.end_before_overlap(load);
    pack_lanes(load, tile.x | tile.y << 16, lanes_);
    fill_lane_inputs(load, lanes_);
    if (pipeline.fetched != 0) fetcher_.fetch(load, tile, lanes_);
    if (Query* query = pipeline.queries[Counter::fragment_invocations]) query->value += pixels_in(load);
    if (profile::is_on()) {
      profile::add(profile::Tally::shaded_pixels, pixels_in(load));
      profile::add(profile::Tally::shaded_lanes, load.lane_count);
    }
    kernel.run(&lanes_, load.lane_count);
    if (pipeline.is_bet && !is_opaque(load, lanes_)) {
      batch.item.draw->fragment_kernels->has_lost_a_bet.store(true, std::memory_order_relaxed);
      return false;
    }
    if (pipeline.shader_cuts_coverage) cut_coverage(load, lanes_, planes);
    if (pipeline.target_count == 0) continue;
    if (pipeline.raster.alpha_to_one) {
      for_each_bit(pipeline.layout->color_outputs | 1U << ir::max_color_outputs, [&](unsigned color) {
        std::fill_n(lanes_.outputs[4 * color + 3].begin(), load.lane_count, std::bit_cast<uint32_t>(1.0f));
      });
    }
    merger_.merge(load, lanes_, tile);
  }
  return true;
}

}  // namespace tessera::render
