// Cuts stipples and round points out of fragments. Compiled once for each instruction set.
#if defined(TESSERA_RENDER_TILE_PATTERNS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_RENDER_TILE_PATTERNS_INL_H
#undef TESSERA_RENDER_TILE_PATTERNS_INL_H
#else
#define TESSERA_RENDER_TILE_PATTERNS_INL_H
#endif

#include "render/tile/setup-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {

inline bool has_pattern(const Pipeline& pipeline, ir::PrimitiveKind kind) {
  if (kind == ir::PrimitiveKind::point) return pipeline.draws_round_points;
  return kind == ir::PrimitiveKind::line ? pipeline.raster.stipples_lines : pipeline.raster.stipples_polygons;
}

HWY_INLINE Lanes has_bit(Ints pattern, Ints bit) { return ((pattern >> bit) & ints(1)) == ints(1); }

HWY_INLINE Lanes is_in_polygon_stipple(const Pipeline& pipeline, const PixelPositions& at) {
  const auto* rows = reinterpret_cast<const int32_t*>(pipeline.polygon_stipple.data());
  return has_bit(hn::GatherIndex(IntTag(), rows, round_in_range(at.y) & ints(31)), round_in_range(at.x) & ints(31));
}

HWY_INLINE Lanes is_in_line_stipple(const Pipeline& pipeline, const PrimitiveGroup& group, uint32_t member,
                                    uint32_t label, const PixelPositions& at) {
  const Floats along = at.x * floats(group.counter_x[member]) + at.y * floats(group.counter_y[member]) +
                       floats(group.counter_origin[member]);
  const auto phase = static_cast<float>((label & ~kernels::back_facing_bit) >> kernels::stipple_phase_shift);
  const Floats counter = hn::Floor(hn::Max(along, floats(0))) + floats(phase + 0.5f);
  const Ints bit = round_in_range(hn::Floor(counter / floats(pipeline.raster.line_stipple_factor)));
  return has_bit(ints(pipeline.raster.line_stipple), bit & ints(15));
}

HWY_INLINE Lanes is_in_circle(const Pipeline& pipeline, const PrimitiveGroup& group, uint32_t member, uint32_t sample,
                              const PixelPositions& at) {
  constexpr float per_subpixel = 1.0f / kernels::subpixels;
  const Floats x = at.x + floats(static_cast<float>(pipeline.sample_x[sample]) * per_subpixel - group.origin_x[member]);
  const Floats y = at.y + floats(static_cast<float>(pipeline.sample_y[sample]) * per_subpixel - group.origin_y[member]);
  return int_lanes(x * x + y * y < floats(group.radius[member] * group.radius[member]));
}

inline PixelMask pattern_of(const RasterJob& job, const PrimitiveGroup& group, const Fragment& fragment,
                            uint32_t sample) {
  const ir::PrimitiveKind kind = job.segment.batch->kind;
  const uint32_t member = fragment.primitive - group.first_primitive;
  uint32_t pixels = 0;
  for (uint32_t part = 0; part < block_parts; ++part) {
    const PixelPositions at = positions_in(fragment.block, part);
    const Lanes lanes =
        kind == ir::PrimitiveKind::triangle ? is_in_polygon_stipple(job.pipeline, at)
        : kind == ir::PrimitiveKind::point
            ? is_in_circle(job.pipeline, group, member, sample, at)
            : is_in_line_stipple(job.pipeline, group, member, job.segment.primitives[fragment.primitive].label, at);
    pixels |= bits_of(lanes) << part * lane_count;
  }
  return static_cast<PixelMask>(pixels);
}

// For the fragments from `begin` on. Some may be left empty.
inline void cut_by_pattern(const RasterJob& job, const PrimitiveGroup& group, uint32_t begin) {
  FragmentList& list = job.fragments;
  const bool varies_by_sample = job.segment.batch->kind == ir::PrimitiveKind::point;
  for (uint32_t index = begin; index < list.count; ++index) {
    Fragment& fragment = list.fragments[index];
    const PixelMask in_first = pattern_of(job, group, fragment, 0);
    if (job.pipeline.samples == 1) {
      fragment.pixels &= in_first;
      continue;
    }
    Coverage pattern = Coverage::in_first_sample(in_first);
    for (uint32_t sample = 1; sample < job.pipeline.samples; ++sample) {
      pattern.add(sample, varies_by_sample ? pattern_of(job, group, fragment, sample) : in_first);
    }
    list.set_coverage(index, list.coverage[index] & pattern);
  }
}

}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
