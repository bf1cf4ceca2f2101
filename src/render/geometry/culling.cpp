#include "render/geometry/culling.h"

#include <bit>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/geometry/culling.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "render/primitive_bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {
namespace {

using ir::PrimitiveKind;

// A vector of primitives on its way to becoming survivors.
struct Candidates {
  Ints corners[3];
  Ints labels;
  Lanes live;
  Boxes boxes;
};

// The vertices of a vector of primitives, where every lane has valid ones.
template <PrimitiveKind kind>
struct VertexReader {
  const uint32_t* indices;
  const std::byte* records;
  size_t stride;

  HWY_INLINE void load_indices(Ints (&to)[3]) const {
    const auto* from = reinterpret_cast<const int32_t*>(indices);
    if constexpr (kind == PrimitiveKind::triangle) hn::LoadInterleaved3(IntTag(), from, to[0], to[1], to[2]);
    if constexpr (kind == PrimitiveKind::line) hn::LoadInterleaved2(IntTag(), from, to[0], to[1]);
    if constexpr (kind == PrimitiveKind::point) to[0] = hn::LoadU(IntTag(), from);
  }
  HWY_INLINE auto records_of(uint32_t corner) const {
    return [*this, corner](uint32_t lane) { return records + indices[lane * corner_count(kind) + corner] * stride; };
  }
  HWY_INLINE Points points(uint32_t corner) const { return load_corners(records_of(corner)).at; }
};

// Drops the primitives that are wholly outside one plane, and returns those that cross any.
template <PrimitiveKind kind>
HWY_INLINE Lanes sort_by_clip_codes(const CullJob& job, const Ints (&indices)[3], Lanes& live) {
  Ints in_any = ints(0);
  Ints in_all = ints(-1);
  for (uint32_t corner = 0; corner < corner_count(kind); ++corner) {
    const Ints codes = hn::GatherIndex(IntTag(), reinterpret_cast<const int32_t*>(job.clip_codes), indices[corner]);
    in_any = in_any | codes;
    in_all = in_all & codes;
  }
  const Ints planes = ints(static_cast<int32_t>(job.pipeline.clip_planes));
  live = hn::And(live, (in_all & planes) == ints(0));
  return hn::AndNot((in_any & planes) == ints(0), live);
}

// The triangles whose only candidate sample is plainly outside them. In a fine mesh that is most of what is left.
HWY_INLINE Lanes miss_their_one_sample(const Points (&corners)[3], const Boxes& box, Lanes clockwise) {
  const Ints half = ints(kernels::subpixels / 2);
  const Points sample = {hn::ShiftLeft<subpixel_bits>(box.left) + half,
                         hn::ShiftLeft<subpixel_bits>(box.bottom) + half};
  Points to[3];
  Ints reach = (box.right ^ box.left) | (box.top ^ box.bottom);
  reach = hn::ShiftLeft<subpixel_bits + 1>(reach);
  for (size_t corner = 0; corner < 3; ++corner) {
    to[corner] = {corners[corner].x - sample.x, corners[corner].y - sample.y};
    reach = reach | hn::Abs(to[corner].x) | hn::Abs(to[corner].y);
  }
  const auto side = [](const Points& from, const Points& end) HWY_ATTR { return from.x * end.y - from.y * end.x; };
  const Ints sides[3] = {side(to[0], to[1]), side(to[1], to[2]), side(to[2], to[0])};
  const Ints worst = hn::IfThenElse(clockwise, hn::Neg(hn::Max(sides[0], hn::Max(sides[1], sides[2]))),
                                    hn::Min(sides[0], hn::Min(sides[1], sides[2])));
  // The box may be one pixel only because a scissor cut it, and then the products could overflow.
  return hn::And(worst < ints(0), reach < ints(2 * kernels::subpixels));
}

HWY_INLINE void cull_triangles(const Pipeline& pipeline, const VertexReader<PrimitiveKind::triangle>& vertices,
                               const Ints (&records)[3], Candidates& out) {
  const RasterState& raster = pipeline.raster;
  const Points a = vertices.points(0);
  const Points b = vertices.points(1);
  const Points c = vertices.points(2);
  out.boxes = triangle_boxes(pipeline, a, b, c, pipeline.bounds);

  const Floats area = signed_area(a, b, c);
  const Lanes clockwise = int_lanes(area < floats(0));
  const Lanes anticlockwise = int_lanes(area > floats(0));
  const Lanes front = raster.front_is_clockwise ? clockwise : anticlockwise;
  const Lanes back = raster.front_is_clockwise ? anticlockwise : clockwise;
  out.live = hn::And(out.live, hn::Or(front, back));
  if (raster.culls_front) out.live = hn::AndNot(front, out.live);
  if (raster.culls_back) out.live = hn::AndNot(back, out.live);
  if (pipeline.sample_reach == 0)
    out.live = hn::AndNot(miss_their_one_sample({a, b, c}, out.boxes, clockwise), out.live);
  out.labels = out.labels | hn::IfThenElseZero(back, ints(static_cast<int32_t>(kernels::back_facing_bit)));

  // Rotate the provoking vertex to the front, then make the other two run anticlockwise.
  const Ints second = raster.first_vertex_provokes ? records[1] : records[0];
  const Ints third = raster.first_vertex_provokes ? records[2] : records[1];
  out.corners[0] = raster.first_vertex_provokes ? records[0] : records[2];
  out.corners[1] = hn::IfThenElse(clockwise, third, second);
  out.corners[2] = hn::IfThenElse(clockwise, second, third);
}

HWY_INLINE void cull_lines(const Pipeline& pipeline, const VertexReader<PrimitiveKind::line>& vertices,
                           const Ints (&records)[3], Candidates& out) {
  const Points a = vertices.points(0);
  const Points b = vertices.points(1);
  out.boxes = line_boxes(pipeline, a, b, pipeline.bounds);
  out.live = hn::AndNot(hn::And(a.x == b.x, a.y == b.y), out.live);
  out.corners[0] = pipeline.raster.first_vertex_provokes ? records[0] : records[1];
  out.corners[1] = records[0];
  out.corners[2] = records[1];
}

// Outside OpenGL ES, a point is clipped by its centre, however wide it is (GL 4.6 core, 13.7).
HWY_INLINE void cull_points(const Pipeline& pipeline, const VertexReader<PrimitiveKind::point>& vertices,
                            const Ints (&records)[3], Candidates& out) {
  const Points centre = vertices.points(0);
  out.boxes = point_boxes(pipeline, centre, point_half_sizes(pipeline, vertices.records_of(0)),
                          pipeline.bounds_for(PrimitiveKind::point));
  for (Ints& corner : out.corners) corner = records[0];
  if (pipeline.raster.cuts_points_at_viewport) return;
  const Rect& view = pipeline.viewport;
  const auto is_outside = [](Ints at, int32_t low, int32_t high) HWY_ATTR {
    return hn::Or(at<ints(low * kernels::subpixels), at> ints(high * kernels::subpixels));
  };
  out.live = hn::AndNot(
      hn::Or(is_outside(centre.x, view.left, view.right), is_outside(centre.y, view.bottom, view.top)), out.live);
}

HWY_INLINE void append(const Candidates& candidates, Survivors& survivors) {
  constexpr int bits = std::countr_zero(tile_size);
  const Boxes& box = candidates.boxes;
  const Ints spans = hn::ShiftRight<bits>(box.left) | hn::ShiftLeft<8>(hn::ShiftRight<bits>(box.bottom)) |
                     hn::ShiftLeft<16>(hn::ShiftRight<bits>(box.right)) |
                     hn::ShiftLeft<24>(hn::ShiftRight<bits>(box.top));
  const uint32_t at = survivors.count;
  const auto keep = [&](Ints values, Survivors::Words& words) HWY_ATTR {
    return hn::CompressStore(values, candidates.live, IntTag(), reinterpret_cast<int32_t*>(&words[at]));
  };
  for (size_t corner = 0; corner < 3; ++corner) keep(candidates.corners[corner], survivors.corners[corner]);
  keep(candidates.labels, survivors.labels);
  survivors.count = at + static_cast<uint32_t>(keep(spans, survivors.spans));
}

template <PrimitiveKind kind>
CullProgress cull_kind(const CullJob& job, uint32_t first, Survivors& survivors) {
  const Mesh mesh = job.mesh;
  const auto record_of = [&mesh](Ints vertex) HWY_ATTR {
    return vertex * ints(static_cast<int32_t>(mesh.stride)) + ints(static_cast<int32_t>(mesh.records - mesh.block));
  };
  for (; first < mesh.primitive_count; first += lane_count) {
    if (survivors.count + lane_count > Survivors::capacity) return {first, false};
    Candidates candidates;
    candidates.live = hn::FirstN(IntTag(), HWY_MIN(mesh.primitive_count - first, lane_count));
    VertexReader<kind> vertices{mesh.corners + size_t{first} * corner_count(kind), mesh.records, mesh.stride};
    uint32_t last_indices[lane_count * corner_count(kind)];
    if (mesh.primitive_count - first < lane_count) {
      copy_and_pad(vertices.indices, (mesh.primitive_count - first) * corner_count(kind), last_indices);
      vertices.indices = last_indices;
    }
    Ints records[3];
    vertices.load_indices(records);

    intptr_t crossing = -1;
    if (job.clip_codes) {
      crossing = hn::FindFirstTrue(IntTag(), sort_by_clip_codes<kind>(job, records, candidates.live));
      if (crossing >= 0) candidates.live = hn::And(candidates.live, hn::FirstN(IntTag(), crossing));
    }
    if (!hn::AllFalse(IntTag(), candidates.live)) {
      for (uint32_t corner = 0; corner < corner_count(kind); ++corner) records[corner] = record_of(records[corner]);
      candidates.labels = mesh.labels ? hn::LoadU(IntTag(), reinterpret_cast<const int32_t*>(mesh.labels) + first)
                                      : hn::Iota(IntTag(), 0) + ints(static_cast<int32_t>(mesh.first_label + first));
      if constexpr (kind == PrimitiveKind::triangle) cull_triangles(job.pipeline, vertices, records, candidates);
      if constexpr (kind == PrimitiveKind::line) cull_lines(job.pipeline, vertices, records, candidates);
      if constexpr (kind == PrimitiveKind::point) cull_points(job.pipeline, vertices, records, candidates);
      if (kind != PrimitiveKind::triangle && mesh.provoking_vertices) {
        const Ints provoking = hn::LoadU(IntTag(), reinterpret_cast<const int32_t*>(mesh.provoking_vertices) + first);
        candidates.corners[0] = record_of(provoking);
      }
      candidates.live = hn::AndNot(is_empty(candidates.boxes), candidates.live);
      append(candidates, survivors);
    }
    if (crossing >= 0) return {first + static_cast<uint32_t>(crossing), true};
  }
  return {mesh.primitive_count, false};
}

CullProgress cull(const CullJob& job, uint32_t first, Survivors& survivors) {
  if (job.mesh.kind == PrimitiveKind::triangle) return cull_kind<PrimitiveKind::triangle>(job, first, survivors);
  if (job.mesh.kind == PrimitiveKind::line) return cull_kind<PrimitiveKind::line>(job, first, survivors);
  return cull_kind<PrimitiveKind::point>(job, first, survivors);
}

void measure_triangles(const Pipeline& pipeline, const Mesh& mesh, uint32_t first, std::span<TriangleFacts> facts) {
  for (size_t done = 0; done < facts.size(); done += lane_count) {
    const size_t count = HWY_MIN(facts.size() - done, lane_count);
    uint32_t indices[lane_count * 3];
    copy_and_pad(mesh.corners + 3 * (first + done), 3 * count, indices);
    const VertexReader<PrimitiveKind::triangle> vertices{indices, mesh.records, mesh.stride};
    Points corners[3];
    Floats depths[3];
    for (uint32_t corner = 0; corner < 3; ++corner) {
      const Corners loaded = load_corners(vertices.records_of(corner));
      corners[corner] = loaded.at;
      depths[corner] = loaded.depth;
    }
    const Floats area = signed_area(corners[0], corners[1], corners[2]);
    const Slopes slopes = depth_slopes(corners, depths, area);
    const Floats offset =
        hn::IfThenZeroElse(area == floats(0), polygon_offset(pipeline, slopes.x, slopes.y, greatest_of(depths)));
    float areas[lane_count];
    float offsets[lane_count];
    hn::StoreU(area, FloatTag(), areas);
    hn::StoreU(offset, FloatTag(), offsets);
    for (size_t lane = 0; lane < count; ++lane) facts[done + lane] = {areas[lane], offsets[lane]};
  }
}

constexpr CullFunctions cull_table = {cull, measure_triangles};

}  // namespace
}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::render {

const CullFunctions& cull_functions() {
  static const CullFunctions* const best = TESSERA_BEST_TARGET(cull_table);
  return *best;
}

}  // namespace tessera::render
#endif
