// Turns primitives into edge functions and depth planes for one tile, a vector of them at a time.
// Compiled once for each instruction set.
#if defined(TESSERA_RENDER_TILE_SETUP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_RENDER_TILE_SETUP_INL_H
#undef TESSERA_RENDER_TILE_SETUP_INL_H
#else
#define TESSERA_RENDER_TILE_SETUP_INL_H
#endif

#include "render/primitive_bounds-inl.h"
#include "render/tile/sample_tests-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {

constexpr uint32_t group_size = 32;
constexpr uint32_t primitive_words = sizeof(Primitive) / sizeof(uint32_t);

// Triangles have three edges. Lines and points are quadrilaterals.
constexpr uint32_t max_edges = 4;

// A group of primitives, a field to an array. A sample of pixel (x, y) is inside an edge if
// step_x * x + step_y * y + origin[sample] is not negative.
struct PrimitiveGroup {
  template <class T>
  struct alignas(sizeof(Ints)) Field {
    T values[group_size + lane_count];  // A vector may be loaded from any member on.
    T operator[](uint32_t at) const { return values[at]; }
  };
  struct Edge {
    Field<int32_t> step_x;
    Field<int32_t> step_y;
    Field<int32_t> origin[max_samples];
  };

  DepthPlane plane(uint32_t at) const { return {origin_x[at], origin_y[at], depth[at], slope_x[at], slope_y[at]}; }

  Rect area;  // The pixels that the draw may touch, from the tile's corner.
  uint32_t first_primitive;
  // The box of blocks that a primitive may touch.
  Field<int32_t> first_visit;  // Its lower left block | the member << 8.
  Field<int32_t> extra_columns;
  Field<int32_t> extra_rows;
  Field<int32_t> block_count;
  Field<float> origin_x;
  Field<float> origin_y;
  Field<float> depth;
  Field<float> slope_x;
  Field<float> slope_y;
  Field<float> depth_steps[max_samples];
  Edge edges[max_edges];
  Field<float> radius;  // Of a round point.
  // A stippled line's pixel (x, y) is the one numbered x * counter_x + y * counter_y + counter_origin, rounded down.
  Field<float> counter_x;
  Field<float> counter_y;
  Field<float> counter_origin;
};

// All the blocks of a small box are visited. It is narrow, or has so few that testing them first would not pay.
constexpr uint32_t most_blocks_of_small_box = block_size * blocks_across;

struct GroupMembers {
  uint32_t live = 0;   // A bit for each that may cover a sample.
  uint32_t small = 0;  // Those of them whose box is small.
};

class GroupSetup {
 public:
  GroupSetup(const RasterJob& job, PrimitiveGroup& group)
      : job_(job),
        batch_(*job.segment.batch),
        pipeline_(job.pipeline),
        area_(
            pipeline_.bounds_for(batch_.kind).intersection(Rect::sized(job.tile_x, job.tile_y, tile_size, tile_size))),
        group_(group) {
    group.area = {area_.left - job.tile_x, area_.bottom - job.tile_y, area_.right - job.tile_x, area_.top - job.tile_y};
  }

  // Sets up the group that starts at primitive `first`.
  GroupMembers set_up(uint32_t first) {
    const uint32_t count = HWY_MIN(job_.segment.count - first, group_size);
    group_.first_primitive = first;
    members_ = {};
    job_.segment.prefetch_vertices(first + count);
    for (at_ = 0; at_ < count; at_ += lane_count) {
      const Lanes present = hn::FirstN(IntTag(), HWY_MIN(count - at_, lane_count));
      words_ = job_.segment.primitives[first + at_].corners.data();
      uint32_t last_words[lane_count * primitive_words];
      if (count - at_ < lane_count) {
        copy_and_pad(words_, (count - at_) * primitive_words, last_words);
        words_ = last_words;
      }
      set_up_vector(present);
    }
    return members_;
  }

 private:
  HWY_INLINE void set_up_vector(Lanes present) {
    if (batch_.kind == ir::PrimitiveKind::triangle) return set_up_triangles(present);
    if (batch_.kind == ir::PrimitiveKind::line) return set_up_lines(present);
    return set_up_points(present);
  }

  HWY_INLINE void set_up_triangles(Lanes present) {
    const Corners loaded[3] = {load_corner(0), load_corner(1), load_corner(2)};
    const Points corners[3] = {loaded[0].at, loaded[1].at, loaded[2].at};
    if (!set_boxes(triangle_boxes(pipeline_, corners[0], corners[1], corners[2], area_), present)) return;
    HWY_UNROLL(3)
    for (uint32_t edge = 0; edge < 3; ++edge) {
      const Points& from = corners[edge];
      const Points& to = corners[(edge + 1) % 3];
      const Points inwards = {from.y - to.y, to.x - from.x};
      set_edge(edge, inwards, pipeline_.smooths_polygons ? moved_outwards(from, inwards) : from);
    }
    const Floats depths[3] = {loaded[0].depth, loaded[1].depth, loaded[2].depth};
    const Slopes slopes = depth_slopes(corners, depths, signed_area(corners[0], corners[1], corners[2]));
    Floats depth = depths[0];
    if (pipeline_.raster.offsets_polygons[static_cast<size_t>(PolygonMode::fill)]) {
      depth = depth + polygon_offset(pipeline_, slopes.x, slopes.y, greatest_of(depths));
    }
    set_plane(corners[0], depth, slopes);
  }

  // A pixel's centre is inside an edge through the result if any of its square is inside the edge through `point`.
  HWY_INLINE Points moved_outwards(const Points& point, const Points& inwards) const {
    const Ints reach = ints(pipeline_.sample_reach);
    return {point.x + hn::IfThenElse(inwards.x < ints(0), reach, hn::Neg(reach)),
            point.y + hn::IfThenElse(inwards.y < ints(0), reach, hn::Neg(reach))};
  }

  void set_up_lines(Lanes present) {
    const auto [start, depth] = load_corner(1);
    const auto [end, end_depth] = load_corner(2);
    if (!set_boxes(line_boxes(pipeline_, start, end, area_), present)) return;
    const Points along = {end.x - start.x, end.y - start.y};
    const Floats squared_length = to_floats(along.x) * to_floats(along.x) + to_floats(along.y) * to_floats(along.y);
    if (pipeline_.draws_lines_as_rectangles) {
      set_rectangle_edges(start, end, along, hn::Sqrt(squared_length));
    } else {
      set_aliased_line_edges(start, end, along);
    }
    const Floats gradient = (end_depth - depth) * floats(kernels::subpixels) / squared_length;
    set_plane(start, depth, {gradient * to_floats(along.x), gradient * to_floats(along.y)});
  }

  HWY_INLINE void set_rectangle_edges(const Points& start, const Points& end, const Points& along, Floats length) {
    const auto scaled = [&](const Points& direction, int32_t distance) HWY_ATTR {
      const Floats scale = floats(static_cast<float>(distance)) / hn::Max(length, floats(1));
      return Points{round_in_range(to_floats(direction.x) * scale), round_in_range(to_floats(direction.y) * scale)};
    };
    set_stipple_counter(start, to_floats(along.x) / length, to_floats(along.y) / length);
    const Points across = {hn::Neg(along.y), along.x};
    const Points sideways = scaled(across, pipeline_.line_half_width);
    const Points outwards = scaled(along, pipeline_.smooths_lines ? kernels::subpixels / 2 : 0);
    set_band(0, across, {start.x - sideways.x, start.y - sideways.y}, {start.x + sideways.x, start.y + sideways.y});
    set_band(2, along, {start.x - outwards.x, start.y - outwards.y}, {end.x + outwards.x, end.y + outwards.y});
  }

  // The pixels of the diamond-exit rule are those of a parallelogram.
  HWY_INLINE void set_aliased_line_edges(const Points& start, const Points& end, const Points& along) {
    const auto [is_steep, runs_backwards, first, low, high] = lit_columns(start, end);
    const Points major = {hn::IfThenZeroElse(is_steep, ints(1)), hn::IfThenElseZero(is_steep, ints(1))};
    const Lanes flips = hn::Xor(is_steep, runs_backwards);
    const Points across = {hn::IfThenElse(flips, along.y, hn::Neg(along.y)),
                           hn::IfThenElse(flips, hn::Neg(along.x), along.x)};
    const Ints half_width = ints(pipeline_.line_half_width);
    const Points sideways = {major.y * half_width, major.x * half_width};
    set_band(0, across, {start.x - sideways.x, start.y - sideways.y}, {start.x + sideways.x, start.y + sideways.y});

    const Floats sign = choose(runs_backwards, floats(-1), floats(1));
    set_stipple_counter({first, first}, to_floats(major.x) * sign, to_floats(major.y) * sign);
    set_band(2, major, {low, low}, {high, high});
  }

  HWY_INLINE void set_stipple_counter(const Points& start, Floats per_x, Floats per_y) {
    if (!pipeline_.raster.stipples_lines) return;
    const Points from_tile = relative_to_tile(start);
    put(group_.counter_x, per_x);
    put(group_.counter_y, per_y);
    put(group_.counter_origin,
        (per_x * to_floats(from_tile.x) + per_y * to_floats(from_tile.y)) * floats(-1.0f / kernels::subpixels));
  }

  void set_up_points(Lanes present) {
    const auto [centre, depth] = load_corner(1);
    const Ints half_size = point_half_sizes(pipeline_, records_of(1));
    if (!set_boxes(point_boxes(pipeline_, centre, half_size, area_), present)) return;
    // On the border between two pixels, a point that is not a sprite takes the upper one (GL 4.6
    // compatibility, 14.4.1).
    const Ints nudge = ints(pipeline_.raster.points_are_sprites ? 0 : 1);
    const Points low = {centre.x - half_size + nudge, centre.y - half_size + nudge};
    const Points high = {centre.x + half_size + nudge, centre.y + half_size + nudge};
    put(group_.radius, to_floats(half_size) * floats(1.0f / kernels::subpixels));
    set_band(0, {ints(1), ints(0)}, low, high);
    set_band(2, {ints(0), ints(1)}, low, high);
    set_plane(centre, depth, {floats(0), floats(0)});
  }

  struct Records {
    const std::byte* vertices;
    const uint32_t* offsets;
    const std::byte* operator()(uint32_t lane) const { return vertices + offsets[lane * primitive_words]; }
  };
  Records records_of(uint32_t corner) const { return {batch_.vertices, words_ + corner}; }
  HWY_INLINE Corners load_corner(uint32_t corner) const { return load_corners(records_of(corner)); }

  // From the centre of the tile's first pixel.
  HWY_INLINE Points relative_to_tile(const Points& point) const {
    return {point.x - ints(job_.tile_x * kernels::subpixels + kernels::subpixels / 2),
            point.y - ints(job_.tile_y * kernels::subpixels + kernels::subpixels / 2)};
  }

  // Returns whether any is live.
  HWY_INLINE bool set_boxes(const Boxes& box, Lanes present) {
    const auto block_of = [](Ints pixel) HWY_ATTR { return hn::ShiftRight<2>(pixel & ints(tile_size - 1)); };
    const Ints members = hn::Iota(IntTag(), 0) + ints(static_cast<int32_t>(at_));
    const Ints extra_columns = block_of(box.right) - block_of(box.left);
    const Ints extra_rows = block_of(box.top) - block_of(box.bottom);
    const Ints block_count = (extra_columns + ints(1)) * (extra_rows + ints(1));
    put(group_.first_visit, hn::ShiftLeft<8>(members) | hn::ShiftLeft<4>(block_of(box.bottom)) | block_of(box.left));
    put(group_.extra_columns, extra_columns);
    put(group_.extra_rows, extra_rows);
    put(group_.block_count, block_count);

    constexpr int32_t few_blocks = 25;
    const uint32_t live = bits_of(hn::AndNot(is_empty(box), present));
    const uint32_t small = bits_of(hn::Or(extra_columns < ints(block_size), block_count < ints(few_blocks + 1)));
    members_.live |= live << at_;
    members_.small |= (live & small) << at_;
    return live != 0;
  }

  // Two parallel edges that face each other.
  HWY_INLINE void set_band(uint32_t first_edge, const Points& inwards, const Points& low, const Points& high) {
    set_edge(first_edge, inwards, low);
    set_edge(first_edge + 1, {hn::Neg(inwards.x), hn::Neg(inwards.y)}, high);
  }

  // The edge function is inwards . (sample - point), in subpixels, and needs 47 bits. But a step of one pixel changes
  // it by a multiple of 256, so its low 8 bits never decide a sign.
  HWY_INLINE void set_edge(uint32_t index, const Points& inwards, const Points& point) {
    constexpr int bits = kernels::subpixel_bits;
    Points from_tile = relative_to_tile(point);
    const Ints sizes = hn::Abs(inwards.x) | hn::Abs(inwards.y) | hn::Abs(from_tile.x) | hn::Abs(from_tile.y);
    const bool fits_32_bits = (bits_of(sizes > ints(INT16_MAX)) & members_.live >> at_) == 0;
    const Ints coarse = fits_32_bits ? ints(0) : take_whole_pixels(inwards, from_tile);

    // A sample exactly on an edge shared by two triangles must belong to just one (GL 4.6 core, 14.6.1), or blended
    // meshes show seams. Left and bottom edges win the tie; for the others, taking one off turns >= 0 into > 0.
    const Lanes wins_ties = hn::Or(inwards.x > ints(0), hn::And(inwards.x == ints(0), inwards.y > ints(0)));
    const Ints fine = hn::IfThenZeroElse(wins_ties, ints(-1)) - inwards.x * from_tile.x - inwards.y * from_tile.y;
    const Ints origin = coarse + hn::ShiftRight<bits>(fine);

    PrimitiveGroup::Edge& edge = group_.edges[index];
    put(edge.step_x, inwards.x);
    put(edge.step_y, inwards.y);
    if (pipeline_.samples == 1) return put(edge.origin[0], origin);
    const Ints remainder = fine & ints(kernels::subpixels - 1);
    for (uint32_t sample = 0; sample < pipeline_.samples; ++sample) {
      const Ints moved = inwards.x * ints(pipeline_.sample_x[sample]) + inwards.y * ints(pipeline_.sample_y[sample]);
      put(edge.origin[sample], origin + hn::ShiftRight<bits>(remainder + moved));
    }
  }

  // Moves a point to within half a pixel of the tile's corner, and returns what that takes from its edge function. An
  // edge further than 2^30 from the corner does not cross the tile, so larger values can be cut to that.
  HWY_INLINE static Ints take_whole_pixels(const Points& inwards, Points& from_tile) {
    constexpr int bits = kernels::subpixel_bits;
    const Ints half = ints(kernels::subpixels / 2);
    const Points pixels = {hn::ShiftRight<bits>(half - from_tile.x), hn::ShiftRight<bits>(half - from_tile.y)};
    from_tile = {from_tile.x + hn::ShiftLeft<bits>(pixels.x), from_tile.y + hn::ShiftLeft<bits>(pixels.y)};
    const WideSum sum = wide_sum(inwards.x, pixels.x, inwards.y, pixels.y);
    const Ints far_away = hn::IfThenElse(int_lanes(sum.rounded < floats(0)), ints(-(1 << 30)), ints(1 << 30));
    return hn::IfThenElse(sum.fits, sum.wrapped, far_away);
  }

  HWY_INLINE void set_plane(const Points& origin, Floats depth, const Slopes& slopes) {
    const Points from_tile = relative_to_tile(origin);
    put(group_.origin_x, to_floats(from_tile.x) * floats(1.0f / kernels::subpixels));
    put(group_.origin_y, to_floats(from_tile.y) * floats(1.0f / kernels::subpixels));
    put(group_.depth, depth);
    put(group_.slope_x, slopes.x);
    put(group_.slope_y, slopes.y);
    if (pipeline_.samples == 1) return;
    for (uint32_t sample = 0; sample < pipeline_.samples; ++sample) {
      put(group_.depth_steps[sample], depth_step(pipeline_, sample, slopes.x, slopes.y));
    }
  }

  HWY_INLINE void put(PrimitiveGroup::Field<int32_t>& field, Ints value) {
    hn::Store(value, IntTag(), field.values + at_);
  }
  HWY_INLINE void put(PrimitiveGroup::Field<float>& field, Floats value) {
    hn::Store(value, FloatTag(), field.values + at_);
  }

  const RasterJob& job_;
  const Batch& batch_;
  const Pipeline& pipeline_;
  const Rect area_;
  PrimitiveGroup& group_;
  GroupMembers members_;
  const uint32_t* words_ = nullptr;  // The vector's primitives.
  uint32_t at_ = 0;                  // The vector's place in the group.
};

}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
