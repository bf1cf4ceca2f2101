#include "render/tile/rasteriser.h"

#include <bit>
#include <cstddef>
#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/tile/rasteriser.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "render/tile/coverage-inl.h"
#include "render/tile/early_tests-inl.h"
#include "render/tile/patterns-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {
namespace {

// In a smaller box, finding the few whole blocks saves less than it costs to treat them apart.
constexpr int32_t least_blocks_for_whole_fragments = 64;

// FragmentList::drop_empty, for fragments that have nothing beside them.
uint32_t drop_empty_fragments(Fragment* fragments, size_t begin, size_t end) {
  const hn::CappedTag<uint64_t, 8> tag;
  auto* const words = reinterpret_cast<uint64_t*>(fragments);
  size_t kept = begin;
  for (size_t index = begin; index < end; index += hn::Lanes(tag)) {
    const auto some = hn::LoadU(tag, words + index);
    const auto is_empty = hn::ShiftRight<8 * offsetof(Fragment, pixels)>(some) == hn::Zero(tag);
    kept += hn::CompressStore(some, hn::AndNot(is_empty, hn::FirstN(tag, end - index)), tag, words + kept);
  }
  return static_cast<uint32_t>(kept);
}

// Takes a segment through short loops, a group of primitives at a time: set-up, visits, coverage, patterns and tests.
template <uint32_t edges>
class Rasteriser {
 public:
  explicit Rasteriser(const RasterJob& job)
      : job_(job),
        pipeline_(job.pipeline),
        list_(job.fragments),
        tests_(early_tests_for(pipeline_)),
        has_pattern_(has_pattern(pipeline_, job.segment.batch->kind)) {}

  uint32_t run(uint32_t first) {
    GroupSetup setup(job_, group_);
    for (; first < job_.segment.count; first += group_size) {
      if (!has_room()) return first;
      const GroupMembers members = setup.set_up(first);
      for (uint32_t rest = members.live; rest != 0;) {
        if (!has_room()) return first + std::countr_zero(rest);
        rest = list_visits(rest, members.small);
        cover_visits();
      }
    }
    return job_.segment.count;
  }

 private:
  bool has_room() const { return list_.count + VisitList::capacity <= FragmentList::capacity; }

  // Lists the visits of as many members as there is room for, and returns the rest.
  uint32_t list_visits(uint32_t members, uint32_t small) {
    uint32_t count = 0;
    for (; members != 0 && count + tile_blocks <= VisitList::capacity; members &= members - 1) {
      const auto member = static_cast<uint32_t>(std::countr_zero(members));
      if ((small >> member & 1) != 0) {
        count += list_box(group_, member, visits_.visits + count);
        continue;
      }
      visits_.count = count;
      if (list_large_box(member)) return members & (members - 1);
      count = visits_.count;
    }
    visits_.count = count;
    return members;
  }

  // Returns whether it has turned all visits into fragments, to put whole ones after them. There they are shaded and
  // merged together.
  HWY_NOINLINE bool list_large_box(uint32_t member) {
    const bool may_be_whole =
        group_.block_count[member] >= least_blocks_for_whole_fragments && pipeline_.sample_mask == ~0U && !has_pattern_;
    InsideBlocks inside;
    if (!BlockSorter<edges>(group_, member, pipeline_.samples)
             .sort(may_be_whole ? whole_blocks() : Rect{}, visits_, inside))
      return false;
    cover_visits();
    const uint32_t begin = list_.count;
    cover_whole(job_, group_.first_primitive + member, inside);
    finish_fragments(begin, tests_.for_whole);
    return true;
  }

  // Those that the area does not cut.
  Rect whole_blocks() const {
    constexpr int32_t size = block_size;
    const Rect& area = group_.area;
    return {(area.left + size - 1) / size, (area.bottom + size - 1) / size, area.right / size, area.top / size};
  }

  HWY_NOINLINE void cover_visits() {
    if (visits_.count == 0) return;
    const uint32_t begin = list_.count;
    (pipeline_.samples == 1 ? cover<edges, false> : cover<edges, true>)(job_, group_, visits_);
    visits_.count = 0;
    if (has_pattern_) cut_by_pattern(job_, group_, begin);
    if (list_.count > begin) finish_fragments(begin, tests_.for_any);
  }

  void finish_fragments(uint32_t begin, EarlyTests::Function test) {
    if (pipeline_.keeps_fragment_details) note_details(begin);
    if (test) test(job_, group_, begin);
    if (pipeline_.queries[Counter::samples_passed]) count_samples(begin);
    if (!pipeline_.shades) {
      list_.count = begin;
    } else if (test || has_pattern_) {
      list_.count = pipeline_.samples == 1 && !pipeline_.keeps_fragment_details
                        ? drop_empty_fragments(list_.fragments.data(), begin, list_.count)
                        : list_.drop_empty(begin, list_.count, pipeline_);
    }
  }

  void note_details(uint32_t begin) {
    const bool needs_inside = pipeline_.needs_inside_samples;
    for (size_t index = begin, end = list_.count; index < end; ++index) {
      list_.details[index].plane = group_.plane(list_.fragments[index].primitive - group_.first_primitive);
      if (needs_inside) list_.details[index].inside = list_.coverage[index];
    }
  }

  void count_samples(uint32_t begin) {
    uint64_t count = 0;
    for (size_t index = begin, end = list_.count; index < end; ++index) {
      count += pipeline_.samples == 1 ? std::popcount(list_.fragments[index].pixels) : list_.coverage[index].count();
    }
    job_.planes.samples_passed += count;
  }

  const RasterJob& job_;
  const Pipeline& pipeline_;
  FragmentList& list_;
  const EarlyTests tests_;
  const bool has_pattern_;
  PrimitiveGroup group_;
  VisitList visits_;
};

uint32_t rasterise_segment(const RasterJob& job, uint32_t first) {
  if (job.segment.batch->kind == ir::PrimitiveKind::triangle) return Rasteriser<3>(job).run(first);
  return Rasteriser<4>(job).run(first);
}

}  // namespace
}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::render {

uint32_t rasterise(const RasterJob& job, uint32_t first) {
  static const auto best = TESSERA_BEST_TARGET(rasterise_segment);
  return best(job, first);
}

}  // namespace tessera::render
#endif
