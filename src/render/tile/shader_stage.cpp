#include "render/tile/shader_stage.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "render/kernel_sets.h"
#include "render/pipeline.h"
#include "render/tile/lane_inputs.h"
#include "render/tile/lane_results.h"

namespace tessera::render {
namespace {

using kernels::max_fragment_lanes;
using kernels::Packing;

// A kernel for one primitive saves a few dozen instructions a vector. That is worth another compilation only for short
// shaders, and a partly filled vector only for a primitive with many blocks.
constexpr uint32_t longest_shader_for_one_primitive = 200;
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

constexpr auto block_positions = [] {
  std::array<uint32_t, tile_blocks> positions{};
  for (uint32_t block = 0; block < tile_blocks; ++block) positions[block] = x_of_block(block) | y_of_block(block) << 16;
  return positions;
}();

constexpr auto pixel_positions = [] {
  std::array<uint32_t, block_pixels> positions{};
  for (uint32_t pixel = 0; pixel < block_pixels; ++pixel) positions[pixel] = position_in_block(pixel);
  return positions;
}();

// For each byte, the numbers of its bits that are set.
constexpr auto bit_lists = [] {
  std::array<std::array<uint16_t, 8>, 256> lists{};
  for (uint32_t byte = 0; byte < lists.size(); ++byte) {
    uint32_t count = 0;
    for_each_bit(byte, [&](unsigned bit) { lists[byte][count++] = static_cast<uint16_t>(bit); });
  }
  return lists;
}();

uint32_t position_of(const Tile& tile) { return tile.x | tile.y << 16; }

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
  for_each_bit(colors, [&](unsigned color) {
    TileBuffer& buffer = tile.buffers[color];
    buffer.texels(Access::read);
    for (const Fragment& fragment : all.fragments()) buffer.split(fragment.block, fragment.pixels);
  });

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
  const ir::ShaderSummary& shader = pipeline.layout->fragment();
  if (!shader.uses_quads && prefers_single_pixels(run.fragments())) {
    return shade_range(run.begin, run.end, Packing::pixels);
  }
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
      .is_smooth = batch.kind == ir::PrimitiveKind::line
                       ? pipeline.smooths_lines
                       : batch.kind == ir::PrimitiveKind::point && pipeline.smooths_points,
      .shows_nans = pipeline.shows_nans,
  };
  const exec::Kernel& kernel = batch.item.draw->fragment_kernels->get(key);

  for (const uint32_t end = load.end; load.begin < end; load.begin = load.end) {
    load.end = end;
    if (pipeline.fetched != 0) fetcher_.end_before_overlap(load);
    const uint32_t lane_count = pack(load, tile);
    fill_lane_inputs(load, lanes_);
    if (pipeline.fetched != 0) fetcher_.fetch(load, lane_count, tile, lanes_);
    if (Query* query = pipeline.queries[Counter::fragment_invocations]) query->value += pixels_in(load);
    if (profile::is_on()) {
      profile::add(profile::Tally::shaded_pixels, pixels_in(load));
      profile::add(profile::Tally::shaded_lanes, lane_count);
    }
    kernel.run(&lanes_, lane_count);
    if (pipeline.is_bet && !is_opaque(load, lanes_, lane_count)) {
      batch.item.draw->fragment_kernels->has_lost_a_bet.store(true, std::memory_order_relaxed);
      return false;
    }
    if (pipeline.shader_cuts_coverage) cut_coverage(load, lanes_, lane_count, planes);
    if (pipeline.raster.alpha_to_one) {
      for_each_bit(pipeline.layout->color_outputs | 1U << ir::max_color_outputs, [&](unsigned color) {
        std::fill_n(lanes_.outputs[4 * color + 3].begin(), lane_count, std::bit_cast<uint32_t>(1.0f));
      });
    }
    merger_.merge(load, lanes_, lane_count, tile);
  }
  return true;
}

// Ends the load where the lanes are full, and returns how many it used.
uint32_t ShaderStage::pack(LaneLoad& load, const Tile& tile) {
  if (load.packing == Packing::pixels) return pack_pixels(load, tile);
  return load.packing == Packing::quads ? pack_quads<false>(load, tile) : pack_quads<true>(load, tile);
}

template <bool has_one_primitive>
uint32_t ShaderStage::pack_quads(LaneLoad& load, const Tile& tile) {
  // Copies, which the stores to the lanes cannot be suspected of changing.
  const Primitive* const primitives = load.segment.primitives;
  const Fragment* const fragments = load.list.fragments.data();
  const uint32_t origin = position_of(tile);
  const auto copy_primitive = [&](const Fragment& fragment, uint32_t first_quad) {
    const Primitive primitive = primitives[fragment.primitive];
    for (size_t corner = 0; corner < 3; ++corner)
      std::fill_n(&lanes_.corners[corner][first_quad], 4, primitive.corners[corner]);
    std::fill_n(&lanes_.labels[first_quad], 4, primitive.label);
  };
  if (has_one_primitive) copy_primitive(fragments[load.begin], 0);

  uint32_t count = 0;
  uint32_t index = load.begin;
  for (const uint32_t end = load.end; index < end && count + 4 <= max_fragment_lanes / 4; ++index) {
    const Fragment fragment = fragments[index];
    const uint32_t position = origin + block_positions[fragment.block];
    if (has_one_primitive && fragment.pixels == whole_block) {
      store_quads(&lanes_.positions[std::exchange(count, count + 4)], quad_lists[all_quads].positions, position);
      continue;
    }
    const uint32_t quads = quads_of(fragment.pixels);
    store_quads(&lanes_.positions[count], quad_lists[quads].positions, position);
    if (!has_one_primitive) copy_primitive(fragment, count);
    count += byte_bit_counts[quads];
  }
  load.end = index;
  if (!has_one_primitive) pad_corners(count);
  return 4 * count;
}

// In two flat loops. One over each fragment's few pixels would end where no processor can guess.
uint32_t ShaderStage::pack_pixels(LaneLoad& load, const Tile& tile) {
  const Primitive* const primitives = load.segment.primitives;
  const Fragment* const fragments = &load.list.fragments[load.begin];
  std::array<uint16_t, max_fragment_lanes> sources;  // The fragment * block_pixels + the pixel.
  uint32_t count = 0;
  uint32_t index = 0;
  for (const uint32_t end = load.end - load.begin; index < end && count + block_pixels <= max_fragment_lanes; ++index) {
    for (uint32_t half = 0; half < block_pixels; half += 8) {
      const uint32_t pixels = fragments[index].pixels >> half & 0xff;
      std::array<uint16_t, 8> listed = bit_lists[pixels];
      for (uint16_t& source : listed) source += index * block_pixels + half;
      std::memcpy(&sources[count], &listed, sizeof listed);
      count += byte_bit_counts[pixels];
    }
  }
  load.end = load.begin + index;
  load.texels = pixel_texels_.data();

  const uint32_t origin = position_of(tile);
  for (size_t lane = 0; lane < count; ++lane) {
    const Fragment fragment = fragments[sources[lane] / block_pixels];
    const Primitive primitive = primitives[fragment.primitive];
    const uint32_t pixel = sources[lane] % block_pixels;
    pixel_texels_[lane] = fragment.block * block_pixels + pixel;
    lanes_.positions[lane] = origin + block_positions[fragment.block] + pixel_positions[pixel];
    for (size_t corner = 0; corner < 3; ++corner) lanes_.corners[corner][lane] = primitive.corners[corner];
    lanes_.labels[lane] = primitive.label;
  }
  pad_corners(count);
  return count;
}

// Lanes past the end load vertices too, and what an earlier load left there may lie outside this batch's memory.
void ShaderStage::pad_corners(uint32_t count) {
  for (auto& corners : lanes_.corners) std::fill_n(&corners[count], kernels::lane_padding, 0);
}

}  // namespace tessera::render
