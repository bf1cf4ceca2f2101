#include "render/geometry/assembly.h"

#include <algorithm>
#include <numeric>

#include "base/check.h"
#include "kernels/program_layout.h"
#include "render/geometry/indices.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

using ir::PrimitiveKind;

struct TopologyInfo {
  PrimitiveKind kind;
  uint32_t corners;  // With the adjacent vertices.
  uint32_t step;     // The elements that each further primitive takes.
  bool repeats;      // Each pair of primitives is the pair before, moved along.
};

constexpr TopologyInfo topologies[] = {
    {PrimitiveKind::point, 1, 1, true},      // points
    {PrimitiveKind::line, 2, 2, true},       // lines
    {PrimitiveKind::line, 2, 1, false},      // line_loop
    {PrimitiveKind::line, 2, 1, true},       // line_strip
    {PrimitiveKind::triangle, 3, 3, true},   // triangles
    {PrimitiveKind::triangle, 3, 1, true},   // triangle_strip
    {PrimitiveKind::triangle, 3, 1, false},  // triangle_fan
    {PrimitiveKind::line, 4, 4, true},       // lines_adjacency
    {PrimitiveKind::line, 4, 1, true},       // line_strip_adjacency
    {PrimitiveKind::triangle, 6, 6, true},   // triangles_adjacency
    {PrimitiveKind::triangle, 6, 2, false},  // triangle_strip_adjacency
    {PrimitiveKind::triangle, 3, 4, true},   // quads
    {PrimitiveKind::triangle, 3, 2, true},   // quad_strip
    {PrimitiveKind::triangle, 3, 1, false},  // polygon
    {PrimitiveKind::point, 0, 0, true},      // patches, whose size is state
};

bool has_quads(Topology topology) { return topology == Topology::quads || topology == Topology::quad_strip; }

const TopologyInfo& info_of(Topology topology) { return topologies[static_cast<size_t>(topology)]; }

}  // namespace

PrimitiveKind kind_of(Topology topology) { return info_of(topology).kind; }

Assembler::Assembler(Topology topology, bool keeps_adjacency, bool first_vertex_provokes, uint32_t patch_vertices)
    : topology_(topology),
      first_vertex_provokes_(first_vertex_provokes),
      all_corners_(topology == Topology::patches ? patch_vertices : info_of(topology).corners),
      step_(topology == Topology::patches ? patch_vertices : info_of(topology).step),
      corners_(all_corners_) {
  if (keeps_adjacency || info_of(topology).corners <= 3) return;
  (corners_ == 4 ? first_corner_ : corner_step_) += 1;
  corners_ /= 2;
}

uint32_t Assembler::primitives_in(uint32_t run_length) const {
  if (has_quads(topology_)) return run_length < 4 ? 0 : 2 * ((run_length - 4) / step_ + 1);
  if (run_length < all_corners_) return 0;
  return (run_length - all_corners_) / step_ + (topology_ == Topology::line_loop ? 2 : 1);
}

bool Assembler::is_plain_list() const { return step_ == corners_ && all_corners_ == corners_; }

uint32_t* Assembler::assemble(const VertexRun& run, uint32_t first, uint32_t count, uint32_t* elements) const {
  if (is_plain_list()) {
    uint32_t* const end = elements + size_t{count} * corners_;
    std::iota(elements, end, run.first_element + first * corners_);
    return end;
  }
  const bool repeats = info_of(topology_).repeats && count > 8;
  uint32_t* next = elements;
  for (uint32_t primitive = first; primitive < first + (repeats ? 2 : count); ++primitive) {
    const std::array<uint32_t, 6> all = elements_of(primitive, run.length);
    for (uint32_t corner = 0; corner < corners_; ++corner) {
      *next++ = run.first_element + all[first_corner_ + corner * corner_step_];
    }
  }
  const std::span whole(elements, size_t{count} * corners_);
  if (repeats) index_functions().repeat(whole, next - elements, has_quads(topology_) ? step_ : 2 * step_);
  return elements + whole.size();
}

// Every other triangle of a strip swaps two vertices, to keep the winding; which two depends on the one that must stay
// in the provoking place (GL 4.6 core, 10.1 and table 13.2).
std::array<uint32_t, 6> Assembler::elements_of(uint32_t primitive, uint32_t run_length) const {
  const uint32_t at = primitive * step_;
  const uint32_t odd = primitive & 1;
  switch (topology_) {
    case Topology::line_loop: return {at, at + 1 == run_length ? 0 : at + 1};
    case Topology::triangle_strip:
      if (first_vertex_provokes_) return {at, at + 1 + odd, at + 2 - odd};
      return {at + odd, at + 1 - odd, at + 2};
    case Topology::triangle_fan:
      if (first_vertex_provokes_) return {at + 1, at + 2, 0};
      return {0, at + 1, at + 2};
    case Topology::quads:
    case Topology::quad_strip: return quad_elements(primitive);
    case Topology::polygon:
      if (first_vertex_provokes_) return {0, at + 1, at + 2};
      return {at + 1, at + 2, 0};
    case Topology::triangle_strip_adjacency: return strip_adjacency_elements(primitive, run_length);
    default: return {at, at + 1, at + 2, at + 3, at + 4, at + 5};
  }
}

// A quad is a fan of two triangles around its provoking vertex.
std::array<uint32_t, 6> Assembler::quad_elements(uint32_t primitive) const {
  const uint32_t at = primitive / 2 * step_;
  const uint32_t half = primitive % 2;
  const bool is_strip = topology_ == Topology::quad_strip;
  const std::array<uint32_t, 4> around = {at, at + 1, at + 2 + is_strip, at + 3 - is_strip};
  if (first_vertex_provokes_) return {around[0], around[1 + half], around[2 + half]};
  const uint32_t last = is_strip ? 2 : 3;
  return {around[(last + 1 + half) % 4], around[(last + 2 + half) % 4], around[last]};
}

PrimitivePlace Assembler::place_of(const VertexRun& run, uint32_t run_number, uint32_t primitive) const {
  PrimitivePlace place{.id = run.first_primitive + primitive};
  place.continues_strip = primitive != 0 && step_ < all_corners_ && corners_ == 2;
  place.obeys_edge_flags =
      topology_ == Topology::triangles || topology_ == Topology::quads || topology_ == Topology::polygon;
  if (!has_quads(topology_) && topology_ != Topology::polygon) return place;

  const bool is_first = has_quads(topology_) ? primitive % 2 == 0 : primitive == 0;
  const bool is_last = has_quads(topology_) ? primitive % 2 == 1 : primitive + 3 == run.length;
  place.id = has_quads(topology_) ? place.id / 2 : run_number;
  place.continues_strip = !is_first;
  place.outer_edges = first_vertex_provokes_ ? is_first | 2 | is_last << 2 : 1 | is_last << 1 | is_first << 2;
  return place;
}

// GL 4.6 core, table 10.1.
std::array<uint32_t, 6> Assembler::strip_adjacency_elements(uint32_t primitive, uint32_t run_length) const {
  const uint32_t at = 2 * primitive;
  const uint32_t before = primitive == 0 ? 1 : at - 2;
  const uint32_t after = primitive + 1 == primitives_in(run_length) ? at + 5 : at + 6;
  if (primitive % 2 == 0) return {at, before, at + 2, after, at + 4, at + 3};
  if (first_vertex_provokes_ && corners_ == 3) return {at, at + 3, at + 4, after, at + 2, before};
  return {at + 2, before, at, at + 3, at + 4, after};
}

bool needs_places_from(ir::Stage stage, const Pipeline& pipeline) {
  const kernels::ProgramLayout& layout = *pipeline.layout;
  if (stage == layout.last_stage) return pipeline.needs_places;
  if (stage == ir::Stage::vertex && layout.has_patches) return true;
  return layout.summaries[ir::Stage::geometry].reads(ir::SystemValue::primitive_id);
}

Assembler assembler_for(const DrawItem& draw) {
  const Pipeline& pipeline = *draw.pipeline;
  return {draw.topology, pipeline.layout->has_stage(ir::Stage::geometry), pipeline.raster.first_vertex_provokes,
          pipeline.patches.vertices};
}

std::vector<VertexRun> find_runs(const DrawItem& draw) {
  const Assembler assembler = assembler_for(draw);
  std::vector<VertexRun> runs;
  uint32_t primitives = 0;
  for (uint32_t start = 0; start < draw.count;) {
    const uint32_t end = index_functions().find_restart(draw, start);
    if (const uint32_t count = assembler.primitives_in(end - start)) {
      runs.push_back({start, end - start, primitives});
      primitives += count;
    }
    start = end + 1;
  }
  return runs;
}

}  // namespace tessera::render
