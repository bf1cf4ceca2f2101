// Where a vector of primitives lies on the screen: what culling and the rasteriser must agree on.
// Compiled once for each instruction set.
#if defined(TESSERA_RENDER_PRIMITIVE_BOUNDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_RENDER_PRIMITIVE_BOUNDS_INL_H
#undef TESSERA_RENDER_PRIMITIVE_BOUNDS_INL_H
#else
#define TESSERA_RENDER_PRIMITIVE_BOUNDS_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#include "render/pipeline.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// At most a block's worth of lanes.
using IntTag = hn::CappedTag<int32_t, 16>;
using FloatTag = hn::RebindToFloat<IntTag>;
using Ints = hn::Vec<IntTag>;
using Floats = hn::Vec<FloatTag>;
using Lanes = hn::Mask<IntTag>;
constexpr uint32_t lane_count = hn::MaxLanes(IntTag());

HWY_INLINE Ints ints(int32_t value) { return hn::Set(IntTag(), value); }
HWY_INLINE Floats floats(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Floats to_floats(Ints value) { return hn::ConvertTo(FloatTag(), value); }
HWY_INLINE Lanes int_lanes(hn::Mask<FloatTag> mask) { return hn::RebindMask(IntTag(), mask); }
HWY_INLINE Floats choose(Lanes mask, Floats yes, Floats no) {
  return hn::IfThenElse(hn::RebindMask(FloatTag(), mask), yes, no);
}

// To the nearest, ties to even. Highway's own also saturates, which takes three more instructions on x86.
HWY_INLINE Ints round_in_range(Floats value) {
#if HWY_TARGET == HWY_AVX3
  return Ints{_mm512_cvtps_epi32(value.raw)};
#elif HWY_TARGET == HWY_AVX2
  return Ints{_mm256_cvtps_epi32(value.raw)};
#else
  return hn::NearestInt(value);
#endif
}

HWY_INLINE uint32_t bits_of(Lanes mask) {
  uint32_t bits = 0;
  hn::StoreMaskBits(IntTag(), mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

// For a last, partial vector: the first `count` words, then zeros. It reads up to a vector past those words.
template <size_t size>
HWY_INLINE void copy_and_pad(const uint32_t* from, uint32_t count, uint32_t (&to)[size]) {
  for (uint32_t at = 0; at < size; at += lane_count) {
    const Ints words = hn::LoadU(IntTag(), reinterpret_cast<const int32_t*>(from) + HWY_MIN(at, count));
    const Lanes counts = hn::Iota(IntTag(), 0) < ints(static_cast<int32_t>(count - at));
    hn::StoreU(hn::IfThenElseZero(counts, words), IntTag(), reinterpret_cast<int32_t*>(to) + at);
  }
}

// In subpixels.
struct Points {
  Ints x;
  Ints y;
};

struct Corners {
  Points at;
  Floats depth;
};

#if HWY_TARGET != HWY_SCALAR
// The headers of records 0, 4, 8 and so on, side by side.
template <class Tag, class Record>
HWY_INLINE hn::Vec<Tag> load_every_fourth(Tag tag, const Record& record, uint32_t first) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, reinterpret_cast<const float*>(record(first)));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_every_fourth(half, record, first + hn::MaxLanes(half)),
                       load_every_fourth(half, record, first));
  }
}
#endif

// `record(lane)` gives each lane's vertex. Whole headers and a transposition are several times faster than gathers.
template <class Record>
HWY_INLINE Corners load_corners(const Record& record) {
#if HWY_TARGET == HWY_SCALAR
  const auto& header = *reinterpret_cast<const kernels::VertexHeader*>(record(0));
  const Floats x = floats(header.x);
  const Floats y = floats(header.y);
  const Floats z = floats(header.z);
#else
  const FloatTag tag;
  const hn::Repartition<uint64_t, FloatTag> pairs;
  const Floats rows[4] = {load_every_fourth(tag, record, 0), load_every_fourth(tag, record, 1),
                          load_every_fourth(tag, record, 2), load_every_fourth(tag, record, 3)};
  const auto xy_first = hn::BitCast(pairs, hn::InterleaveLower(tag, rows[0], rows[1]));
  const auto xy_second = hn::BitCast(pairs, hn::InterleaveLower(tag, rows[2], rows[3]));
  const auto zw_first = hn::BitCast(pairs, hn::InterleaveUpper(tag, rows[0], rows[1]));
  const auto zw_second = hn::BitCast(pairs, hn::InterleaveUpper(tag, rows[2], rows[3]));
  const Floats x = hn::BitCast(tag, hn::InterleaveLower(pairs, xy_first, xy_second));
  const Floats y = hn::BitCast(tag, hn::InterleaveUpper(pairs, xy_first, xy_second));
  const Floats z = hn::BitCast(tag, hn::InterleaveLower(pairs, zw_first, zw_second));
#endif
  const Floats scale = floats(kernels::subpixels);
  return {{round_in_range(x * scale), round_in_range(y * scale)}, z};
}

// a * b + c * d for integers below 2^23: exact while it is below 2^30, and otherwise off by less than 2^24. The
// integer sum wraps, and the floating-point one tells whether it did.
struct WideSum {
  Ints wrapped;
  Floats rounded;
  Lanes fits;
};

HWY_INLINE WideSum wide_sum(Ints a, Ints b, Ints c, Ints d) {
  const Floats rounded = to_floats(a) * to_floats(b) + to_floats(c) * to_floats(d);
  return {a * b + c * d, rounded, int_lanes(hn::Abs(rounded) < floats(1 << 30))};
}

// Twice the area, in square subpixels, with the exact sign. Positive if the corners run anticlockwise.
HWY_INLINE Floats signed_area(const Points& a, const Points& b, const Points& c) {
  const WideSum sum = wide_sum(b.x - a.x, c.y - a.y, a.y - b.y, c.x - a.x);
  return choose(sum.fits, to_floats(sum.wrapped), sum.rounded);
}

// Bounds of pixels, all inclusive.
struct Boxes {
  Ints left;
  Ints bottom;
  Ints right;
  Ints top;
};

HWY_INLINE Lanes is_empty(const Boxes& box) { return hn::Or(box.left > box.right, box.bottom > box.top); }

// The pixels within `area` whose centres are no further than `reach` from the box between two points.
HWY_INLINE Boxes pixels_near(const Points& low, const Points& high, Ints reach, const Rect& area) {
  constexpr int bits = kernels::subpixel_bits;
  const Ints below = ints(kernels::subpixels / 2 - 1) - reach;
  const Ints above = reach - ints(kernels::subpixels / 2);
  return {hn::Max(hn::ShiftRight<bits>(low.x + below), ints(area.left)),
          hn::Max(hn::ShiftRight<bits>(low.y + below), ints(area.bottom)),
          hn::Min(hn::ShiftRight<bits>(high.x + above), ints(area.right - 1)),
          hn::Min(hn::ShiftRight<bits>(high.y + above), ints(area.top - 1))};
}

HWY_INLINE Boxes triangle_boxes(const Pipeline& pipeline, const Points& a, const Points& b, const Points& c,
                                const Rect& area) {
  return pixels_near({hn::Min(a.x, hn::Min(b.x, c.x)), hn::Min(a.y, hn::Min(b.y, c.y))},
                     {hn::Max(a.x, hn::Max(b.x, c.x)), hn::Max(a.y, hn::Max(b.y, c.y))}, ints(pipeline.sample_reach),
                     area);
}

// The diamond-exit rule (GL 4.6 core, 14.5.1) lights, in each column that the line crosses, the pixel nearest to it. An
// end inside a pixel's diamond counts as being at its centre. For steep lines, read rows.
struct LitColumns {
  Lanes is_steep;
  Lanes runs_backwards;
  Ints start;
  Ints low;  // Their centres lie from here to before `high`.
  Ints high;
};

HWY_INLINE LitColumns lit_columns(const Points& start, const Points& end) {
  const Points along = {end.x - start.x, end.y - start.y};
  const Lanes is_steep = hn::Abs(along.y) > hn::Abs(along.x);
  const Lanes runs_backwards = hn::IfThenElse(is_steep, along.y, along.x) < ints(0);
  const auto column_of = [&](const Points& point) HWY_ATTR {
    const Ints centre = ints(kernels::subpixels / 2);
    const Points offset = {(point.x & ints(kernels::subpixels - 1)) - centre,
                           (point.y & ints(kernels::subpixels - 1)) - centre};
    const Lanes in_diamond = hn::Abs(offset.x) + hn::Abs(offset.y) < centre;
    return hn::IfThenElse(is_steep, point.y, point.x) -
           hn::IfThenElseZero(in_diamond, hn::IfThenElse(is_steep, offset.y, offset.x));
  };
  // The start is drawn and the end is not, so a backward line shifts up by one.
  const Ints first = column_of(start);
  const Ints last = column_of(end);
  return {is_steep, runs_backwards, first, hn::IfThenElse(runs_backwards, last + ints(1), first),
          hn::IfThenElse(runs_backwards, first + ints(1), last)};
}

HWY_INLINE Boxes line_boxes(const Pipeline& pipeline, const Points& a, const Points& b, const Rect& area) {
  const Points low = {hn::Min(a.x, b.x), hn::Min(a.y, b.y)};
  const Points high = {hn::Max(a.x, b.x), hn::Max(a.y, b.y)};
  if (pipeline.draws_lines_as_rectangles) {
    const int32_t past_ends = pipeline.smooths_lines ? kernels::subpixels / 2 : 0;
    return pixels_near(low, high, ints(pipeline.line_half_width + pipeline.sample_reach + past_ends + 2), area);
  }
  // Where an end has moved outwards, the line has gone sideways too, but no further than that.
  const LitColumns columns = lit_columns(a, b);
  const Lanes is_steep = columns.is_steep;
  const Ints outwards = hn::Max(hn::IfThenElse(is_steep, low.y, low.x) - columns.low,
                                columns.high - hn::IfThenElse(is_steep, high.y, high.x));
  const Ints sideways = hn::Max(outwards, ints(0)) + ints(pipeline.line_half_width);
  const Ints last = columns.high - ints(1);
  return pixels_near(
      {hn::IfThenElse(is_steep, low.x - sideways, columns.low),
       hn::IfThenElse(is_steep, columns.low, low.y - sideways)},
      {hn::IfThenElse(is_steep, high.x + sideways, last), hn::IfThenElse(is_steep, last, high.y + sideways)}, ints(0),
      area);
}

template <class Record>
HWY_INLINE Ints point_half_sizes(const Pipeline& pipeline, const Record& record) {
  Floats size = floats(pipeline.raster.point_size);
  if (pipeline.point_size_offset != 0) {
    alignas(64) float sizes[lane_count];
    for (uint32_t lane = 0; lane < lane_count; ++lane) {
      sizes[lane] = *reinterpret_cast<const float*>(record(lane) + pipeline.point_size_offset);
    }
    const Floats given = hn::Load(FloatTag(), sizes);
    const Floats least = floats(kernels::min_point_size);
    size = hn::Min(hn::IfThenElse(given > least, given, least), floats(max_point_size));
  }
  if (pipeline.smooths_points) size = size + floats(1);
  if (!pipeline.draws_round_points && !pipeline.raster.points_are_sprites) size = hn::Round(size);
  return round_in_range(size * floats(kernels::subpixels / 2.0f));
}

HWY_INLINE Boxes point_boxes(const Pipeline& pipeline, const Points& centre, Ints half_size, const Rect& area) {
  return pixels_near(centre, centre, half_size + ints(pipeline.sample_reach), area);
}

// GL 4.6 core, 14.6.5. Slopes are of depth across a pixel.
HWY_INLINE Floats polygon_offset(const Pipeline& pipeline, Floats slope_x, Floats slope_y, Floats greatest_depth) {
  const RasterState& raster = pipeline.raster;
  Floats resolution = floats(pipeline.depth_encoding.resolution);
  if (pipeline.depth_encoding.is_float) {
    const Floats power_of_two = hn::And(greatest_depth, hn::BitCast(FloatTag(), ints(0x7f800000)));
    resolution = power_of_two * floats(1.0f / (1 << 23));
  }
  Floats offset = hn::Max(hn::Abs(slope_x), hn::Abs(slope_y)) * floats(raster.offset_factor) +
                  resolution * floats(raster.offset_units);
  offset = hn::IfThenElseZero(hn::Abs(offset) < floats(1e30f), offset);
  if (raster.offset_clamp > 0) return hn::Min(offset, floats(raster.offset_clamp));
  return raster.offset_clamp < 0 ? hn::Max(offset, floats(raster.offset_clamp)) : offset;
}

// How depth changes across a pixel of a triangle whose area is not zero.
struct Slopes {
  Floats x;
  Floats y;
};

HWY_INLINE Slopes depth_slopes(const Points (&corners)[3], const Floats (&depths)[3], Floats area) {
  const Floats per_area = floats(kernels::subpixels) / area;
  const Floats to_second = depths[1] - depths[0];
  const Floats to_third = depths[2] - depths[0];
  return {(to_second * to_floats(corners[2].y - corners[0].y) - to_third * to_floats(corners[1].y - corners[0].y)) *
              per_area,
          (to_third * to_floats(corners[1].x - corners[0].x) - to_second * to_floats(corners[2].x - corners[0].x)) *
              per_area};
}

HWY_INLINE Floats greatest_of(const Floats (&depths)[3]) {
  return hn::Max(hn::Abs(depths[0]), hn::Max(hn::Abs(depths[1]), hn::Abs(depths[2])));
}

}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
