// Lists the blocks of a tile that primitives may touch. Compiled once for each instruction set.
#if defined(TESSERA_RENDER_TILE_VISITS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_RENDER_TILE_VISITS_INL_H
#undef TESSERA_RENDER_TILE_VISITS_INL_H
#else
#define TESSERA_RENDER_TILE_VISITS_INL_H
#endif

#include <bit>
#include <cstring>

#include "render/tile/setup-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {

// A block that one member of a group may touch. Listing these first, and testing them in one flat loop afterwards,
// leaves no branch that depends on the size of a small primitive.
struct Visit {
  uint32_t bits;

  uint32_t block() const { return bits & 0xff; }
  uint32_t member() const { return bits >> 8 & 0xff; }
  bool is_half() const { return (bits & half_bit) != 0; }
  uint32_t half() const { return bits >> 18 & 1; }  // 0 for the lower.
  // If not zero, this many blocks in a row, from block() on, are inside every edge.
  uint32_t inside_length() const { return bits >> length_shift; }

  static constexpr uint32_t half_bit = 1 << 17;
  static constexpr uint32_t length_shift = 24;
};

// Where a block is two vectors, a small primitive often needs only one of them.
constexpr bool visits_halves = block_parts == 2;

struct VisitList {
  static constexpr uint32_t capacity = 1024;  // In blocks.

  uint32_t count = 0;
  Visit visits[capacity + HWY_MAX(lane_count, blocks_across)];
};

// For a primitive that spans at most two blocks each way.
HWY_INLINE uint32_t list_nearby_blocks(const PrimitiveGroup& group, uint32_t member, Visit* visits) {
  if constexpr (visits_halves) {
    // Four halves up the left column of blocks, then four up the right, so that those of one block are neighbours.
    constexpr int32_t upper = 1 << 18;
    alignas(32) static constexpr int32_t steps[8] = {0, upper, 16, 16 + upper, 1, 1 + upper, 17, 17 + upper};
    const Ints lane = hn::Iota(IntTag(), 0);
    const Ints half = lane & ints(3);
    const Ints outside = (ints(group.extra_columns[member]) - hn::ShiftRight<2>(lane)) |
                         (half - ints(group.first_half[member])) | (ints(group.last_half[member]) - half);
    const Ints listed = ints(static_cast<int32_t>(member << 8 | Visit::half_bit) + group.first_block[member]) +
                        hn::Load(IntTag(), steps);
    return hn::CompressStore(listed, outside > ints(-1), IntTag(), reinterpret_cast<int32_t*>(visits));
  }
  const auto first = static_cast<uint32_t>(group.first_block[member]);
  const auto wide = static_cast<uint32_t>(group.extra_columns[member]);
  const auto tall = static_cast<uint32_t>(group.extra_rows[member]);
  const auto visit = [&](uint32_t offset) { return Visit{(first + offset) | member << 8}; };
  visits[0] = visit(0);
  visits[1] = visit(1);
  visits[1 + wide] = visit(blocks_across);
  visits[2 + wide] = visit(blocks_across + 1);
  return (1 + wide) << tall;
}

// Tests blocks against a primitive's edges, each at the corners where an edge function is least and greatest.
template <uint32_t edges>
class BlockSorter {
 public:
  HWY_INLINE BlockSorter(const PrimitiveGroup& group, uint32_t member, uint32_t samples)
      : member_(member),
        first_column_(group.first_block[member] % static_cast<int32_t>(blocks_across)),
        first_row_(group.first_block[member] / static_cast<int32_t>(blocks_across)),
        last_column_(first_column_ + group.extra_columns[member]),
        last_row_(first_row_ + group.extra_rows[member]) {
    for (uint32_t index = 0; index < edges; ++index) {
      const PrimitiveGroup::Edge& edge = group.edges[index];
      step_x_[index] = ints(edge.step_x[member]);
      step_y_[index] = ints(edge.step_y[member]);
      Ints least = ints(edge.origin[0][member]);
      Ints greatest = least;
      for (uint32_t sample = 1; sample < samples; ++sample) {
        least = hn::Min(least, ints(edge.origin[sample][member]));
        greatest = hn::Max(greatest, ints(edge.origin[sample][member]));
      }
      const Ints across = ints(block_size - 1);
      least_[index] = least + across * (hn::Min(step_x_[index], ints(0)) + hn::Min(step_y_[index], ints(0)));
      greatest_[index] = greatest + across * (hn::Max(step_x_[index], ints(0)) + hn::Max(step_y_[index], ints(0)));
    }
  }

  // For a narrow primitive: 4x4 blocks at a time.
  HWY_INLINE uint32_t list_by_squares(Visit* visits) const {
    uint32_t count = 0;
    for (int32_t row = first_row_; row <= last_row_; row += block_size) {
      for (uint32_t part = 0; part < block_parts; ++part) {
        const Ints columns = ints(first_column_) + hn::Load(IntTag(), block_offsets.x + part * lane_count);
        const Ints rows = ints(row) + hn::Load(IntTag(), block_offsets.y + part * lane_count);
        const Signs signs = test(columns, rows);
        const Ints length = hn::AndNot(hn::ShiftRight<31>(signs.crossed), ints(1 << Visit::length_shift));
        count += list(visits_at(columns, rows) | length, signs.missed, visits + count);
      }
    }
    return count;
  }

  // For a wide one: a row at a time. The blocks inside a convex shape are neighbours, and make one visit. These
  // come last, so that whole blocks are shaded and merged together.
  HWY_INLINE uint32_t list_by_rows(Visit* visits) const {
    uint32_t count = 0;
    Visit insides[blocks_across + 1];
    uint32_t inside_count = 0;
    const Signs box = test_box();
    if (hn::GetLane(box.missed) < 0) return 0;
    const bool fills_box = hn::GetLane(box.crossed) >= 0;
    for (int32_t row = first_row_; row <= last_row_; ++row) {
      uint32_t inside = fills_box ? (2U << last_column_) - (1U << first_column_) : 0;
      for (int32_t column = first_column_; !fills_box && column <= last_column_; column += lane_count) {
        const Ints columns = hn::Iota(IntTag(), 0) + ints(column);
        const Signs signs = test(columns, ints(row));
        inside |= bits_of((signs.crossed | signs.missed) > ints(-1)) << column;
        count += list(visits_at(columns, ints(row)), signs.missed | hn::Not(signs.crossed), visits + count);
      }
      const uint32_t first = row * blocks_across + std::countr_zero(inside) % blocks_across;
      insides[inside_count] = {first | member_ << 8 | std::popcount(inside) << Visit::length_shift};
      inside_count += inside != 0;
    }
    std::memcpy(visits + count, insides, blocks_across * sizeof(Visit));
    return count + inside_count;
  }

 private:
  // Negative for the blocks of which it is true.
  struct Signs {
    Ints crossed;  // Some samples may be outside.
    Ints missed;   // All are.
  };

  HWY_INLINE Signs test(Ints columns, Ints rows) const {
    Signs signs{ints(0), (ints(last_column_) - columns) | (ints(last_row_) - rows)};
    for (uint32_t index = 0; index < edges; ++index) {
      const Ints moved = hn::ShiftLeft<2>(step_x_[index] * columns + step_y_[index] * rows);
      signs = {signs.crossed | (moved + least_[index]), signs.missed | (moved + greatest_[index])};
    }
    return signs;
  }

  // All the blocks of the primitive's box, as one.
  HWY_INLINE Signs test_box() const {
    Signs signs{ints(0), ints(0)};
    for (uint32_t index = 0; index < edges; ++index) {
      const Ints across[2] = {step_x_[index] * ints(first_column_), step_x_[index] * ints(last_column_)};
      const Ints up[2] = {step_y_[index] * ints(first_row_), step_y_[index] * ints(last_row_)};
      const Ints least = hn::ShiftLeft<2>(hn::Min(across[0], across[1]) + hn::Min(up[0], up[1]));
      const Ints greatest = hn::ShiftLeft<2>(hn::Max(across[0], across[1]) + hn::Max(up[0], up[1]));
      signs = {signs.crossed | (least + least_[index]), signs.missed | (greatest + greatest_[index])};
    }
    return signs;
  }

  HWY_INLINE Ints visits_at(Ints columns, Ints rows) const {
    return (hn::ShiftLeft<4>(rows) + columns) | ints(static_cast<int32_t>(member_ << 8));
  }

  HWY_INLINE static uint32_t list(Ints visits, Ints left_out_signs, Visit* to) {
    return hn::CompressStore(visits, left_out_signs > ints(-1), IntTag(), reinterpret_cast<int32_t*>(to));
  }

  const uint32_t member_;
  const int32_t first_column_;
  const int32_t first_row_;
  const int32_t last_column_;
  const int32_t last_row_;
  Ints step_x_[edges];
  Ints step_y_[edges];
  Ints least_[edges];
  Ints greatest_[edges];
};

// Lists the blocks of as many of the `live` members as there is room for, and returns the rest.
template <uint32_t edges>
uint32_t list_blocks(const PrimitiveGroup& group, uint32_t live, uint32_t samples, VisitList& list) {
  uint32_t count = 0;
  for (uint32_t room = VisitList::capacity; live != 0 && count + tile_blocks <= room; live &= live - 1) {
    const auto member = static_cast<uint32_t>(std::countr_zero(live));
    const int32_t extra_columns = group.extra_columns[member];
    if ((extra_columns | group.extra_rows[member]) <= 1) {
      count += list_nearby_blocks(group, member, list.visits + count);
    } else if (extra_columns < static_cast<int32_t>(block_size)) {
      count += BlockSorter<edges>(group, member, samples).list_by_squares(list.visits + count);
    } else {
      count += BlockSorter<edges>(group, member, samples).list_by_rows(list.visits + count);
      room -= (extra_columns + 1) * (group.extra_rows[member] + 1);
    }
  }
  list.count = count;
  return live;
}

}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
