// Lists the blocks of a tile that primitives may touch. Compiled once for each instruction set.
#if defined(TESSERA_RENDER_TILE_VISITS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_RENDER_TILE_VISITS_INL_H
#undef TESSERA_RENDER_TILE_VISITS_INL_H
#else
#define TESSERA_RENDER_TILE_VISITS_INL_H
#endif

#include <algorithm>
#include <array>

#include "render/tile/setup-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {

// A visit is a block that one member of a group may touch: block | member << 8. Listing these first, and testing them
// in flat loops afterwards, leaves no branch that depends on the size of a small primitive.
struct VisitList {
  static constexpr uint32_t capacity = 2 * tile_blocks;

  uint32_t count = 0;
  int32_t visits[capacity + blocks_across];
};

// For each width of a box, its first blocks, row by row, counted from its corner.
constexpr auto box_offsets = [] {
  std::array<std::array<uint8_t, most_blocks_of_small_box>, blocks_across> offsets{};
  for (uint32_t width = 1; width <= blocks_across; ++width) {
    for (uint32_t at = 0; at < most_blocks_of_small_box; ++at) {
      offsets[width - 1][at] = static_cast<uint8_t>(at / width * blocks_across + at % width);
    }
  }
  return offsets;
}();

// Writes a visit for each block of a small box, and some more that do not count. Returns their number.
HWY_INLINE uint32_t list_box(const PrimitiveGroup& group, uint32_t member, int32_t* visits) {
  constexpr uint32_t at_once = 16;
  const uint8_t* offsets = box_offsets[group.extra_columns[member]].data();
  const Ints first = ints(group.first_visit[member]);
  const auto count = static_cast<uint32_t>(group.block_count[member]);
  size_t at = 0;
  do {
    for (uint32_t part = 0; part < at_once / lane_count; ++part, at += lane_count) {
      const Ints offset = hn::PromoteTo(IntTag(), hn::LoadU(hn::Rebind<uint8_t, IntTag>(), offsets + at));
      hn::StoreU(first + offset, IntTag(), visits + at);
    }
  } while (at < count);
  return count;
}

// For each row of blocks, a bit for each that lies wholly inside a primitive. A convex shape leaves no gaps.
using InsideBlocks = std::array<uint16_t, blocks_across>;

// Tests the blocks of a large box against the primitive's edges, each where an edge function is least and greatest.
template <uint32_t edges>
class BlockSorter {
 public:
  HWY_INLINE BlockSorter(const PrimitiveGroup& group, uint32_t member, uint32_t samples) : member_(member) {
    const auto first = static_cast<uint32_t>(group.first_visit[member]) % tile_blocks;
    box_ = Rect::sized(first % blocks_across, first / blocks_across, group.extra_columns[member] + 1,
                       group.extra_rows[member] + 1);
    for (uint32_t index = 0; index < edges; ++index) {
      const PrimitiveGroup::Edge& edge = group.edges[index];
      int32_t least = edge.origin[0][member];
      int32_t greatest = least;
      for (uint32_t sample = 1; sample < samples; ++sample) {
        least = std::min(least, edge.origin[sample][member]);
        greatest = std::max(greatest, edge.origin[sample][member]);
      }
      const int32_t x = edge.step_x[member];
      const int32_t y = edge.step_y[member];
      edges_[index] = {.step_x = x * size,
                       .step_y = y * size,
                       .least = least + (size - 1) * (std::min(x, 0) + std::min(y, 0)),
                       .greatest = greatest + (size - 1) * (std::max(x, 0) + std::max(y, 0))};
    }
  }

  // Lists the blocks that the primitive may touch, but for those in `whole` that it covers: these go to `inside`.
  // Returns whether there are any.
  HWY_INLINE bool sort(const Rect& whole, VisitList& list, InsideBlocks& inside) const {
    const Overlap overlap = overlap_with_box();
    if (overlap == Overlap::none) return false;
    inside = {};
    if (overlap == Overlap::all && whole.contains(box_)) {
      std::fill_n(&inside[box_.bottom], box_.height(), (1U << box_.right) - (1U << box_.left));
      return true;
    }
    uint32_t any_inside = 0;
    for (int32_t column = box_.left; column < box_.right; column += lane_count) {
      any_inside |= sort_columns(column, whole, list, inside);
    }
    return any_inside != 0;
  }

 private:
  static constexpr int32_t size = block_size;

  // Steps are from block to block, and the bounds are those within the tile's first block.
  struct Edge {
    int32_t step_x;
    int32_t step_y;
    int32_t least;
    int32_t greatest;
  };

  enum class Overlap : uint8_t { none, some, all };

  HWY_INLINE Overlap overlap_with_box() const {
    int32_t missed = 0;
    int32_t crossed = 0;
    for (const Edge& edge : edges_) {
      const auto [least_x, greatest_x] = std::minmax({edge.step_x * box_.left, edge.step_x * (box_.right - 1)});
      const auto [least_y, greatest_y] = std::minmax({edge.step_y * box_.bottom, edge.step_y * (box_.top - 1)});
      missed |= edge.greatest + greatest_x + greatest_y;
      crossed |= edge.least + least_x + least_y;
    }
    return missed < 0 ? Overlap::none : crossed < 0 ? Overlap::some : Overlap::all;
  }

  // For a vector of columns. Signs are negative where an edge misses a block, or crosses it.
  HWY_INLINE uint32_t sort_columns(int32_t first, const Rect& whole, VisitList& list, InsideBlocks& inside) const {
    const Ints columns = hn::Iota(IntTag(), 0) + ints(first);
    const Ints past_box = ints(box_.right - 1) - columns;
    const Ints past_whole = (columns - ints(whole.left)) | (ints(whole.right - 1) - columns) | past_box;
    Ints moved[edges];
    for (uint32_t index = 0; index < edges; ++index) {
      moved[index] = ints(edges_[index].step_x) * columns + ints(edges_[index].step_y * box_.bottom);
    }
    uint32_t any_inside = 0;
    uint32_t count = list.count;
    for (int32_t row = box_.bottom; row < box_.top; ++row) {
      Ints missed = past_box;
      Ints crossed = past_whole | ints((row - whole.bottom) | (whole.top - 1 - row));
      for (uint32_t index = 0; index < edges; ++index) {
        missed = missed | (moved[index] + ints(edges_[index].greatest));
        crossed = crossed | (moved[index] + ints(edges_[index].least));
        moved[index] = moved[index] + ints(edges_[index].step_y);
      }
      const Ints visits = columns + ints(static_cast<int32_t>(row * blocks_across | member_ << 8));
      count += hn::CompressStore(visits, hn::AndNot(missed, crossed) < ints(0), IntTag(), list.visits + count);
      const uint32_t covered = bits_of(crossed > ints(-1)) << first;
      inside[row] |= covered;
      any_inside |= covered;
    }
    list.count = count;
    return any_inside;
  }

  const uint32_t member_;
  Rect box_;  // In blocks.
  std::array<Edge, edges> edges_;
};

}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
