#include "render/tile/merger.h"

#include <algorithm>
#include <utility>

#include "render/kernel_sets.h"
#include "render/pipeline.h"

namespace tessera::render {

using kernels::FragmentLanes;
using kernels::MergeItem;
using kernels::Packing;

namespace {

// Fewer are not worth a call of their own.
constexpr uint32_t least_whole_blocks = 4;

MergeItem lane_item_for(Packing packing) { return packing == Packing::pixels ? MergeItem::pixel : MergeItem::quad; }

// Whether merging every lane once for each sample is cheaper than merging the samples of partly covered pixels singly.
bool is_mostly_partial(const LaneLoad& load) {
  if (load.packing == Packing::pixels) return false;
  constexpr uint32_t step = 3;  // A sample is enough: either choice gives the same pixels.
  const uint32_t samples = load.pipeline.samples;
  uint32_t partial = 0;
  for (uint32_t index = load.begin; index < load.end; index += step) {
    const Coverage& coverage = load.list.coverage[index];
    partial += count_of(coverage.in_any_sample() & ~coverage.in_all_samples(samples));
  }
  return 5 * step * partial > 2 * load.lane_count;
}

// Gives each of the fragment's lanes its place in one sample's plane, and returns their number.
inline uint32_t set_items(const Fragment& fragment, uint32_t sample, PixelMask written, Packing packing,
                          FragmentLanes& lanes, uint32_t first_lane) {
  const uint32_t first_texel = sample * plane_pitch + fragment.block * block_pixels;
  if (packing == Packing::pixels) {
    uint32_t lane = first_lane;
    for_each_bit(fragment.pixels, [&](unsigned pixel) {
      lanes.merge_items[lane++] = (written >> pixel & 1) != 0 ? first_texel + pixel : spare_texel;
    });
    return lane - first_lane;
  }
  const uint32_t quads = quads_of(fragment.pixels);
  store_quads(&lanes.merge_items[first_lane / 4], quad_lists[quads].first_pixels,
              first_texel | uint32_t{written} << 16);
  return 4 * byte_bit_counts[quads];
}

}  // namespace

void Merger::merge(const LaneLoad& load, FragmentLanes& lanes, Tile& tile) {
  const profile::Timer timer(profile::Stage::merging);
  const uint32_t whole_count = whole_blocks_at_end(load, tile);
  LaneLoad rest = load;
  rest.end -= whole_count;
  rest.lane_count -= whole_count * block_pixels;
  if (rest.begin < rest.end && (load.pipeline.samples == 1 || load.sample)) {
    merge_single_sample(rest, lanes, tile);
  } else if (rest.begin < rest.end && is_mostly_partial(rest)) {
    merge_by_sample(rest, lanes, tile);
  } else if (rest.begin < rest.end) {
    for (const ColorTarget& target : load.pipeline.color_targets()) merge_multisample(rest, target, lanes, tile);
  }
  if (whole_count != 0) merge_whole_blocks(load, {rest.end, rest.lane_count, load.lane_count}, lanes, tile);
}

// The rasteriser lists the inside of a large primitive after its edges. Those blocks need no masks, and cannot overlap.
uint32_t Merger::whole_blocks_at_end(const LaneLoad& load, const Tile& tile) const {
  const Pipeline& pipeline = load.pipeline;
  if (load.end - load.first_whole < least_whole_blocks || load.sample) return 0;
  const uint32_t primitive = load.list.fragments[load.end - 1].primitive;
  const bool has_coverage = pipeline.samples > 1 || pipeline.shader_cuts_coverage;
  // Blending needs one colour in each pixel, and an earlier primitive of the load might yet split it.
  const bool is_alone = load.list.fragments[load.begin].primitive == primitive;
  if (!has_coverage && (is_alone || pipeline.occludes)) return load.end - load.first_whole;
  const auto has_one_color = [&](uint32_t block) {
    return std::ranges::none_of(pipeline.color_targets(), [&](const ColorTarget& target) {
      return target.reads_destination && (!is_alone || tile.buffers[target.attachment].may_be_split(block));
    });
  };
  uint32_t first = load.end;
  for (; first > load.first_whole; --first) {
    const Fragment& fragment = load.list.fragments[first - 1];
    if (fragment.primitive != primitive && !pipeline.occludes) break;
    if (has_coverage && (load.list.coverage[first - 1].in_all_samples(pipeline.samples) != whole_block)) break;
    if (pipeline.samples > 1 && !pipeline.occludes && !has_one_color(fragment.block)) break;
  }
  return load.end - first >= least_whole_blocks ? load.end - first : 0;
}

void Merger::merge_whole_blocks(const LaneLoad& load, const Stretch& stretch, FragmentLanes& lanes, Tile& tile) {
  const std::span fragments = load.fragments().subspan(stretch.first_fragment - load.begin);
  // Items that were set for the fragment before may have run over into this one's.
  set_items(fragments[0], 0, whole_block, load.packing, lanes, stretch.first_lane);
  for (const ColorTarget& target : load.pipeline.color_targets()) {
    run(load, target, lanes, tile, stretch, MergeItem::whole_quad);
    if (load.pipeline.samples == 1) continue;
    for (const Fragment& fragment : fragments) tile.buffers[target.attachment].join(fragment.block, whole_block);
  }
}

void Merger::merge_single_sample(const LaneLoad& load, FragmentLanes& lanes, Tile& tile) {
  const Pipeline& pipeline = load.pipeline;
  // Stores happen in lane order, so overlaps matter only to kernels that read what is there.
  const bool minds_overlaps = load.packing != Packing::one_primitive &&
                              std::ranges::any_of(pipeline.color_targets(), &ColorTarget::reads_destination);
  Stretch stretch{load.begin, 0, 0};
  const auto end_stretch = [&](uint32_t end) {
    for (const ColorTarget& target : pipeline.color_targets())
      run(load, target, lanes, tile, stretch, lane_item_for(load.packing));
    for (uint32_t index = stretch.first_fragment; minds_overlaps && index < end; ++index) {
      written_pixels_[load.list.fragments[index].block] = 0;
    }
    stretch = {end, stretch.end_lane, stretch.end_lane};
  };
  // Copies, which the stores of items cannot be suspected of changing.
  const FragmentList& list = load.list;
  const Packing packing = load.packing;
  const bool was_cut = pipeline.shader_cuts_coverage || (pipeline.samples > 1 && !pipeline.shades_samples);
  const uint32_t sample = load.sample.value_or(0);
  const bool has_items = !was_cut && sample == 0;  // Those of the packer.
  if (has_items && !minds_overlaps) {
    stretch.end_lane = load.lane_count;
    return end_stretch(load.end);
  }
  for (uint32_t index = load.begin, end = load.end; index < end; ++index) {
    const Fragment fragment = list.fragments[index];
    const PixelMask written = was_cut ? list.coverage[index].of(sample) : fragment.pixels;
    if (minds_overlaps) {
      if ((written_pixels_[fragment.block] & written) != 0) end_stretch(index);
      written_pixels_[fragment.block] |= written;
    }
    stretch.end_lane += has_items ? count_of(lane_pixels(written, packing))
                                  : set_items(fragment, sample, written, packing, lanes, stretch.end_lane);
  }
  end_stretch(load.end);
}

void Merger::merge_by_sample(LaneLoad load, FragmentLanes& lanes, Tile& tile) {
  for (const ColorTarget& target : load.pipeline.color_targets()) load.split_pixels_of(tile.buffers[target.attachment]);
  for (uint32_t sample = 0; sample < load.pipeline.samples; ++sample) {
    load.sample = sample;
    merge_single_sample(load, lanes, tile);
  }
}

// A pixel that is covered whole takes one colour. Only the others are merged a sample at a time.
void Merger::merge_multisample(const LaneLoad& load, const ColorTarget& target, FragmentLanes& lanes, Tile& tile) {
  const Pipeline& pipeline = load.pipeline;
  TileBuffer& buffer = tile.buffers[target.attachment];
  buffer.texels(Access::write);
  // What is left of occluding fragments, once the hidden parts are gone, cannot overlap.
  const bool minds_overlaps = load.packing != Packing::one_primitive && !pipeline.occludes;
  Stretch stretch{load.begin, 0, 0};
  PixelMask any_whole = 0;
  const auto end_stretch = [&](uint32_t end) {
    const bool has_lane_items = std::exchange(any_whole, 0) != 0;
    run(load, target, lanes, tile, stretch, has_lane_items ? std::optional(lane_item_for(load.packing)) : std::nullopt);
    for (uint32_t index = stretch.first_fragment; minds_overlaps && index < end; ++index) {
      written_samples_[load.list.fragments[index].block] = {};
    }
    stretch = {end, stretch.end_lane, stretch.end_lane};
  };
  for (uint32_t index = load.begin; index < load.end; ++index) {
    const Fragment fragment = load.list.fragments[index];
    const Coverage coverage = load.list.coverage[index];
    if (minds_overlaps) {
      if (!(written_samples_[fragment.block] & coverage).is_empty()) end_stretch(index);
      written_samples_[fragment.block] = written_samples_[fragment.block] | coverage;
    }
    PixelMask whole = coverage.in_all_samples(pipeline.samples);
    if (target.reads_destination) whole &= ~buffer.split_pixels(fragment.block);
    buffer.join(fragment.block, whole);
    any_whole |= whole;
    const Coverage partial = coverage.without(Coverage::in_every_sample(whole));
    if (!partial.is_empty()) {
      buffer.split(fragment.block, partial.in_any_sample());
      add_sample_items(fragment, partial, load, stretch.end_lane);
    }
    stretch.end_lane += set_items(fragment, 0, whole, load.packing, lanes, stretch.end_lane);
  }
  end_stretch(load.end);
}

void Merger::add_sample_items(const Fragment& fragment, const Coverage& written, const LaneLoad& load,
                              uint32_t first_lane) {
  const PixelMask lanes = lane_pixels(fragment.pixels, load.packing);
  const uint32_t first_item = fragment.block * block_pixels | first_lane << 16;
  uint32_t count = sample_item_count_;
  written.for_each([&](uint32_t sample, uint32_t pixel) {
    sample_items_[count++] = first_item + (sample * plane_pitch + pixel) + (lane_of(pixel, lanes) << 16);
  });
  sample_item_count_ = count;
}

void Merger::run(const LaneLoad& load, const ColorTarget& target, const FragmentLanes& lanes, Tile& tile,
                 const Stretch& stretch, std::optional<MergeItem> lane_item) {
  const auto arguments_from = [&](const uint32_t* items, uint32_t lane) {
    return kernels::MergeArguments{
        .items = items,
        .colors = &lanes.outputs[ir::fragment_slot::color + 4 * target.output][lane],
        .second_colors = &lanes.outputs[ir::fragment_slot::second_color][lane],
        .kept = &lanes.kept[lane],
        .texels = tile.buffers[target.attachment].texels(Access::write),
        .blend_constant = load.pipeline.blend_constant.data(),
    };
  };
  if (lane_item) {
    const bool in_quads = lane_item != MergeItem::pixel;
    const auto arguments =
        arguments_from(&lanes.merge_items[in_quads ? stretch.first_lane / 4 : stretch.first_lane], stretch.first_lane);
    target.kernels->get(*lane_item).run(&arguments, stretch.end_lane - stretch.first_lane);
  }
  if (const uint32_t count = std::exchange(sample_item_count_, 0)) {
    const auto arguments = arguments_from(sample_items_.data(), 0);
    target.kernels->get(MergeItem::sample).run(&arguments, count);
  }
}

}  // namespace tessera::render
