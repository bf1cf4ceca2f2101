#include "render/geometry/geometry_worker.h"

#include <algorithm>
#include <utility>

#include "base/profile.h"
#include "kernels/program_layout.h"
#include "render/geometry/culling.h"
#include "render/geometry/indices.h"
#include "render/geometry/polygon_drawer.h"
#include "render/geometry/primitive_log.h"
#include "render/kernel_sets.h"
#include "render/pipeline.h"

namespace tessera::render {

// Not defaulted where it is declared, so that making a worker does not zero its large arrays.
GeometryWorker::GeometryWorker() = default;

void GeometryWorker::reset(const TileGrid& grid) {
  vertices_.reset();
  passed_on_.reset();
  captured_.reset();
  viewports_source_ = nullptr;
  captures_.clear();
  survivors_.count = 0;
  binner_.reset(grid);
}

void GeometryWorker::control(PatchGroup& group) {
  const DrawItem& draw = *group.draw;
  run_control_stage(vertex_stage_.shade(draw, group.chunk, arena_for(draw, ir::Stage::vertex), clip_data_), group);
}

void GeometryWorker::run(const GeometrySchedule& schedule, const GeometryTask& task) {
  const profile::Timer timer(profile::Stage::binning);
  next_order_ = uint64_t{task.number} << 32;
  if (task.group) {
    if (task.piece->size_bound == 0) return;
    const DrawItem& draw = *task.group->draw;
    Arena& arena = arena_for(draw, ir::Stage::tess_evaluation);
    return amplify(draw, evaluation_stage_.shade(*task.group, *task.piece, arena, clip_data_));
  }
  for (uint32_t index = task.first_item; index < task.end_item; ++index) {
    const PassItem& item = schedule.item(index);
    if (item.clear) {
      binner_.add_clear({.item = item, .order = next_order_++});
    } else if (schedule.plan(index).chunk_count() > 0) {
      const Chunk chunk = schedule.plan(index).chunk(task.chunk);
      amplify(*item.draw, vertex_stage_.shade(*item.draw, chunk, arena_for(*item.draw, ir::Stage::vertex), clip_data_));
    }
  }
}

// Where the first shader of a chunk or a piece puts its vertices.
Arena& GeometryWorker::arena_for(const DrawItem& draw, ir::Stage stage) {
  if (stage == draw.pipeline->layout->last_stage) return vertices_;
  passed_on_.reset();
  return passed_on_;
}

// Takes a mesh through the geometry shader, if there is one, and on.
void GeometryWorker::amplify(const DrawItem& draw, const Mesh& mesh) {
  const kernels::ProgramLayout& layout = *draw.pipeline->layout;
  if (layout.last_stage != ir::Stage::geometry) {
    record_primitives(draw, mesh, 0);
    return rasterise(draw, mesh);
  }
  constexpr size_t batch_bytes = 256 << 10;  // To stay in the second-level cache.
  const auto step = static_cast<uint32_t>(std::max<size_t>(batch_bytes / amplified_bytes(layout) & ~size_t{15}, 16));
  for (uint32_t first = 0; first < mesh.primitive_count; first += step) {
    const Mesh vertices =
        geometry_stage_.shade(draw, mesh, first, std::min(step, mesh.primitive_count - first), vertices_);
    for_each_bit(layout.summaries[ir::Stage::geometry].streams & ~1U, [&](unsigned stream) {
      record_primitives(draw, geometry_stage_.assemble(draw, vertices, stream), stream);
    });
    const Mesh output = geometry_stage_.assemble(draw, vertices, 0);
    record_primitives(draw, output, 0);
    rasterise(draw, output);
  }
}

void GeometryWorker::record_primitives(const DrawItem& draw, const Mesh& mesh, uint32_t stream) {
  draw.pipeline->count(of_stream(Counter::primitives_generated, stream), mesh.primitive_count);
  if (draw.feedback && captures_stream(draw, stream))
    captures_.push_back(capture(draw, mesh, stream, next_order_++, captured_));
}

void GeometryWorker::rasterise(const DrawItem& draw, const Mesh& mesh) {
  const Pipeline& pipeline = *draw.pipeline;
  profile::add(profile::Tally::primitives, mesh.primitive_count);
  const uint64_t order_before = next_order_;
  if (mesh.primitive_count > 0 && !pipeline.raster.discards_primitives) {
    const Mesh kept = pipeline.layout->cull_distance_words.empty() ? mesh : filter_.cull_by_distance(pipeline, mesh);
    pipeline.count(Counter::clipping_inputs, mesh.primitive_count);
    pipeline.count(Counter::clipping_outputs, kept.primitive_count);
    if (draw.viewport_pipelines) {
      filter_.split_by_viewport(draw, kept, binner_.is_layered(), vertices_, [&](uint32_t viewport, const Mesh& part) {
        project_and_draw(draw_for_viewport(draw, viewport), part);
      });
    } else {
      project_and_draw(draw, kept);
    }
  }
  // Whole chunks face away or lie off the screen, and the next one can reuse their memory while it is in the cache.
  if (next_order_ == order_before) vertices_.rewind(mesh.records);
}

// The tiles know nothing of viewports: they see a draw for each.
const DrawItem& GeometryWorker::draw_for_viewport(const DrawItem& draw, uint32_t viewport) {
  if (std::exchange(viewports_source_, &draw) != &draw) viewport_draws_.fill(nullptr);
  if (!viewport_draws_[viewport]) {
    DrawItem* copy = captured_.copy(draw);
    copy->pipeline = draw.viewport_pipelines[viewport];
    viewport_draws_[viewport] = copy;
  }
  return *viewport_draws_[viewport];
}

void GeometryWorker::project_and_draw(const DrawItem& draw, const Mesh& mesh) {
  const Pipeline& pipeline = *draw.pipeline;
  if (!pipeline.log && pipeline.scissor.is_empty()) return;
  if (!pipeline.layout->last_stage_projects) {
    const kernels::ProjectionTarget target =
        clip_data_.target_for(pipeline.projection, mesh.records, mesh.vertex_count);
    draw.geometry_kernels->projection().run(&target, mesh.vertex_count);
  }
  draw_mesh(draw, mesh);
  bin_survivors();
}

const uint32_t* GeometryWorker::make_labels(const Pipeline& pipeline, const Mesh& mesh) {
  uint32_t* const labels = labels_.with_room_for(mesh.primitive_count);
  for (size_t primitive = 0; primitive < mesh.primitive_count; ++primitive) {
    labels[primitive] = mesh.places[primitive].id & pipeline.id_bits;
    if (mesh.kind != ir::PrimitiveKind::line) continue;
    // The start of the first strip may have been culled, and what this thread drew before must not show.
    if (primitive == 0 || !mesh.places[primitive].continues_strip) stipple_.restart();
    labels[primitive] |=
        stipple_.take_phase(pipeline, mesh, mesh.corners[2 * primitive], mesh.corners[2 * primitive + 1]);
  }
  return labels;
}

void GeometryWorker::draw_mesh(const DrawItem& draw, Mesh mesh) {
  const Pipeline& pipeline = *draw.pipeline;
  const std::span codes(clip_data_.codes(), mesh.vertex_count);
  const bool is_inside = (index_functions().bits_in_any(codes) & pipeline.clip_planes) == 0;
  if (!is_inside && (index_functions().bits_in_all(codes) & pipeline.clip_planes) != 0) return;
  if (mesh.places) mesh.labels = make_labels(pipeline, mesh);
  const uint32_t* const codes_to_mind = is_inside ? nullptr : codes.data();
  if (mesh.kind == ir::PrimitiveKind::triangle && (pipeline.log || !pipeline.fills_polygons)) {
    return draw_polygons(draw, mesh, codes_to_mind);
  }
  if (pipeline.log) return log_points_or_lines(draw, mesh);
  for (uint32_t next = 0; (next = cull(draw, mesh, codes_to_mind, next)) < mesh.primitive_count; ++next) {
    if (const std::optional<Mesh> part = clipper_.clip(draw, mesh, clip_data_, next, vertices_))
      cull(draw, *part, nullptr, 0);
  }
}

void GeometryWorker::draw_polygons(const DrawItem& draw, const Mesh& mesh, const uint32_t* clip_codes) {
  const auto sink = [&](const Mesh& primitives) { cull(draw, primitives, nullptr, 0); };
  PolygonDrawer drawer(*draw.pipeline, clip_data_, stipple_, sink);
  for (uint32_t next = 0; (next = drawer.draw_triangles(mesh, clip_codes, next, vertices_)) < mesh.primitive_count;
       ++next) {
    const std::optional<Mesh> part = clipper_.clip(draw, mesh, clip_data_, next, vertices_);
    if (part) drawer.draw_clipped(*part, clipper_);
  }
}

void GeometryWorker::log_points_or_lines(const DrawItem& draw, const Mesh& mesh) {
  const Pipeline& pipeline = *draw.pipeline;
  const uint32_t corners_each = corner_count(mesh.kind);
  for (uint32_t primitive = 0; primitive < mesh.primitive_count; ++primitive) {
    const std::span ends(mesh.corners + size_t{primitive} * corners_each, corners_each);
    const uint32_t first_code = clip_data_.codes()[ends.front()] & pipeline.clip_planes;
    const uint32_t last_code = clip_data_.codes()[ends.back()] & pipeline.clip_planes;
    if ((first_code & last_code) != 0) continue;
    const bool continues_strip = mesh.places[primitive].continues_strip;
    if ((first_code | last_code) == 0) {
      const uint32_t provoking = pipeline.raster.first_vertex_provokes ? ends.front() : ends.back();
      log_primitive(pipeline, {mesh, clip_data_, ends, provoking, false, continues_strip});
    } else if (const std::optional<Mesh> part = clipper_.clip(draw, mesh, clip_data_, primitive, vertices_)) {
      log_primitive(pipeline, {*part, clipper_.clip_data(), clipper_.vertices(), 0, false, continues_strip});
    }
  }
}

// Culls from primitive `first` on. Returns the next primitive that needs clipping, or the mesh's count.
uint32_t GeometryWorker::cull(const DrawItem& draw, const Mesh& mesh, const uint32_t* clip_codes, uint32_t first) {
  if (batch_.vertices != mesh.block || batch_.kind != mesh.kind) bin_survivors();
  batch_ = {.item = {.draw = &draw}, .vertices = mesh.block, .kind = mesh.kind};
  while (true) {
    const CullProgress progress = cull_functions().cull({*draw.pipeline, mesh, clip_codes}, first, survivors_);
    first = progress.next_primitive;
    if (progress.needs_clipping || first == mesh.primitive_count) return first;
    bin_survivors();
  }
}

void GeometryWorker::bin_survivors() {
  if (survivors_.count == 0) return;
  profile::add(profile::Tally::binned_primitives, survivors_.count);
  batch_.order = next_order_++;
  binner_.add_primitives(batch_, survivors_);
  survivors_.count = 0;
}

}  // namespace tessera::render
