#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/arena.h"
#include "render/geometry/binner.h"
#include "render/geometry/clipper.h"
#include "render/geometry/feedback.h"
#include "render/geometry/geometry_stage.h"
#include "render/geometry/line_stipple.h"
#include "render/geometry/primitive_filter.h"
#include "render/geometry/schedule.h"
#include "render/geometry/tessellation_stages.h"
#include "render/geometry/vertex_stage.h"

namespace tessera::render {

// One thread's share of a pass's geometry: takes tasks from indices to bins, and holds the results for the tiles.
class GeometryWorker {
 public:
  GeometryWorker();

  // Lets go of the results.
  void reset(const TileGrid& grid);
  void control(PatchGroup& group);
  void run(const GeometrySchedule& schedule, const GeometryTask& task);

  const Bins& bins() const { return binner_.bins(); }
  const std::vector<Capture>& captures() const { return captures_; }
  size_t bytes_used() const { return vertices_.bytes_used() + binner_.bytes_used() + captured_.bytes_used(); }

 private:
  Arena& arena_for(const DrawItem& draw, ir::Stage stage);
  void amplify(const DrawItem& draw, const Mesh& mesh);
  void record_primitives(const DrawItem& draw, const Mesh& mesh, uint32_t stream);
  void rasterise(const DrawItem& draw, const Mesh& mesh);
  const DrawItem& draw_for_viewport(const DrawItem& draw, uint32_t viewport);
  void project_and_draw(const DrawItem& draw, const Mesh& mesh);
  const uint32_t* make_labels(const Pipeline& pipeline, const Mesh& mesh);
  void draw_mesh(const DrawItem& draw, Mesh mesh);
  void draw_polygons(const DrawItem& draw, const Mesh& mesh, const uint32_t* clip_codes);
  void log_points_or_lines(const DrawItem& draw, const Mesh& mesh);
  uint32_t cull(const DrawItem& draw, const Mesh& mesh, const uint32_t* clip_codes, uint32_t first);
  void bin_survivors();

  VertexStage vertex_stage_;
  EvaluationStage evaluation_stage_;
  GeometryStage geometry_stage_;
  PrimitiveFilter filter_;
  ClipData clip_data_;
  Clipper clipper_;
  Binner binner_;
  Arena vertices_;
  Arena passed_on_;  // The vertices of one chunk, between two shaders.
  Arena captured_;   // And copies of draws.
  const DrawItem* viewports_source_ = nullptr;
  std::array<const DrawItem*, viewport_count> viewport_draws_{};
  std::vector<Capture> captures_;
  Scratch<uint32_t> labels_;
  StippleCounter stipple_;
  uint64_t next_order_ = 0;
  Batch batch_;  // The survivors'.
  Survivors survivors_;
};

}  // namespace tessera::render
