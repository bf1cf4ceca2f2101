#include "render/geometry/geometry_worker.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/profile.h"
#include "kernels/fragment_lanes.h"
#include "kernels/program_layout.h"
#include "render/geometry/culling.h"
#include "render/geometry/indices.h"
#include "render/kernel_sets.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

void log_primitive(const Pipeline& pipeline, const Mesh& mesh, const ClipData& clip_data,
                   std::span<const uint32_t> vertices, bool is_back_facing, bool continues_strip) {
  PrimitiveLog& log = *pipeline.log;
  const kernels::Projection& projection = pipeline.projection;
  log.entries.push_back({static_cast<uint32_t>(vertices.size()), is_back_facing, !continues_strip});
  for (const uint32_t vertex : vertices) {
    const float w = clip_data.position(vertex, 3);
    for (size_t axis = 0; axis < 2; ++axis) {  // The header's have been snapped.
      log.words.push_back(clip_data.position(vertex, axis) / w * projection.scale[axis] + projection.offset[axis]);
    }
    log.words.push_back(std::clamp(mesh.header(vertex).z, pipeline.min_depth, pipeline.max_depth));
    log.words.push_back(w);
    for (const ir::CapturedWord& captured : pipeline.layout->program->feedback.words) {
      const std::optional<uint32_t> word = pipeline.layout->raster_inputs.word_of(captured.slot);
      log.words.push_back(word ? mesh.word(vertex, *word) : 0);
    }
  }
}

constexpr auto vertices_in_order = [] {
  std::array<uint32_t, Clipper::max_vertices> vertices{};
  std::iota(vertices.begin(), vertices.end(), 0);
  return vertices;
}();

}  // namespace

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
  draw_mesh(draw, mesh, clip_data_);
  bin_survivors();
}

const uint32_t* GeometryWorker::make_labels(const Pipeline& pipeline, const Mesh& mesh) {
  uint32_t* const labels = labels_.with_room_for(mesh.primitive_count);
  for (uint32_t primitive = 0; primitive < mesh.primitive_count; ++primitive) {
    labels[primitive] = mesh.places[primitive].id & pipeline.id_bits;
    if (mesh.kind != ir::PrimitiveKind::line) continue;
    if (!mesh.places[primitive].continues_strip) stipple_counter_ = 0;
    labels[primitive] |= take_stipple_phase(pipeline, mesh, mesh.corners + size_t{2} * primitive);
  }
  return labels;
}

// The label bits that start a line's stipple where the line before left off.
uint32_t GeometryWorker::take_stipple_phase(const Pipeline& pipeline, const Mesh& mesh, const uint32_t* ends) {
  if (!pipeline.raster.stipples_lines) return 0;
  const float width = std::abs(mesh.header(ends[1]).x - mesh.header(ends[0]).x);
  const float height = std::abs(mesh.header(ends[1]).y - mesh.header(ends[0]).y);
  const float length =
      pipeline.draws_lines_as_rectangles ? std::sqrt(width * width + height * height) : std::max(width, height);
  const uint32_t phase = stipple_counter_ % (16U * pipeline.raster.line_stipple_factor);
  stipple_counter_ = phase + static_cast<uint32_t>(std::lround(length));
  return phase << kernels::stipple_phase_shift;
}

void GeometryWorker::draw_mesh(const DrawItem& draw, Mesh mesh, const ClipData& clip_data) {
  const Pipeline& pipeline = *draw.pipeline;
  const std::span codes(clip_data.codes(), mesh.vertex_count);
  const bool is_inside = (index_functions().bits_in_any(codes) & pipeline.clip_planes) == 0;
  if (!is_inside && (index_functions().bits_in_all(codes) & pipeline.clip_planes) != 0) return;
  if (mesh.places) mesh.labels = make_labels(pipeline, mesh);

  // Outlines need vertices of their own, for the triangle's flat varyings and offset. The clipper makes those.
  const bool all_need_clipper = pipeline.log || (mesh.kind == ir::PrimitiveKind::triangle && !pipeline.fills_polygons);
  for (uint32_t primitive = 0; primitive < mesh.primitive_count; ++primitive) {
    if (!all_need_clipper) primitive = cull(draw, mesh, is_inside ? nullptr : codes.data(), primitive);
    if (primitive < mesh.primitive_count) draw_clipped(draw, mesh, clip_data, primitive);
  }
}

void GeometryWorker::draw_clipped(const DrawItem& draw, const Mesh& mesh, const ClipData& clip_data,
                                  uint32_t primitive) {
  const Pipeline& pipeline = *draw.pipeline;
  const std::optional<Mesh> clipped = clipper_.clip(draw, mesh, clip_data, primitive, vertices_);
  if (!clipped) return;
  if (mesh.kind == ir::PrimitiveKind::triangle && (pipeline.log || !pipeline.fills_polygons)) {
    draw_polygon(draw, *clipped, mesh.places[primitive].continues_strip);
  } else if (pipeline.log) {
    log_primitive(pipeline, *clipped, clipper_.clip_data(), std::span(vertices_in_order).first(clipped->vertex_count),
                  false, mesh.places[primitive].continues_strip);
  } else {
    cull(draw, *clipped, nullptr, 0);
  }
  if (pipeline.log) vertices_.rewind(clipped->records);
}

void GeometryWorker::draw_polygon(const DrawItem& draw, const Mesh& polygon, bool continues_strip) {
  const Pipeline& pipeline = *draw.pipeline;
  const RasterState& raster = pipeline.raster;
  const auto [area, depth_offset] = cull_functions().measure_polygon(pipeline, polygon);
  const bool is_front = raster.front_is_clockwise ? area < 0 : area > 0;
  if (is_front ? raster.culls_front : raster.culls_back) return;

  const PolygonMode mode = is_front ? raster.front_mode : raster.back_mode;
  if (mode != PolygonMode::fill) {
    if (raster.offsets_polygons[static_cast<size_t>(mode)] && !pipeline.log) {
      for (uint32_t vertex = 0; vertex < polygon.vertex_count; ++vertex) polygon.header(vertex).z += depth_offset;
    }
    const ir::PrimitiveKind kind = mode == PolygonMode::line ? ir::PrimitiveKind::line : ir::PrimitiveKind::point;
    draw_outline(draw, polygon, kind, is_front, continues_strip);
  } else if (pipeline.log) {
    log_primitive(pipeline, polygon, clipper_.clip_data(), std::span(vertices_in_order).first(polygon.vertex_count),
                  !is_front, false);
  } else {
    cull(draw, polygon, nullptr, 0);
  }
}

void GeometryWorker::draw_outline(const DrawItem& draw, Mesh polygon, ir::PrimitiveKind kind, bool is_front,
                                  bool continues_strip) {
  const Pipeline& pipeline = *draw.pipeline;
  const uint32_t label = polygon.label(0) | (is_front ? 0 : kernels::back_facing_bit);
  std::array<uint32_t, 2 * Clipper::max_vertices + Scratch<uint32_t>::padding> corners;
  std::array<uint32_t, Clipper::max_vertices + Scratch<uint32_t>::padding> labels;
  if (!continues_strip) stipple_counter_ = 0;
  uint32_t count = 0;
  for_each_bit(clipper_.outline(), [&](unsigned vertex) {
    uint32_t* const ends = &corners[size_t{count} * corner_count(kind)];
    ends[0] = vertex;
    ends[1] = (vertex + 1) % polygon.vertex_count;
    if (pipeline.log) {
      log_primitive(pipeline, polygon, clipper_.clip_data(), {ends, corner_count(kind)}, !is_front,
                    continues_strip || count > 0);
    }
    labels[count++] = label | take_stipple_phase(pipeline, polygon, ends);
  });
  polygon.kind = kind;
  polygon.corners = corners.data();
  polygon.labels = labels.data();
  polygon.primitive_count = count;
  if (!pipeline.log) cull(draw, polygon, nullptr, 0);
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
