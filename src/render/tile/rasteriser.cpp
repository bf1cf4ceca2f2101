#include "render/tile/rasteriser.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/arithmetic.h"
#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/tile/rasteriser.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "render/tile/visits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {
namespace {

bool has_pattern(const Pipeline& pipeline, ir::PrimitiveKind kind) {
  if (kind == ir::PrimitiveKind::point) return pipeline.draws_round_points;
  return kind == ir::PrimitiveKind::line ? pipeline.raster.stipples_lines : pipeline.raster.stipples_polygons;
}

// Negative where a stipple has a gap, or outside a round point.
HWY_INLINE Ints signs_for_pattern(const Pipeline& pipeline, ir::PrimitiveKind kind, const PrimitiveGroup& group,
                                  uint32_t member, uint32_t label, const PixelPositions& at, uint32_t sample) {
  const auto gaps_in = [](Ints pattern, Ints bit) HWY_ATTR { return ((pattern >> bit) & ints(1)) - ints(1); };
  if (kind == ir::PrimitiveKind::triangle) {
    const auto* rows = reinterpret_cast<const int32_t*>(pipeline.polygon_stipple.data());
    return gaps_in(hn::GatherIndex(IntTag(), rows, at.y & ints(31)), at.x & ints(31));
  }
  if (kind == ir::PrimitiveKind::line) {
    const Floats along = to_floats(at.x) * floats(group.counter_x[member]) +
                         to_floats(at.y) * floats(group.counter_y[member]) + floats(group.counter_origin[member]);
    const auto phase = static_cast<float>((label & ~kernels::back_facing_bit) >> kernels::stipple_phase_shift);
    const Floats counter = hn::Floor(hn::Max(along, floats(0))) + floats(phase + 0.5f);
    const Ints bit = round_in_range(hn::Floor(counter / floats(pipeline.raster.line_stipple_factor)));
    return gaps_in(ints(pipeline.raster.line_stipple), bit & ints(15));
  }
  constexpr float per_subpixel = 1.0f / kernels::subpixels;
  const Floats x =
      to_floats(at.x) + floats(static_cast<float>(pipeline.sample_x[sample]) * per_subpixel - group.origin_x[member]);
  const Floats y =
      to_floats(at.y) + floats(static_cast<float>(pipeline.sample_y[sample]) * per_subpixel - group.origin_y[member]);
  return hn::VecFromMask(IntTag(), int_lanes(x * x + y * y >= floats(group.radius[member] * group.radius[member])));
}

// With `fixed_samples` zero, the pipeline says how many samples there are. Only the general rasteriser knows of
// queries, patterns, masked samples, centroids and scissors that cut through blocks.
template <uint32_t edges, uint32_t fixed_samples, TestKind test_kind, bool is_general = false>
class BlockRasteriser {
 public:
  static void run(const RasterJob& job, const Rect& area, const PrimitiveGroup& group, uint32_t first,
                  const VisitList& list) {
    BlockRasteriser rasteriser(job, area, group, first);
    for (Visit visit : std::span(list.visits, list.count)) rasteriser.visit_blocks(visit);
    job.fragments.count = rasteriser.fragment_count_ + !rasteriser.latest_.passed.is_empty();
    job.planes.samples_passed += rasteriser.samples_passed_;
  }

 private:
  HWY_INLINE BlockRasteriser(const RasterJob& job, const Rect& area, const PrimitiveGroup& group, uint32_t first)
      : pipeline_(job.pipeline),
        tester_(pipeline_, pipeline_.early, job.planes),
        group_(group),
        primitives_(job.segment.primitives),
        list_(job.fragments),
        area_{area.left - job.tile_x, area.bottom - job.tile_y, area.right - job.tile_x, area.top - job.tile_y},
        first_(first),
        samples_(pipeline_.samples),
        kind_(job.segment.batch->kind),
        has_pattern_(has_pattern(pipeline_, kind_)),
        lists_fragments_(pipeline_.shades),
        keeps_details_(pipeline_.keeps_fragment_details),
        fragment_count_(list_.count) {}

  HWY_INLINE uint32_t samples() const { return fixed_samples != 0 ? fixed_samples : samples_; }

  struct Samples {
    Coverage passed{};
    Coverage inside{};  // Known only with a variable number of samples.
  };

  // A block of one primitive. What is the same along a row of blocks is in values here, so that it stays in registers.
  struct Place {
    uint32_t member;
    uint32_t block;
    PixelPositions corner;
    DepthPlane plane;
  };

  HWY_INLINE void visit_blocks(Visit visit) {
    Place place{visit.member(), visit.block(), corner_of(visit.block()), group_.plane(visit.member())};
    if (visits_halves && visit.is_half()) return note(place, test_block<edges, 1>(place, visit.half()), true);
    if (visit.inside_length() == 0) return note(place, test_block<edges, block_parts>(place, 0), false);
    const uint32_t end = place.block + visit.inside_length();
    if (!is_general && fixed_samples == 1 && test_kind == TestKind::none) return list_whole_blocks(place, end);
    if (test_kind != TestKind::any && fixed_samples == 1 && !lists_fragments_) {  // What most of a shadow map is.
      if (pipeline_.early.keeps_least) return write_depths<true>(place, end);
      if (pipeline_.early.keeps_greatest) return write_depths<false>(place, end);
    }
    for (; place.block < end; ++place.block) {
      note(place, test_block<0, block_parts>(place, 0), false);
      place.corner.x = place.corner.x + ints(block_size);
    }
  }

  HWY_INLINE void list_whole_blocks(const Place& place, uint32_t end) {
    if (!lists_fragments_) return;
    const size_t first = fragment_count_ + !latest_.passed.is_empty();
    const size_t count = end - place.block;
    Fragment fragment{first_ + place.member, static_cast<uint16_t>(place.block), whole_block};
    // A whole row of blocks has no branch, and what lies past the end is overwritten.
    for (size_t at = 0; at < blocks_across; ++at, ++fragment.block) list_.fragments[first + at] = fragment;
    if (keeps_details_) std::fill_n(&list_.details[first], count, FragmentDetails{place.plane, {}});
    fragment_count_ = static_cast<uint32_t>(first + count);
    latest_ = {};
  }

  template <bool keeps_least>
  HWY_INLINE void write_depths(Place place, uint32_t end) const {
    for (; place.block < end; ++place.block) {
      for (uint32_t part = 0; part < block_parts; ++part) {
        const Floats depth = depth_at(place.plane, positions_in(place.corner, part));
        tester_.template keep_nearer<keeps_least>(place.block * block_pixels + part * lane_count, depth);
      }
      place.corner.x = place.corner.x + ints(block_size);
    }
  }

  // The two halves of a block make one fragment. An empty fragment is overwritten by the next.
  HWY_INLINE void note(const Place& place, const Samples& found, bool is_half) {
    if (is_general) samples_passed_ += found.passed.count();
    if (!lists_fragments_) return;
    const uint32_t visited = place.block | place.member << 8;
    const bool continues = is_half && std::exchange(latest_half_, visited) == visited;
    fragment_count_ += !continues & !latest_.passed.is_empty();
    latest_ = {latest_.passed.kept_if(continues) | found.passed, latest_.inside.kept_if(continues) | found.inside};
    const PixelMask pixels = fixed_samples == 1 ? latest_.passed.of(0) : latest_.passed.in_any_sample();
    list_.fragments[fragment_count_] = {first_ + place.member, static_cast<uint16_t>(place.block), pixels};
    if (samples() > 1) list_.coverage[fragment_count_] = latest_.passed;
    if (keeps_details_) list_.details[fragment_count_] = {group_.plane(place.member), latest_.inside};
  }

  template <uint32_t tested_edges, uint32_t parts>
  HWY_INLINE Samples test_block(const Place& place, uint32_t first_part) const {
    Samples found;
    const auto& [member, block, corner, plane] = place;
    const uint32_t label = test_kind == TestKind::any ? primitives_[first_ + member].label : 0;
    const bool is_back_facing = (label & kernels::back_facing_bit) != 0;
    HWY_UNROLL(2)
    for (uint32_t part = 0; part < parts; ++part) {
      const PixelPositions at = positions_in(corner, first_part + part);
      Ints moved[max_edges];
      if constexpr (tested_edges != 0) move_edges(member, at, moved);
      const Floats centre_depth = depth_at(plane, at);
      for (uint32_t sample = 0; sample < samples(); ++sample) {
        if (is_general && (pipeline_.sample_mask >> sample & 1) == 0) continue;
        Ints signs = is_general ? signs_for_area(at) : ints(0);
        if (is_general && has_pattern_)
          signs = signs | signs_for_pattern(pipeline_, kind_, group_, member, label, at, sample);
        for (uint32_t edge = 0; edge != tested_edges; ++edge) {
          signs = signs | (moved[edge] + ints(group_.edges[edge].origin[sample][member]));
        }
        if (fixed_samples == 0) found.inside.add(sample, bits_of(signs > ints(-1)) << part * lane_count);
        const Floats depth = samples() > 1 ? centre_depth + floats(group_.depth_steps[sample][member]) : centre_depth;
        const uint32_t texel = sample * plane_pitch + block * block_pixels + (first_part + part) * lane_count;
        found.passed.add(sample, tester_.test(texel, signs > ints(-1), depth, is_back_facing) << part * lane_count);
      }
    }
    return {found.passed.shifted(first_part * lane_count), found.inside.shifted(first_part * lane_count)};
  }

  // How far each edge function has moved from the tile's corner. A triangle's three steps add up to nothing, and so do
  // those of two parallel edges.
  HWY_INLINE void move_edges(uint32_t member, const PixelPositions& at, Ints (&moved)[max_edges]) const {
    for (const uint32_t edge : {0, 2}) {
      moved[edge] = ints(group_.edges[edge].step_x[member]) * at.x + ints(group_.edges[edge].step_y[member]) * at.y;
    }
    moved[1] = hn::Neg(edges == 3 ? moved[0] + moved[2] : moved[0]);
    moved[3] = hn::Neg(moved[2]);
  }

  // Negative outside the area.
  HWY_INLINE Ints signs_for_area(const PixelPositions& at) const {
    return (at.x - ints(area_.left)) | (ints(area_.right - 1) - at.x) | (at.y - ints(area_.bottom)) |
           (ints(area_.top - 1) - at.y);
  }

  const Pipeline& pipeline_;
  const SampleTester<test_kind> tester_;
  const PrimitiveGroup& group_;
  const Primitive* const primitives_;
  FragmentList& list_;
  const Rect area_;
  const uint32_t first_;
  const uint32_t samples_;
  const ir::PrimitiveKind kind_;
  const bool has_pattern_;
  const bool lists_fragments_;
  const bool keeps_details_;
  uint32_t fragment_count_;  // Without the latest.
  Samples latest_;
  uint32_t latest_half_ = ~0U;
  uint64_t samples_passed_ = 0;
};

using BlockFunction = void (*)(const RasterJob&, const Rect&, const PrimitiveGroup&, uint32_t, const VisitList&);

template <uint32_t edges, uint32_t samples>
BlockFunction specialised_for(TestKind kind) {
  if (kind == TestKind::none) return &BlockRasteriser<edges, samples, TestKind::none>::run;
  if (kind == TestKind::fixed_depth) return &BlockRasteriser<edges, samples, TestKind::fixed_depth>::run;
  if (kind == TestKind::float_depth) return &BlockRasteriser<edges, samples, TestKind::float_depth>::run;
  return &BlockRasteriser < edges, samples, TestKind::any, edges != 3 > ::run;
}

template <uint32_t edges>
BlockFunction choose_block_rasteriser(const Pipeline& pipeline, ir::PrimitiveKind kind, const Rect& area) {
  const TestKind test_kind = test_kind_for(pipeline.early, pipeline.depth_encoding);
  const bool cuts_blocks = (area.left | area.bottom | area.right | area.top) % block_size != 0;
  const bool counts = pipeline.queries[Counter::samples_passed] && !pipeline.tests_late;
  if (!cuts_blocks && !counts && pipeline.sample_mask == ~0U && !pipeline.needs_inside_samples &&
      !has_pattern(pipeline, kind)) {
    if (pipeline.samples == 1) return specialised_for<edges, 1>(test_kind);
    if (pipeline.samples == 4) return specialised_for<edges, 4>(test_kind);
  }
  if (edges == 3 && pipeline.samples == 4 && !pipeline.needs_inside_samples)
    return &BlockRasteriser<3, 4, TestKind::any, true>::run;
  return pipeline.samples == 1 ? &BlockRasteriser<edges, 1, TestKind::any, true>::run
                               : &BlockRasteriser<edges, 0, TestKind::any, true>::run;
}

uint32_t rasterise_segment(const RasterJob& job, uint32_t first) {
  const Batch& batch = *job.segment.batch;
  const Pipeline& pipeline = job.pipeline;
  const Rect area =
      pipeline.bounds_for(batch.kind).intersection(Rect::sized(job.tile_x, job.tile_y, tile_size, tile_size));
  const uint32_t edges = batch.kind == ir::PrimitiveKind::triangle ? 3 : 4;
  const auto rasterise_blocks = edges == 3 ? choose_block_rasteriser<3>(pipeline, batch.kind, area)
                                           : choose_block_rasteriser<4>(pipeline, batch.kind, area);

  PrimitiveGroup group;
  GroupSetup setup(job, area, group);
  VisitList list;
  while (first < job.segment.count && job.fragments.count + VisitList::capacity <= FragmentList::capacity) {
    for (uint32_t live = setup.set_up(first); live != 0;) {
      if (job.fragments.count + VisitList::capacity > FragmentList::capacity) return first + std::countr_zero(live);
      live = edges == 3 ? list_blocks<3>(group, live, pipeline.samples, list)
                        : list_blocks<4>(group, live, pipeline.samples, list);
      rasterise_blocks(job, area, group, first, list);
    }
    first = HWY_MIN(first + group_size, job.segment.count);
  }
  return first;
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
