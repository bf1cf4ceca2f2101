#include "render/tile/shader_stage.h"

#include <algorithm>
#include <cstring>

#include "render/kernel_sets.h"
#include "render/pipeline.h"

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

uint32_t position_of(const Tile& tile, uint32_t block) {
  return (tile.x + x_of_block(block)) | (tile.y + y_of_block(block)) << 16;
}

// Calls visit(index, lanes, first_lane) for each fragment of the load.
template <class Visit>
void for_each_fragment(const LaneLoad& load, Visit visit) {
  uint32_t first_lane = 0;
  for (uint32_t index = load.begin; index < load.end; ++index) {
    const PixelMask lanes = lane_pixels(load.list.fragments[index].pixels, load.packing);
    visit(index, lanes, first_lane);
    first_lane += count_of(lanes);
  }
}

void tally_lanes(const LaneLoad& load, uint32_t lane_count) {
  uint32_t pixels = 0;
  for (uint32_t index = load.begin; index < load.end; ++index) pixels += count_of(load.list.fragments[index].pixels);
  profile::add(profile::Tally::shaded_pixels, pixels);
  profile::add(profile::Tally::shaded_lanes, lane_count);
}

// The centre if the whole pixel is covered or none of it, and otherwise the first covered sample.
uint32_t centroid_of(const Coverage& coverage, uint32_t samples, uint32_t pixel) {
  SamplePosition position = sample_position(1, 0);
  if ((coverage.in_all_samples(samples) >> pixel & 1) == 0) {
    for (uint32_t sample = samples; sample-- > 0;) {
      if ((coverage.of(sample) >> pixel & 1) != 0) position = sample_position(samples, sample);
    }
  }
  return position.x | position.y << 8;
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

  const auto shade_range = [&](uint32_t begin, uint32_t end, Packing packing) {
    return shade_packed({pipeline, *run.segment, list, begin, end, packing}, tile, planes);
  };
  const ir::ShaderSummary& shader = pipeline.layout->fragment();
  if (!shader.uses_quads && prefers_single_pixels(std::span(list.fragments).subspan(run.begin, run.end - run.begin))) {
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
    const uint32_t lane_count = load.packing == Packing::pixels ? pack_pixels(load, tile) : pack_quads(load, tile);
    if (pipeline.shader_reads_depth) fill_depths(load);
    if (key.has_centroids) fill_centroids(load);
    if (profile::is_on()) tally_lanes(load, lane_count);
    kernel.run(&lanes_, lane_count);
    if (pipeline.is_bet && !is_opaque(load, lane_count)) {
      batch.item.draw->fragment_kernels->has_lost_a_bet.store(true, std::memory_order_relaxed);
      return false;
    }
    if (pipeline.shader_cuts_coverage) cut_coverage(load, lane_count, planes);
    if (pipeline.raster.alpha_to_one) {
      for_each_bit(pipeline.layout->color_outputs | 1U << ir::max_color_outputs, [&](unsigned color) {
        std::fill_n(lanes_.outputs[4 * color + 3].begin(), lane_count, std::bit_cast<uint32_t>(1.0f));
      });
    }
    merger_.merge(load, lanes_, tile);
  }
  return true;
}

bool ShaderStage::discarded_any(uint32_t lane_count) const {
  return std::memchr(lanes_.kept.data(), 0, lane_count) != nullptr;
}

bool ShaderStage::is_opaque(const LaneLoad& load, uint32_t lane_count) {
  uint8_t* __restrict kept = lanes_.kept.data();
  if (!load.pipeline.layout->fragment().discards) std::fill_n(kept, lane_count, 1);
  for_each_bit(load.pipeline.opaque_outputs, [&](unsigned output) {
    const uint32_t* alphas = lanes_.outputs[4 * output + 3].data();
    for (size_t lane = 0, end = lane_count; lane < end; ++lane) kept[lane] &= std::bit_cast<float>(alphas[lane]) >= 1;
  });
  if (!discarded_any(lane_count)) return true;
  // The other lanes of a quad lie outside the primitive, where a shader may well do what it never does inside.
  PixelMask lost = 0;
  for_each_fragment(load, [&](uint32_t index, PixelMask lanes, uint32_t first_lane) {
    lost |= load.list.fragments[index].pixels & ~kept_pixels(lanes, first_lane);
  });
  return lost == 0;
}

// This and pack_pixels() end the load where the lanes are full, and return how many they used.
uint32_t ShaderStage::pack_quads(LaneLoad& load, const Tile& tile) {
  const bool has_one_primitive = load.packing == Packing::one_primitive;
  const auto copy_primitive = [&](const Fragment& fragment, uint32_t first_quad) {
    const Primitive primitive = load.segment.primitives[fragment.primitive];
    for (size_t corner = 0; corner < 3; ++corner)
      std::fill_n(&lanes_.corners[corner][first_quad], 4, primitive.corners[corner]);
    std::fill_n(&lanes_.labels[first_quad], 4, primitive.label);
  };
  if (has_one_primitive) copy_primitive(load.list.fragments[load.begin], 0);

  uint32_t count = 0;
  uint32_t index = load.begin;
  for (const uint32_t end = load.end; index < end && count + 4 <= max_fragment_lanes / 4; ++index) {
    const Fragment fragment = load.list.fragments[index];
    const uint32_t quads = has_one_primitive && fragment.pixels == whole_block ? 15 : quads_of(fragment.pixels);
    const uint32_t position = position_of(tile, fragment.block);
    std::array<uint32_t, 4> positions = quad_lists[quads].positions;
    for (uint32_t& quad_position : positions) quad_position += position;
    std::memcpy(&lanes_.positions[count], &positions, sizeof positions);
    if (!has_one_primitive) copy_primitive(fragment, count);
    count += byte_bit_counts[quads];
  }
  load.end = index;
  if (!has_one_primitive) pad_corners(count);
  return 4 * count;
}

uint32_t ShaderStage::pack_pixels(LaneLoad& load, const Tile& tile) {
  uint32_t count = 0;
  uint32_t index = load.begin;
  for (const uint32_t end = load.end; index < end && count + block_pixels <= max_fragment_lanes; ++index) {
    const Fragment fragment = load.list.fragments[index];
    const Primitive primitive = load.segment.primitives[fragment.primitive];
    const uint32_t position = position_of(tile, fragment.block);
    for_each_bit(fragment.pixels, [&](unsigned pixel) {
      lanes_.positions[count] = position + position_in_block(pixel);
      for (size_t corner = 0; corner < 3; ++corner) lanes_.corners[corner][count] = primitive.corners[corner];
      lanes_.labels[count++] = primitive.label;
    });
  }
  load.end = index;
  pad_corners(count);
  return count;
}

// Lanes past the end load vertices too, and what an earlier load left there may lie outside this batch's memory.
void ShaderStage::pad_corners(uint32_t count) {
  for (auto& corners : lanes_.corners) std::fill_n(&corners[count], kernels::lane_padding, 0);
}

void ShaderStage::fill_depths(const LaneLoad& load) {
  for_each_fragment(load, [&](uint32_t index, PixelMask lanes, uint32_t lane) {
    BlockDepths depths;
    raster_functions().find_depths(load.pipeline, load.list.details[index].plane, load.list.fragments[index].block,
                                   depths);
    if (lanes == whole_block) return static_cast<void>(std::ranges::copy(depths, &lanes_.depths[lane]));
    for_each_bit(lanes, [&](unsigned pixel) { lanes_.depths[lane++] = depths[pixel]; });
  });
}

void ShaderStage::fill_centroids(const LaneLoad& load) {
  for_each_fragment(load, [&](uint32_t index, PixelMask lanes, uint32_t lane) {
    for_each_bit(lanes, [&](unsigned pixel) {
      lanes_.centroids[lane++] = centroid_of(load.list.details[index].inside, load.pipeline.samples, pixel);
    });
  });
}

// Leaves in the list's coverage the samples that survive discard, alpha to coverage and the late tests.
void ShaderStage::cut_coverage(const LaneLoad& load, uint32_t lane_count, TestPlanes& planes) {
  const Pipeline& pipeline = load.pipeline;
  const bool has_discarded = pipeline.may_discard && discarded_any(lane_count);
  for_each_fragment(load, [&](uint32_t index, PixelMask lanes, uint32_t first_lane) {
    const Fragment& fragment = load.list.fragments[index];
    Coverage& coverage = load.list.coverage[index];
    if (pipeline.samples == 1) coverage = Coverage::in_first_sample(fragment.pixels);
    if (has_discarded) coverage = coverage & Coverage::in_every_sample(kept_pixels(lanes, first_lane));
    if (pipeline.raster.alpha_to_coverage) coverage = coverage & coverage_from_alpha(pipeline, lanes, first_lane);
    if (!pipeline.tests_late || coverage.is_empty()) return;

    const bool is_back_facing = (load.segment.primitives[fragment.primitive].label & kernels::back_facing_bit) != 0;
    LateFragment late{fragment.block, is_back_facing, &load.list.details[index].plane, nullptr};
    BlockDepths depths;
    if (pipeline.shader_sets_depth) {
      const uint32_t* given = &lanes_.outputs[ir::fragment_slot::depth][first_lane];
      std::memcpy(depths.data(), given, sizeof depths);
      if (lanes != whole_block)
        for_each_bit(lanes, [&](unsigned pixel) { depths[pixel] = std::bit_cast<float>(*given++); });
      late.shader_depths = &depths;
    }
    coverage = raster_functions().test_late(pipeline, planes, late, coverage);
  });
}

PixelMask ShaderStage::kept_pixels(PixelMask lanes, uint32_t first_lane) const {
  if (lanes == whole_block) {
    std::array<uint64_t, 2> flags;
    std::memcpy(&flags, &lanes_.kept[first_lane], sizeof flags);
    constexpr uint64_t to_top_byte = 0x0102'0408'1020'4080;  // Moves the low bit of byte i to bit 56 + i.
    return static_cast<PixelMask>(flags[0] * to_top_byte >> 56 | flags[1] * to_top_byte >> 56 << 8);
  }
  uint32_t kept = 0;
  for_each_bit(lanes, [&](unsigned pixel) { kept |= uint32_t{lanes_.kept[first_lane++]} << pixel; });
  return static_cast<PixelMask>(kept);
}

// Each sample has a threshold of its own, spread evenly between zero and one.
Coverage ShaderStage::coverage_from_alpha(const Pipeline& pipeline, PixelMask lanes, uint32_t first_lane) const {
  Coverage coverage{};
  for_each_bit(lanes, [&](unsigned pixel) {
    const float share = std::bit_cast<float>(lanes_.outputs[3][first_lane++]) * static_cast<float>(pipeline.samples);
    for (uint32_t sample = 0; sample < pipeline.samples; ++sample) {
      if (share > static_cast<float>(sample) + 0.5f) coverage.add(sample, 1U << pixel);
    }
  });
  return coverage;
}

}  // namespace tessera::render
