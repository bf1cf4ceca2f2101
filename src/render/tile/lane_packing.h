#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#include "kernels/fragment_lanes.h"
#include "render/tile/fragments.h"

// How a fragment's pixels map to the lanes of a kernel: in order, with those left out that need none.
namespace tessera::render {

// A bit for each of a block's quads that has any of the pixels.
constexpr uint32_t quads_of(PixelMask pixels) {
  const uint32_t halves = pixels | pixels >> 2;
  return ((halves | halves >> 1) & 0x1111) * 0x1248 >> 12 & 15;
}

// The pixels that get a lane.
constexpr PixelMask lane_pixels(PixelMask pixels, kernels::Packing packing) {
  if (packing == kernels::Packing::pixels) return pixels;
  const uint32_t halves = pixels | pixels >> 2;
  return static_cast<PixelMask>(((halves | halves >> 1) & 0x1111) * 15);
}

// The baseline instruction set of x86-64 cannot count bits.
inline constexpr auto byte_bit_counts = [] {
  std::array<uint8_t, 256> counts{};
  for (uint32_t byte = 0; byte < counts.size(); ++byte) counts[byte] = static_cast<uint8_t>(std::popcount(byte));
  return counts;
}();
constexpr uint32_t count_of(PixelMask pixels) { return byte_bit_counts[pixels & 0xff] + byte_bit_counts[pixels >> 8]; }

// The lane of `pixel`, counted from the fragment's first.
constexpr uint32_t lane_of(uint32_t pixel, PixelMask lanes) { return count_of(lanes & ((1U << pixel) - 1)); }

constexpr uint32_t position_in_block(uint32_t pixel) { return x_in_block(pixel) | y_in_block(pixel) << 16; }

// For each set of quads, its members moved to the front. Copying all four, and counting only those, needs no branch.
struct QuadList {
  std::array<uint32_t, 4> first_pixels;
  std::array<uint32_t, 4> positions;
};

inline constexpr auto quad_lists = [] {
  std::array<QuadList, 16> lists{};
  for (uint32_t quads = 0; quads < lists.size(); ++quads) {
    uint32_t count = 0;
    for_each_bit(quads, [&](unsigned quad) {
      lists[quads].first_pixels[count] = 4 * quad;
      lists[quads].positions[count++] = position_in_block(4 * quad);
    });
  }
  return lists;
}();

constexpr uint32_t all_quads = 15;

inline void store_quads(uint32_t* to, const std::array<uint32_t, 4>& listed, uint32_t base) {
  using Four = uint32_t __attribute__((vector_size(16)));
  const Four quads = std::bit_cast<Four>(listed) + base;
  std::memcpy(to, &quads, sizeof quads);
}

template <class T>
using Block = std::array<T, block_pixels>;

// Where one fragment's pixels are among the lanes.
struct FragmentPlace {
  PixelMask pixels;  // Those that have a lane.
  uint32_t first_lane;
  bool is_in_quads;

  // From a bit for each lane, the fragment's first lane lowest, to one for each pixel.
  PixelMask pixels_from(uint32_t lane_bits) const {
    if (pixels == whole_block) return static_cast<PixelMask>(lane_bits);
    uint32_t result = 0;
    if (is_in_quads) {
      lane_bits &= (1U << count_of(pixels)) - 1;
      for (uint32_t at = 0; at < 4; ++at) result |= (lane_bits >> 4 * at & 15) << quads().first_pixels[at];
    } else {
      for_each_bit(pixels, [&](unsigned pixel) { result |= (std::exchange(lane_bits, lane_bits >> 1) & 1) << pixel; });
    }
    return static_cast<PixelMask>(result);
  }

  // The lanes' values at the places of their pixels in a block, which is `room` if they have to move.
  template <class T>
  const T* in_block(const kernels::LaneArray<T>& lanes, Block<T>& room) const {
    const T* next = &lanes[first_lane];
    if (pixels == whole_block) return next;
    if (is_in_quads) {
      for (uint32_t first = 0; first < block_pixels; next += (pixels >> first & 1) * 4, first += 4) {
        std::memcpy(&room[first], next, 4 * sizeof(T));
      }
    } else {
      room = {};
      for_each_bit(pixels, [&](unsigned pixel) { room[pixel] = *next++; });
    }
    return room.data();
  }

  // It may overwrite the lanes of later fragments.
  template <class T>
  void to_lanes(const Block<T>& block, kernels::LaneArray<T>& lanes) const {
    T* next = &lanes[first_lane];
    if (!is_in_quads) return for_each_bit(pixels, [&](unsigned pixel) { *next++ = block[pixel]; });
    for (const uint32_t first : quads().first_pixels)
      std::memcpy(std::exchange(next, next + 4), &block[first], 4 * sizeof(T));
  }

 private:
  const QuadList& quads() const { return quad_lists[quads_of(pixels)]; }
};

// Fragments of one segment that fill the lanes once.
struct LaneLoad {
  const Pipeline& pipeline;
  const Segment& segment;
  FragmentList& list;
  uint32_t begin;
  uint32_t end;
  kernels::Packing packing;
  std::optional<uint32_t> sample;  // The only one that the fragments cover, if the pipeline shades samples.

  // Known once the lanes are packed.
  uint32_t lane_count = 0;
  uint32_t first_whole = 0;  // The fragments from here on are whole blocks, in quads.

  std::span<const Fragment> fragments() const { return std::span(list.fragments).subspan(begin, end - begin); }

  // Gives each sample of the fragments' pixels a colour of its own.
  void split_pixels_of(TileBuffer& buffer) const {
    buffer.texels(Access::read);
    for (const Fragment& fragment : fragments()) buffer.split(fragment.block, fragment.pixels);
  }

  // Calls visit(index, place) for each fragment.
  template <class Visit>
  [[gnu::always_inline]] void for_each_fragment(Visit visit) const {
    FragmentPlace place{0, 0, packing != kernels::Packing::pixels};
    for (uint32_t index = begin, last = end; index < last; ++index) {
      place.pixels = lane_pixels(list.fragments[index].pixels, packing);
      visit(index, std::as_const(place));
      place.first_lane += count_of(place.pixels);
    }
  }
};

}  // namespace tessera::render
