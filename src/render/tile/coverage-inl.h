// Turns visits into fragments: the samples inside every edge. Compiled once for each instruction set.
#if defined(TESSERA_RENDER_TILE_COVERAGE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_RENDER_TILE_COVERAGE_INL_H
#undef TESSERA_RENDER_TILE_COVERAGE_INL_H
#else
#define TESSERA_RENDER_TILE_COVERAGE_INL_H
#endif

#include "render/tile/visits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {

// A vector of visits. A lane is a block here, so that a small primitive wastes no lanes and costs no broadcasts.
class VisitVector {
 public:
  // Takes visits for as long as their members lie within one load of a field.
  HWY_INLINE VisitVector(const int32_t* from, uint32_t most)
      : visits(hn::LoadU(IntTag(), from)), first_member_(from[0] >> 8) {
    const Ints members = hn::ShiftRight<8>(visits) - ints(first_member_);
    present = hn::And(hn::FirstN(IntTag(), most), members < ints(lane_count));
    members_ = hn::IndicesFromVec(IntTag(), members & ints(lane_count - 1));
  }

  // Of the block's first pixel, in the tile.
  HWY_INLINE Ints x() const { return hn::ShiftLeft<2>(visits) & ints(tile_size - block_size); }
  HWY_INLINE Ints y() const { return hn::ShiftRight<2>(visits) & ints(tile_size - block_size); }

  HWY_INLINE Ints of_members(const PrimitiveGroup::Field<int32_t>& field) const {
    return hn::TableLookupLanes(hn::LoadU(IntTag(), field.values + first_member_), members_);
  }

  Ints visits;
  Lanes present;

 private:
  int32_t first_member_;
  decltype(hn::IndicesFromVec(IntTag(), Ints())) members_;
};

// The PixelMask of what lies outside the area.
HWY_NOINLINE inline Ints pixels_outside(const Rect& area, Ints x, Ints y) {
  constexpr int32_t first_column = 0x0505;
  constexpr int32_t first_row = 0x0033;
  const auto if_outside = [](Ints above_low, Ints below_high, int32_t step, int32_t pixels) HWY_ATTR {
    return hn::ShiftRight<31>((above_low + ints(step)) | (below_high - ints(step))) & ints(pixels);
  };
  Ints outside = ints(0);
  for (int32_t step = 0; step < static_cast<int32_t>(block_size); ++step) {
    outside = outside |
              if_outside(x - ints(area.left), ints(area.right - 1) - x, step, first_column << texel_index(step, 0)) |
              if_outside(y - ints(area.bottom), ints(area.top - 1) - y, step, first_row << texel_index(0, step));
  }
  return outside;
}

template <uint32_t edges>
class EdgeTester {
 public:
  HWY_INLINE EdgeTester(const PrimitiveGroup& group, const VisitVector& at) : group_(group), at_(at) {
    for (uint32_t edge = 0; edge < edges; ++edge) {
      step_x_[edge] = at.of_members(group.edges[edge].step_x);
      step_y_[edge] = at.of_members(group.edges[edge].step_y);
      moved_[edge] = step_x_[edge] * at.x() + step_y_[edge] * at.y();
    }
  }

  // The PixelMask of the pixels in which a sample is outside some edge.
  HWY_INLINE Ints missed_pixels(uint32_t sample) const {
    Ints at_row[edges];
    for (uint32_t edge = 0; edge < edges; ++edge) {
      at_row[edge] = moved_[edge] + at_.of_members(group_.edges[edge].origin[sample]);
    }
    Ints missed = ints(0);
    HWY_UNROLL(4)
    for (uint32_t y = 0; y < block_size; ++y) {
      missed = missed | hn::ShiftLeftSame(missed_in_row(at_row), static_cast<int>(texel_index(0, y)));
      for (uint32_t edge = 0; edge < edges; ++edge) at_row[edge] = at_row[edge] + step_y_[edge];
    }
    return missed;
  }

 private:
  HWY_INLINE Ints missed_in_row(const Ints (&at_row)[edges]) const {
    Ints values[edges];
    std::copy_n(at_row, edges, values);
    Ints missed = ints(0);
    for (uint32_t x = 0; x < block_size; ++x) {
      Ints signs = ints(0);
      for (uint32_t edge = 0; edge < edges; ++edge) {
        signs = signs | values[edge];
        values[edge] = values[edge] + step_x_[edge];
      }
      missed = missed | (hn::ShiftRight<31>(signs) & ints(1 << texel_index(x, 0)));
    }
    return missed;
  }

  const PrimitiveGroup& group_;
  const VisitVector& at_;
  Ints step_x_[edges];
  Ints step_y_[edges];
  Ints moved_[edges];
};

// Appends a fragment for each visit that covers a sample.
template <uint32_t edges, bool is_multisample>
void cover(const RasterJob& job, const PrimitiveGroup& group, const VisitList& list) {
  const Rect& area = group.area;
  const bool cuts_blocks = (area.left | area.bottom | area.right | area.top) % block_size != 0;
  const uint32_t covered_samples = job.pipeline.sample_mask & ((1U << job.pipeline.samples) - 1);
  FragmentList& out = job.fragments;
  size_t count = out.count;
  for (uint32_t next = 0, end = list.count; next < end;) {
    const VisitVector at(list.visits + next, end - next);
    next += hn::CountTrue(IntTag(), at.present);
    Ints allowed = hn::IfThenElseZero(at.present, ints(whole_block));
    if (cuts_blocks) allowed = hn::AndNot(pixels_outside(area, at.x(), at.y()), allowed);

    const EdgeTester<edges> tester(group, at);
    Ints pixels = ints(0);
    Ints of_sample[max_samples];
    if constexpr (is_multisample) {
      std::fill_n(of_sample, max_samples, ints(0));
      for (uint32_t rest = covered_samples; rest != 0; rest &= rest - 1) {
        const int sample = std::countr_zero(rest);
        of_sample[sample] = hn::AndNot(tester.missed_pixels(sample), allowed);
        pixels = pixels | of_sample[sample];
      }
    } else {
      pixels = hn::AndNot(tester.missed_pixels(0), allowed);
    }

    const Lanes kept = pixels > ints(0);
    const Ints words = hn::Compress((at.visits & ints(0xffff)) | hn::ShiftLeft<16>(pixels), kept);
    hn::StoreInterleaved2((hn::ShiftRight<8>(words) & ints(0xff)) + ints(static_cast<int32_t>(group.first_primitive)),
                          words & ints(~0xff00), IntTag(), reinterpret_cast<int32_t*>(&out.fragments[count]));
    if constexpr (is_multisample) {
      const auto pair = [&](uint32_t sample) HWY_ATTR {
        return hn::Compress(of_sample[sample] | hn::ShiftLeft<16>(of_sample[sample + 1]), kept);
      };
      hn::StoreInterleaved4(pair(0), pair(2), pair(4), pair(6), IntTag(),
                            reinterpret_cast<int32_t*>(&out.coverage[count]));
    }
    count += hn::CountTrue(IntTag(), kept);
  }
  out.count = static_cast<uint32_t>(count);
}

// Appends a whole fragment for each block.
HWY_INLINE void cover_whole(const RasterJob& job, uint32_t primitive, const InsideBlocks& inside) {
  FragmentList& out = job.fragments;
  size_t count = out.count;
  for (uint32_t row = 0; row < blocks_across; ++row) {
    const uint32_t first = row * blocks_across + std::countr_zero(inside[row]);
    // A whole row has no branch, and what lies past its end is overwritten.
    const auto words = std::bit_cast<uint64_t>(Fragment{primitive, static_cast<uint16_t>(first), whole_block});
    for (uint64_t at = 0; at < blocks_across; ++at)
      out.fragments[count + at] = std::bit_cast<Fragment>(words + (at << 32));
    count += std::popcount(inside[row]);
  }
  if (job.pipeline.samples > 1) {
    std::fill(&out.coverage[out.count], &out.coverage[count], Coverage::in_samples(whole_block, job.pipeline.samples));
  }
  out.count = static_cast<uint32_t>(count);
}

}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
