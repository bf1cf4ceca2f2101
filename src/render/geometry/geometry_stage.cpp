#include "render/geometry/geometry_stage.h"

#include <algorithm>
#include <cstring>

#include "render/geometry/indices.h"
#include "render/kernel_sets.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

using kernels::mark_bits;
using kernels::marks_per_word;

// Each invocation wrote from the start of its own room. Returns the number of vertices.
uint32_t close_gaps(const Mesh& mesh, std::span<const uint32_t> emitted_counts, uint32_t room) {
  uint32_t kept = 0;
  for (uint32_t start = 0; const uint32_t emitted : emitted_counts) {
    if (kept != start && emitted != 0)
      std::memmove(mesh.record(kept), mesh.record(start), size_t{emitted} * mesh.stride);
    kept += emitted;
    start += room;
  }
  return kept;
}

}  // namespace

size_t amplified_bytes(const kernels::ProgramLayout& layout) {
  if (layout.last_stage != ir::Stage::geometry) return 0;
  const ir::GeometryInterface& interface = layout.program->geometry;
  return size_t{interface.invocations} * std::max(interface.max_vertices, 1U) * layout.raster_inputs.stride();
}

Mesh GeometryStage::shade(const DrawItem& draw, const Mesh& input, uint32_t first, uint32_t count, Arena& arena) {
  const profile::Timer timer(profile::Stage::vertices, draw.geometry_kernels->cost());
  const kernels::ProgramLayout& layout = *draw.pipeline->layout;
  const ir::GeometryInterface& interface = layout.program->geometry;
  invocations_ = count * interface.invocations;
  mark_words_ = kernels::mark_words(interface);
  uint32_t* const primitive_ids = primitive_ids_.with_room_for(invocations_);
  for (uint32_t primitive = 0; input.places && primitive < count; ++primitive) {
    std::fill_n(primitive_ids + size_t{primitive} * interface.invocations, interface.invocations,
                input.places[first + primitive].id);
  }
  Mesh mesh{.kind = interface.output,
            .stride = layout.raster_inputs.stride(),
            .vertex_count = invocations_ * interface.max_vertices};
  mesh.allocate_records(arena);
  const kernels::GeometryArguments arguments{
      .resources = draw.resources,
      .input_records = input.records,
      .corners = input.corners + size_t{first} * interface.input_vertices,
      .primitive_ids = primitive_ids,
      .last_item = invocations_ - 1,
      .output_records = mesh.records,
      .marks = marks_.with_room_for(size_t{invocations_} * mark_words_),
      .output_counts = emitted_counts_.with_room_for(invocations_),
  };
  draw.geometry_kernels->geometry().run(&arguments, invocations_);
  draw.pipeline->count(Counter::geometry_invocations, invocations_);
  mesh.vertex_count = close_gaps(mesh, {emitted_counts_.data(), invocations_}, interface.max_vertices);
  arena.rewind(mesh.record(mesh.vertex_count));
  return mesh;
}

Mesh GeometryStage::assemble(const DrawItem& draw, Mesh vertices, uint32_t stream) {
  const Pipeline& pipeline = *draw.pipeline;
  const uint32_t corners_each = corner_count(vertices.kind);
  uint32_t* const corners = corners_.with_room_for(size_t{vertices.vertex_count} * corners_each);
  PrimitivePlace* const places = pipeline.needs_places ? places_.with_room_for(vertices.vertex_count) : nullptr;
  const uint32_t* end = corners;
  if (vertices.kind == ir::PrimitiveKind::point) {
    end = assemble_points(stream, corners);
    if (places) std::fill_n(places, end - corners, PrimitivePlace{});
  } else if (stream == 0) {
    const Topology strip = vertices.kind == ir::PrimitiveKind::line ? Topology::line_strip : Topology::triangle_strip;
    end = assemble_strips({strip, false, pipeline.raster.first_vertex_provokes}, corners, places);
  }
  vertices.corners = corners;
  vertices.places = places;
  vertices.primitive_count = static_cast<uint32_t>(end - corners) / corners_each;
  pipeline.count(Counter::geometry_primitives, vertices.primitive_count);
  return vertices;
}

uint32_t GeometryStage::mark_of(uint32_t invocation, uint32_t vertex) const {
  const uint32_t word = marks_[size_t{invocation} * mark_words_ + vertex / marks_per_word];
  return word >> vertex % marks_per_word * mark_bits & ((1U << mark_bits) - 1);
}

bool GeometryStage::emit_alike(uint32_t one, uint32_t other) const {
  bool is_alike = emitted_counts_[one] == emitted_counts_[other];
  for (size_t word = 0; is_alike && word * marks_per_word < emitted_counts_[one]; ++word) {
    is_alike = marks_[size_t{one} * mark_words_ + word] == marks_[size_t{other} * mark_words_ + word];
  }
  return is_alike;
}

uint32_t* GeometryStage::assemble_points(uint32_t stream, uint32_t* corners) const {
  for (uint32_t invocation = 0, vertex = 0; invocation < invocations_; ++invocation) {
    for (uint32_t emitted = 0; emitted < emitted_counts_[invocation]; ++emitted) {
      *corners = vertex++;
      corners += mark_of(invocation, emitted) == stream;
    }
  }
  return corners;
}

uint32_t* GeometryStage::assemble_strips(const Assembler& assembler, uint32_t* corners, PrimitivePlace* places) const {
  uint32_t first_vertex = 0;
  for (uint32_t invocation = 0; invocation < invocations_;) {
    const uint32_t emitted = emitted_counts_[invocation];
    uint32_t* const pattern = corners;
    for (uint32_t start = 0, end = 1; start < emitted; start = end++) {
      while (end < emitted && mark_of(invocation, end) == 0) ++end;
      const uint32_t count = assembler.primitives_in(end - start);
      const VertexRun strip{first_vertex + start, end - start};
      corners = assembler.assemble(strip, 0, count, corners);
      for (uint32_t at = 0; places && at < count; ++at) *places++ = assembler.place_of(strip, 0, at);
    }

    // Most shaders emit the same strips every time, or nothing. Such invocations only repeat the first one's corners.
    uint32_t repeats = emitted != 0;
    const uint32_t model = invocation++;
    for (; !places && invocation < invocations_; ++invocation) {
      if (emitted_counts_[invocation] == 0) continue;
      if (!emit_alike(model, invocation)) break;
      ++repeats;
    }
    const size_t length = corners - pattern;
    if (repeats > 1) index_functions().repeat({pattern, repeats * length}, length, emitted);
    corners = pattern + repeats * length;
    first_vertex += repeats * emitted;
  }
  return corners;
}

}  // namespace tessera::render
