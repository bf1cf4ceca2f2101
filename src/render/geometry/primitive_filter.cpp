#include "render/geometry/primitive_filter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/arithmetic.h"
#include "kernels/program_layout.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

// For each viewport, a bit for each layer that it draws into, modulo 64.
using LayersByViewport = std::array<uint64_t, viewport_count>;

bool can_overlap(const DrawItem& draw, ir::PrimitiveKind kind, uint32_t viewports, const LayersByViewport& layers) {
  bool overlaps = false;
  for_each_bit(viewports, [&](unsigned one) {
    for_each_bit(viewports & ((1U << one) - 1), [&](unsigned other) {
      const Rect& bounds = draw.viewport_pipelines[one]->bounds_for(kind);
      overlaps |= (layers[one] & layers[other]) != 0 &&
                  !bounds.intersection(draw.viewport_pipelines[other]->bounds_for(kind)).is_empty();
    });
  });
  return overlaps || draw.pipeline->log || !draw.pipeline->fills_polygons;
}

}  // namespace

Mesh PrimitiveFilter::cull_by_distance(const Pipeline& pipeline, Mesh mesh) {
  const uint32_t corners_each = corner_count(mesh.kind);
  uint32_t* const corners = kept_corners_.with_room_for(size_t{mesh.primitive_count} * corners_each);
  PrimitivePlace* const places = mesh.places ? kept_places_.with_room_for(mesh.primitive_count) : nullptr;
  uint32_t kept = 0;
  for (uint32_t primitive = 0; primitive < mesh.primitive_count; ++primitive) {
    const std::span vertices(mesh.corners + size_t{primitive} * corners_each, corners_each);
    const auto culls = [&](uint32_t word) {
      return std::ranges::all_of(vertices, [&](uint32_t vertex) { return mesh.word(vertex, word) < 0; });
    };
    if (std::ranges::any_of(pipeline.layout->cull_distance_words, culls)) continue;
    std::ranges::copy(vertices, corners + size_t{kept} * corners_each);
    if (places) places[kept] = mesh.places[primitive];
    ++kept;
  }
  mesh.corners = corners;
  mesh.places = places;
  mesh.primitive_count = kept;
  return mesh;
}

void PrimitiveFilter::split_by_viewport(const DrawItem& draw, const Mesh& mesh, bool is_layered, Arena& arena,
                                        FunctionRef<void(uint32_t viewport, const Mesh& part)> visit) {
  const uint32_t word = *draw.pipeline->layout->raster_inputs.word_of(ir::vertex_slot::viewport_index);
  const uint32_t corners_each = corner_count(mesh.kind);
  const uint32_t* provoking = mesh.corners + (draw.pipeline->raster.first_vertex_provokes ? 0 : corners_each - 1);
  uint8_t* const viewports = viewports_.with_room_for(mesh.primitive_count);
  const std::optional<uint32_t> layer_word = draw.pipeline->layout->raster_inputs.word_of(ir::vertex_slot::layer);
  uint32_t used = 0;
  LayersByViewport layers{};
  for (uint32_t primitive = 0; primitive < mesh.primitive_count; ++primitive) {
    const uint32_t vertex = provoking[size_t{primitive} * corners_each];
    const auto index = std::bit_cast<uint32_t>(mesh.word(vertex, word));
    const uint32_t layer = is_layered && layer_word ? std::bit_cast<uint32_t>(mesh.word(vertex, *layer_word)) : 0;
    viewports[primitive] = index < viewport_count ? index : 0;
    used |= 1U << viewports[primitive];
    layers[viewports[primitive]] |= uint64_t{1} << layer % 64;
  }
  if (std::has_single_bit(used)) return visit(viewports[0], mesh);
  if (!can_overlap(draw, mesh.kind, used, layers)) {
    return for_each_bit(
        used, [&](unsigned viewport) { visit(viewport, extract(mesh, 0, mesh.primitive_count, viewport, arena)); });
  }
  for (uint32_t first = 0, end = 1; first < mesh.primitive_count; first = end++) {
    while (end < mesh.primitive_count && viewports[end] == viewports[first]) ++end;
    visit(viewports[first], extract(mesh, first, end, viewports[first], arena));
  }
}

// Those of the primitives from `first` to before `end` that go to the viewport.
Mesh PrimitiveFilter::extract(const Mesh& mesh, uint32_t first, uint32_t end, uint32_t viewport, Arena& arena) {
  const uint32_t corners_each = corner_count(mesh.kind);
  Mesh part = mesh;
  part.primitive_count = static_cast<uint32_t>(std::count(&viewports_[first], &viewports_[end], viewport));
  part.vertex_count = part.primitive_count * corners_each;
  part.allocate_records(arena);
  uint32_t* const corners = part_corners_.with_room_for(part.vertex_count);
  PrimitivePlace* places = mesh.places ? part_places_.with_room_for(part.primitive_count) : nullptr;
  part.corners = corners;
  part.places = places;
  for (uint32_t primitive = first, vertex = 0; primitive < end; ++primitive) {
    if (viewports_[primitive] != viewport) continue;
    for (const uint32_t source : std::span(mesh.corners + size_t{primitive} * corners_each, corners_each)) {
      std::memcpy(part.record(vertex), mesh.record(source), mesh.stride);
      corners[vertex] = vertex;
      ++vertex;
    }
    if (places) *places++ = mesh.places[primitive];
  }
  return part;
}

}  // namespace tessera::render
