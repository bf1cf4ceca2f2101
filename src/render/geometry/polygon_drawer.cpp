#include "render/geometry/polygon_drawer.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/arithmetic.h"
#include "render/geometry/primitive_log.h"

namespace tessera::render {
namespace {

using ir::PrimitiveKind;

bool offsets(const Pipeline& pipeline, PolygonMode mode) {
  return mode != PolygonMode::fill && !pipeline.log && pipeline.raster.offsets_polygons[static_cast<size_t>(mode)];
}

}  // namespace

uint32_t PolygonDrawer::draw_triangles(const Mesh& mesh, const uint32_t* clip_codes, uint32_t first, Arena& arena) {
  uint32_t end = first;
  for (; end < mesh.primitive_count; ++end) {
    uint32_t in_any = 0;
    uint32_t in_all = clip_codes ? pipeline_.clip_planes : 0;
    for (size_t corner = 0; clip_codes && corner < 3; ++corner) {
      const uint32_t code = clip_codes[mesh.corners[size_t{3} * end + corner]] & pipeline_.clip_planes;
      in_any |= code;
      in_all &= code;
    }
    if (in_any == 0 && end - first < capacity) continue;
    draw_inside(mesh, first, end - first, arena);
    if (in_any != 0) reach(mesh, end);
    if (in_any != 0 && in_all == 0) return end;
    first = in_any == 0 ? end : end + 1;
  }
  draw_inside(mesh, first, end - first, arena);
  return end;
}

void PolygonDrawer::draw_inside(const Mesh& triangles, uint32_t first, uint32_t count, Arena& arena) {
  if (count == 0) return;
  const RasterState& raster = pipeline_.raster;
  std::array<TriangleFacts, capacity> facts;
  cull_functions().measure_triangles(pipeline_, triangles, first, std::span(facts).first(count));
  made_ = triangles;
  made_.primitive_count = 0;
  // An offset belongs to one triangle, which therefore cannot share its vertices.
  const bool copies_vertices = offsets(pipeline_, raster.front_mode) || offsets(pipeline_, raster.back_mode);
  if (copies_vertices) {
    made_.vertex_count = 3 * count;
    made_.allocate_records(arena);
  }
  for (uint32_t at = 0; at < count; ++at) {
    const uint32_t primitive = first + at;
    std::array<uint32_t, 3> vertices;
    for (uint32_t corner = 0; corner < 3; ++corner) {
      const uint32_t shared = triangles.corners[size_t{3} * primitive + corner];
      vertices[corner] = copies_vertices ? 3 * at + corner : shared;
      if (copies_vertices) std::memcpy(made_.record(vertices[corner]), triangles.record(shared), triangles.stride);
    }
    reach(triangles, primitive);
    draw({.clip_data = clip_data_,
          .vertices = vertices,
          .provoking_vertex = raster.first_vertex_provokes ? vertices.front() : vertices.back(),
          .outline = outline_of(*pipeline_.layout, triangles, primitive),
          .label = triangles.label(primitive),
          .facts = facts[at]});
  }
  flush();
}

// The largest triangle of the fan stands for the polygon's plane.
void PolygonDrawer::draw_clipped(const Mesh& polygon, const Clipper& clipper) {
  std::array<TriangleFacts, Clipper::max_vertices> room;
  const std::span fan = std::span(room).first(polygon.primitive_count);
  cull_functions().measure_triangles(pipeline_, polygon, 0, fan);
  made_ = polygon;
  made_.primitive_count = 0;
  draw({.clip_data = clipper.clip_data(),
        .vertices = clipper.vertices(),
        .provoking_vertex = 0,
        .outline = clipper.outline(),
        .label = polygon.label(0),
        .facts = std::ranges::max(fan, {}, [](const TriangleFacts& facts) { return std::abs(facts.area); })});
  flush();
}

void PolygonDrawer::draw(const Polygon& polygon) {
  const RasterState& raster = pipeline_.raster;
  const bool is_front = raster.front_is_clockwise ? polygon.facts.area < 0 : polygon.facts.area > 0;
  if (is_front ? raster.culls_front : raster.culls_back) return;

  const PolygonMode mode = is_front ? raster.front_mode : raster.back_mode;
  const std::span vertices = polygon.vertices;
  if (offsets(pipeline_, mode)) {
    for (const uint32_t vertex : vertices) made_.header(vertex).z += polygon.facts.depth_offset;
  }
  if (mode != PolygonMode::fill) {
    draw_outline(polygon, mode == PolygonMode::line ? PrimitiveKind::line : PrimitiveKind::point, is_front);
  } else if (pipeline_.log) {
    log_primitive(pipeline_, {made_, polygon.clip_data, vertices, polygon.provoking_vertex, !is_front, false});
  } else {
    for (size_t last = 2; last < vertices.size(); ++last) {
      add(PrimitiveKind::triangle, {vertices[0], vertices[last - 1], vertices[last]}, 0, polygon.label);
    }
  }
}

void PolygonDrawer::draw_outline(const Polygon& polygon, PrimitiveKind kind, bool is_front) {
  const uint32_t label = polygon.label | (is_front ? 0 : kernels::back_facing_bit);
  bool continues_strip = !std::exchange(starts_outline_, false);
  if (!continues_strip) stipple_.restart();
  for_each_bit(polygon.outline, [&](unsigned at) {
    const std::array<uint32_t, 3> ends = {polygon.vertices[at],
                                          polygon.vertices[at + 1 == polygon.vertices.size() ? 0 : at + 1]};
    if (pipeline_.log) {
      log_primitive(pipeline_, {made_, polygon.clip_data, std::span(ends).first(corner_count(kind)),
                                polygon.provoking_vertex, !is_front, std::exchange(continues_strip, true)});
    } else {
      add(kind, ends, polygon.provoking_vertex, label | stipple_.take_phase(pipeline_, made_, ends[0], ends[1]));
    }
  });
}

inline void PolygonDrawer::add(PrimitiveKind kind, const std::array<uint32_t, 3>& corners, uint32_t provoking_vertex,
                               uint32_t label) {
  if (kind != made_.kind || made_.primitive_count == capacity) flush();
  made_.kind = kind;
  const uint32_t at = made_.primitive_count++;
  for (size_t corner = 0; corner < 3; ++corner) corners_[size_t{at} * corner_count(kind) + corner] = corners[corner];
  provoking_vertices_[at] = provoking_vertex;
  labels_[at] = label;
}

void PolygonDrawer::flush() {
  if (made_.primitive_count == 0) return;
  made_.corners = corners_.data();
  made_.provoking_vertices = made_.kind == PrimitiveKind::triangle ? nullptr : provoking_vertices_.data();
  made_.labels = labels_.data();
  sink_(made_);
  made_.primitive_count = 0;
}

}  // namespace tessera::render
