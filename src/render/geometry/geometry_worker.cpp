#include "render/geometry/geometry_worker.h"

#include <cstring>

#include "kernels/fragment_lanes.h"
#include "render/geometry/culling.h"
#include "render/geometry/indices.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

bool fills_polygons(const RasterState& raster) {
  return (raster.culls_front || raster.front_mode == PolygonMode::fill) &&
         (raster.culls_back || raster.back_mode == PolygonMode::fill);
}

void offset_depth(const Mesh& mesh, float offset) {
  for (uint32_t vertex = 0; vertex < mesh.vertex_count; ++vertex) {
    reinterpret_cast<kernels::VertexHeader*>(mesh.record(vertex))->z += offset;
  }
}

}  // namespace

// Not defaulted where it is declared, so that making a worker does not zero its large arrays.
GeometryWorker::GeometryWorker() = default;

void GeometryWorker::reset(const TileGrid& grid) {
  vertices_.reset();
  captured_.reset();
  captures_.clear();
  survivors_.count = 0;
  binner_.reset(grid);
}

void GeometryWorker::run(const GeometrySchedule& schedule, const GeometryTask& task) {
  next_order_ = uint64_t{task.number} << 32;
  for (uint32_t index = task.first_item; index < task.end_item; ++index) {
    const PassItem& item = schedule.item(index);
    if (item.clear) {
      binner_.add_clear({.item = item, .order = next_order_++});
    } else if (schedule.plan(index).chunk_count() > 0) {
      draw_chunk(*item.draw, schedule.plan(index).chunk(task.chunk));
    }
  }
}

void GeometryWorker::draw_chunk(const DrawItem& draw, const Chunk& chunk) {
  const Pipeline& pipeline = *draw.pipeline;
  const Mesh mesh = stages_.shade(draw, chunk, vertices_);
  if (Query* query = pipeline.queries[Counter::primitives_generated]) query->value += mesh.primitive_count;
  if (draw.feedback) captures_.push_back(capture(draw, mesh, next_order_++, captured_));

  const uint64_t order_before = next_order_;
  if (mesh.primitive_count > 0 && !pipeline.raster.discards_primitives && !pipeline.scissor.is_empty()) {
    draw_mesh(draw, mesh, stages_.project(draw, mesh));
    bin_survivors();
  }
  // Whole chunks face away or lie off the screen, and the next one can reuse their memory while it is in the cache.
  if (next_order_ == order_before) vertices_.rewind(mesh.records);
}

void GeometryWorker::draw_mesh(const DrawItem& draw, const Mesh& mesh, const ClipData& clip_data) {
  const uint32_t planes = draw.pipeline->clip_planes;
  const std::span codes(clip_data.codes(), mesh.vertex_count);
  const bool is_inside = (index_functions().bits_in_any(codes) & planes) == 0;
  if (!is_inside && (index_functions().bits_in_all(codes) & planes) != 0) return;

  // Outlines need vertices of their own, for the triangle's flat varyings and offset. The clipper makes those.
  const bool all_need_clipper = mesh.kind == ir::PrimitiveKind::triangle && !fills_polygons(draw.pipeline->raster);
  for (uint32_t primitive = 0; primitive < mesh.primitive_count; ++primitive) {
    if (!all_need_clipper) primitive = cull(draw, mesh, is_inside ? nullptr : codes.data(), 1, primitive);
    if (primitive < mesh.primitive_count) draw_clipped(draw, mesh, clip_data, primitive);
  }
}

void GeometryWorker::draw_clipped(const DrawItem& draw, const Mesh& mesh, const ClipData& clip_data,
                                  uint32_t primitive) {
  const std::optional<Mesh> clipped = clipper_.clip(draw, mesh, clip_data, primitive, vertices_);
  if (!clipped) return;
  if (mesh.kind == ir::PrimitiveKind::triangle && !fills_polygons(draw.pipeline->raster)) {
    draw_in_polygon_mode(draw, *clipped);
  } else {
    cull(draw, *clipped, nullptr, 0, 0);
  }
}

void GeometryWorker::draw_in_polygon_mode(const DrawItem& draw, Mesh polygon) {
  const RasterState& raster = draw.pipeline->raster;
  const auto [area, depth_offset] = cull_functions().measure_polygon(*draw.pipeline, polygon);
  const bool is_front = raster.front_is_clockwise ? area < 0 : area > 0;
  if (is_front ? raster.culls_front : raster.culls_back) return;

  const PolygonMode mode = is_front ? raster.front_mode : raster.back_mode;
  std::array<uint32_t, 2 * Clipper::max_vertices + Scratch<uint32_t>::padding> corners{};
  if (mode != PolygonMode::fill) {
    if (raster.offsets_polygons[static_cast<size_t>(mode)]) offset_depth(polygon, depth_offset);
    const Assembler assembler(mode == PolygonMode::line ? Topology::line_loop : Topology::points, false, false);
    assembler.assemble({.length = polygon.vertex_count}, 0, polygon.vertex_count, corners.data());
    polygon.kind = mode == PolygonMode::line ? ir::PrimitiveKind::line : ir::PrimitiveKind::point;
    polygon.corners = corners.data();
    polygon.primitive_count = polygon.vertex_count;
    if (!is_front) polygon.first_label |= kernels::back_facing_bit;
  }
  cull(draw, polygon, nullptr, 0, 0);
}

// Culls from primitive `first` on. Returns the next primitive that needs clipping, or the mesh's count.
uint32_t GeometryWorker::cull(const DrawItem& draw, const Mesh& mesh, const uint32_t* clip_codes, uint32_t label_step,
                              uint32_t first) {
  if (batch_.vertices != mesh.block || batch_.kind != mesh.kind) bin_survivors();
  batch_ = {.item = {.draw = &draw}, .vertices = mesh.block, .kind = mesh.kind};
  while (true) {
    const CullProgress progress =
        cull_functions().cull({*draw.pipeline, mesh, clip_codes, label_step}, first, survivors_);
    first = progress.next_primitive;
    if (progress.needs_clipping || first == mesh.primitive_count) return first;
    bin_survivors();
  }
}

void GeometryWorker::bin_survivors() {
  if (survivors_.count == 0) return;
  batch_.order = next_order_++;
  binner_.add_primitives(batch_, survivors_);
  survivors_.count = 0;
}

}  // namespace tessera::render
