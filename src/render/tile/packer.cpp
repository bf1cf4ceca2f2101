#include "render/tile/packer.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/tile/packer.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {
namespace {

using kernels::FragmentLanes;
using kernels::max_fragment_lanes;

// Of a texel of the tile, as x | y << 16.
constexpr uint32_t position_of(uint32_t texel) {
  const uint32_t block = texel / block_pixels;
  return position_in_block(texel % block_pixels) + (x_of_block(block) | y_of_block(block) << 16);
}

constexpr auto block_positions = [] {
  std::array<uint32_t, tile_blocks> positions{};
  for (uint32_t block = 0; block < tile_blocks; ++block) positions[block] = position_of(block * block_pixels);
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

// Filling a fixed number of elements, of which the next primitive overwrites some, needs no branch.
template <size_t count>
HWY_INLINE void fill_primitive(const Primitive primitive, FragmentLanes& lanes, size_t first) {
  for (size_t corner = 0; corner < 3; ++corner)
    std::fill_n(&lanes.corners[corner][first], count, primitive.corners[corner]);
  std::fill_n(&lanes.labels[first], count, primitive.label);
}

// Lanes past the end load vertices too, and what an earlier load left there may lie outside this batch's memory.
HWY_INLINE void pad_corners(FragmentLanes& lanes, size_t count) {
  for (auto& corners : lanes.corners) std::fill_n(&corners[count], kernels::lane_padding, 0);
}

template <bool has_one_primitive>
void pack_quads(LaneLoad& load, uint32_t origin, FragmentLanes& lanes) {
  // Copies, which the stores to the lanes cannot be suspected of changing.
  const Primitive* const primitives = load.segment.primitives;
  const Fragment* const fragments = load.list.fragments.data();
  if (has_one_primitive) fill_primitive<1>(primitives[fragments[load.begin].primitive], lanes, 0);

  size_t count = 0;
  size_t index = load.begin;
  size_t first_whole = index;
  for (const size_t end = load.end; index < end && count + 4 <= max_fragment_lanes / 4; ++index) {
    const Fragment& fragment = fragments[index];
    const auto add_quads = [&](uint32_t quads) HWY_ATTR {
      const uint32_t item = fragment.block * block_pixels | uint32_t{fragment.pixels} << 16;
      store_quads(&lanes.positions[count], quad_lists[quads].positions, origin + block_positions[fragment.block]);
      store_quads(&lanes.merge_items[count], quad_lists[quads].first_pixels, item);
      count += byte_bit_counts[quads];
    };
    if (has_one_primitive && fragment.pixels == whole_block) {
      add_quads(all_quads);
      continue;
    }
    first_whole = fragment.pixels == whole_block ? first_whole : index + 1;
    if (!has_one_primitive) fill_primitive<4>(primitives[fragment.primitive], lanes, count);
    add_quads(quads_of(fragment.pixels));
  }
  if (!has_one_primitive) pad_corners(lanes, count);
  load.end = static_cast<uint32_t>(index);
  load.first_whole = static_cast<uint32_t>(first_whole);
  load.lane_count = static_cast<uint32_t>(4 * count);
}

// In two flat loops. One over each fragment's few pixels would end where no processor can guess.
void pack_pixels(LaneLoad& load, uint32_t origin, FragmentLanes& lanes) {
  constexpr uint32_t half_block = block_pixels / 2;
  const Primitive* const primitives = load.segment.primitives;
  const Fragment* const fragments = load.list.fragments.data();
  std::array<uint16_t, max_fragment_lanes> texels;
  size_t count = 0;
  size_t index = load.begin;
  for (const size_t end = load.end; index < end && count + block_pixels <= max_fragment_lanes; ++index) {
    const Fragment fragment = fragments[index];
    const size_t first = count;
    for (uint32_t half = 0; half < block_pixels; half += half_block) {
      const uint32_t pixels = fragment.pixels >> half & 0xff;
      std::array<uint16_t, half_block> listed = bit_lists[pixels];
      for (uint16_t& texel : listed) texel += fragment.block * block_pixels + half;
      std::memcpy(&texels[count], &listed, sizeof listed);
      count += byte_bit_counts[pixels];
    }
    fill_primitive<half_block>(primitives[fragment.primitive], lanes, first);
    if (count > first + half_block)
      fill_primitive<half_block>(primitives[fragment.primitive], lanes, first + half_block);
  }
  for (size_t lane = 0; lane < count; ++lane) {
    lanes.merge_items[lane] = texels[lane];
    lanes.positions[lane] = origin + position_of(texels[lane]);
  }
  pad_corners(lanes, count);
  load.first_whole = load.end = static_cast<uint32_t>(index);
  load.lane_count = static_cast<uint32_t>(count);
}

void pack(LaneLoad& load, uint32_t origin, FragmentLanes& lanes) {
  if (load.packing == kernels::Packing::pixels) return pack_pixels(load, origin, lanes);
  (load.packing == kernels::Packing::quads ? pack_quads<false> : pack_quads<true>)(load, origin, lanes);
}

}  // namespace
}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::render {

void pack_lanes(LaneLoad& load, uint32_t origin, kernels::FragmentLanes& lanes) {
  static const auto best = TESSERA_BEST_TARGET(pack);
  best(load, origin, lanes);
}

}  // namespace tessera::render
#endif
