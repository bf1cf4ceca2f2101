#include "render/geometry/clipper.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "base/arithmetic.h"
#include "render/kernel_sets.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

using kernels::VertexLayout;

// In doubles, since a primitive may reach millions of times further than the part of it that shows.
struct ClipVertex {
  std::array<double, 4 + ir::max_clip_distances> coordinates;  // The position, then the clip distances.
  std::array<double, 3> weights;                               // Of the primitive's own corners.
  bool starts_outline;
};

struct Polygon {
  std::array<ClipVertex, Clipper::max_vertices> vertices;
  uint32_t count = 0;

  // Rounding can make a polygon slightly concave, and so give it more vertices than geometry allows.
  void add(const ClipVertex& vertex) {
    if (count < vertices.size()) vertices[count++] = vertex;
  }
};

constexpr auto fan_corners = [] {
  std::array<uint32_t, 3 * Clipper::max_vertices + Scratch<uint32_t>::padding> corners{};
  for (uint32_t triangle = 0; triangle + 2 < Clipper::max_vertices; ++triangle) {
    corners[3 * triangle + 1] = triangle + 1;
    corners[3 * triangle + 2] = triangle + 2;
  }
  return corners;
}();

constexpr auto vertices_in_order = [] {
  std::array<uint32_t, Clipper::max_vertices> vertices{};
  std::iota(vertices.begin(), vertices.end(), 0);
  return vertices;
}();

// Not negative on the inside.
double distance_to(uint32_t plane, const ClipVertex& vertex, const kernels::Projection& projection) {
  const auto& at = vertex.coordinates;
  switch (plane) {
    case kernels::clip_w: return at[3] - kernels::least_w;
    case kernels::clip_near: return at[2] - at[3] * projection.near_plane;
    case kernels::clip_far: return at[3] - at[2];
    case kernels::clip_left: return at[0] - at[3] * projection.guard_band[0];
    case kernels::clip_right: return at[3] * projection.guard_band[1] - at[0];
    case kernels::clip_bottom: return at[1] - at[3] * projection.guard_band[2];
    case kernels::clip_top: return at[3] * projection.guard_band[3] - at[1];
    default: return at[VertexLayout::first_clip_distance + plane];
  }
}

// Always from the inside outwards, so that two triangles which share an edge cut it at the same point.
ClipVertex intersect(const ClipVertex& inside, const ClipVertex& outside, double t, bool starts_outline) {
  ClipVertex cut;
  cut.starts_outline = starts_outline;
  for (size_t at = 0; at < cut.coordinates.size(); ++at) {
    cut.coordinates[at] = inside.coordinates[at] + t * (outside.coordinates[at] - inside.coordinates[at]);
  }
  for (size_t at = 0; at < cut.weights.size(); ++at) {
    cut.weights[at] = inside.weights[at] + t * (outside.weights[at] - inside.weights[at]);
  }
  return cut;
}

// Sutherland and Hodgman's step. A line is a polygon that is not closed.
void cut_by_plane(const Polygon& from, uint32_t plane, const kernels::Projection& projection, bool is_closed,
                  Polygon& to) {
  to.count = 0;
  for (uint32_t index = 0; index < from.count; ++index) {
    const ClipVertex& start = from.vertices[index];
    const double at_start = distance_to(plane, start, projection);
    if (at_start >= 0) to.add(start);
    if (!is_closed && index + 1 == from.count) break;
    const ClipVertex& end = from.vertices[(index + 1) % from.count];
    const double at_end = distance_to(plane, end, projection);
    if (at_start > 0 && at_end < 0) to.add(intersect(start, end, at_start / (at_start - at_end), true));
    if (at_end > 0 && at_start < 0) to.add(intersect(end, start, at_end / (at_end - at_start), start.starts_outline));
  }
}

// The primitive that is being clipped.
struct Source {
  const kernels::ProgramLayout& layout;
  const Mesh& mesh;
  const ClipData& clip_data;
  std::span<const uint32_t> corners;
  uint32_t provoking_vertex;
  uint32_t outline;

  ClipVertex corner(size_t index) const {
    ClipVertex vertex{};
    for (size_t axis = 0; axis < 4; ++axis) vertex.coordinates[axis] = clip_data.position(corners[index], axis);
    const size_t end = VertexLayout::first_clip_distance + layout.raster_inputs.clip_distance_count();
    for (size_t word = VertexLayout::first_clip_distance; word < end; ++word) {
      vertex.coordinates[word] = mesh.word(corners[index], word);
    }
    vertex.weights[index] = 1;
    vertex.starts_outline = (outline >> index & 1) != 0;
    return vertex;
  }

  // A varying that is linear in the window is, times w, linear in clip space.
  float interpolate(size_t word, const ClipVertex& vertex, bool is_linear_in_window) const {
    double sum = 0;
    for (size_t index = 0; index < corners.size(); ++index) {
      if (vertex.weights[index] == 0) continue;
      const double scale = is_linear_in_window ? clip_data.position(corners[index], 3) / vertex.coordinates[3] : 1;
      sum += vertex.weights[index] * scale * mesh.word(corners[index], word);
    }
    return static_cast<float>(sum);
  }

  void write_record(const ClipVertex& vertex, std::byte* record) const {
    std::memcpy(record, mesh.record(provoking_vertex), mesh.stride);
    const std::vector<uint16_t>& slots = layout.raster_inputs.slots();
    for (size_t word = 0; word < slots.size(); ++word) {
      const ir::Interpolation interpolation = layout.varyings[slots[word]].interpolation;
      if (interpolation == ir::Interpolation::flat) continue;
      const float value = word < 4 ? static_cast<float>(vertex.coordinates[word])
                                   : interpolate(word, vertex, interpolation == ir::Interpolation::linear);
      std::memcpy(record + word * sizeof value, &value, sizeof value);
    }
  }
};

}  // namespace

uint32_t outline_of(const kernels::ProgramLayout& layout, const Mesh& mesh, uint32_t primitive) {
  const PrimitivePlace& place = mesh.places[primitive];
  const std::optional<uint32_t> flag = layout.raster_inputs.word_of(ir::vertex_slot::edge_flag);
  uint32_t outline = place.outer_edges;
  for (uint32_t corner = 0; flag && place.obeys_edge_flags && corner < 3; ++corner) {
    if (mesh.word(mesh.corners[size_t{3} * primitive + corner], *flag) == 0) outline &= ~(1U << corner);
  }
  return outline;
}

std::optional<Mesh> Clipper::clip(const DrawItem& draw, const Mesh& mesh, const ClipData& clip_data, uint32_t primitive,
                                  Arena& arena) {
  const Pipeline& pipeline = *draw.pipeline;
  const std::span corners(mesh.corners + size_t{primitive} * corner_count(mesh.kind), corner_count(mesh.kind));
  const Source source{*pipeline.layout,
                      mesh,
                      clip_data,
                      corners,
                      pipeline.raster.first_vertex_provokes ? corners.front() : corners.back(),
                      mesh.places ? outline_of(*pipeline.layout, mesh, primitive) : 0};
  const bool is_triangle = mesh.kind == ir::PrimitiveKind::triangle;

  std::array<Polygon, 2> polygons;
  Polygon* polygon = &polygons[0];
  Polygon* spare = &polygons[1];
  uint32_t planes = 0;
  for (size_t index = 0; index < corners.size(); ++index) {
    polygon->add(source.corner(index));
    planes |= clip_data.codes()[corners[index]] & pipeline.clip_planes;
  }
  if (planes >> kernels::clip_not_finite != 0) return std::nullopt;
  // Behind the eye the two sides of the guard band change places, so a code does not tell which of them is crossed.
  if ((planes >> kernels::clip_w & 1) != 0) planes |= 0xfU << kernels::clip_left;
  const auto cut = [&](unsigned plane) {
    cut_by_plane(*polygon, plane, pipeline.projection, is_triangle, *spare);
    std::swap(polygon, spare);
  };
  // Last, where it only has the eye itself left to remove: cutting there first would lose all precision in w.
  for_each_bit(planes & ~(1U << kernels::clip_w), cut);
  for_each_bit(planes & 1U << kernels::clip_w, cut);
  if (polygon->count < corners.size()) return std::nullopt;

  Mesh result = mesh;
  result.vertex_count = polygon->count;
  result.records = arena.allocate(size_t{polygon->count} * mesh.stride);
  result.block = arena.block_start();
  result.corners = fan_corners.data();
  result.primitive_count = is_triangle ? polygon->count - 2 : 1;
  std::fill_n(labels_.begin(), result.primitive_count, mesh.label(primitive));
  result.labels = labels_.data();
  result.places = nullptr;
  vertices_ = std::span(vertices_in_order).first(polygon->count);
  outline_ = 0;
  for (uint32_t index = 0; index < polygon->count; ++index) {
    source.write_record(polygon->vertices[index], result.record(index));
    outline_ |= uint32_t{polygon->vertices[index].starts_outline} << index;
  }

  const kernels::ProjectionTarget target =
      projected_.target_for(pipeline.projection, result.records, result.vertex_count);
  draw.geometry_kernels->projection().run(&target, result.vertex_count);
  return result;
}

}  // namespace tessera::render
