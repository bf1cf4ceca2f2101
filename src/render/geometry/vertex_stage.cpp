#include "render/geometry/vertex_stage.h"

#include <algorithm>

#include "render/geometry/indices.h"
#include "render/kernel_sets.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

// Calls visit(run, first, count) for each run that the chunk has primitives of. `first` counts within the run.
template <class Visit>
void for_each_run(const Chunk& chunk, const Assembler& assembler, Visit visit) {
  auto run = std::ranges::upper_bound(chunk.runs, chunk.first_primitive, {}, &VertexRun::first_primitive) - 1;
  for (uint32_t done = 0; done < chunk.primitive_count; ++run) {
    const uint32_t first = chunk.first_primitive + done - run->first_primitive;
    const uint32_t count = std::min(assembler.primitives_in(run->length) - first, chunk.primitive_count - done);
    visit(*run, first, count);
    done += count;
  }
}

}  // namespace

Mesh VertexStage::shade(const DrawItem& draw, const Chunk& chunk, Arena& arena, ClipData& clip_data) {
  const profile::Timer timer(profile::Stage::vertices, draw.geometry_kernels->cost());
  const kernels::ProgramLayout& layout = *draw.pipeline->layout;
  const Assembler assembler = assembler_for(draw);
  const uint32_t corner_count = chunk.primitive_count * assembler.corners_per_primitive();
  const std::span corners(corners_.with_room_for(size_t{corner_count} * chunk.instance_count), corner_count);
  read_corners(draw, chunk, assembler, corners);
  const uint32_t vertex_count =
      choose_vertices(corners, chunk.instance_count, layout.summaries[ir::Stage::vertex].has_side_effects());
  repeat_for_instances(chunk, corner_count, vertex_count);

  Mesh mesh{
      .kind = kind_of(draw.topology),
      .stride = layout.outputs_of(ir::Stage::vertex).stride(),
      .vertex_count = vertex_count * chunk.instance_count,
      .corners = corners.data(),
      .primitive_count = chunk.primitive_count * chunk.instance_count,
      .first_label = chunk.first_primitive,
  };
  mesh.allocate_records(arena);
  run_kernel(draw, mesh, clip_data);
  if (needs_places_from(ir::Stage::vertex, *draw.pipeline)) mesh.places = find_places(chunk, assembler);
  return mesh;
}

void VertexStage::read_corners(const DrawItem& draw, const Chunk& chunk, const Assembler& assembler,
                               std::span<uint32_t> ids) {
  if (chunk.runs.size() == 1 && assembler.is_plain_list()) {
    const uint32_t first = chunk.runs[0].first_element + chunk.first_primitive * assembler.corners_per_primitive();
    return index_functions().read_consecutive(draw, first, ids);
  }
  uint32_t* next = ids.data();
  for_each_run(chunk, assembler, [&](const VertexRun& run, uint32_t first, uint32_t count) {
    next = assembler.assemble(run, first, count, next);
  });
  index_functions().read_in_place(draw, ids);
}

const PrimitivePlace* VertexStage::find_places(const Chunk& chunk, const Assembler& assembler) {
  PrimitivePlace* next = places_.with_room_for(size_t{chunk.primitive_count} * chunk.instance_count);
  for (uint32_t instance = 0; instance < chunk.instance_count; ++instance) {
    for_each_run(chunk, assembler, [&](const VertexRun& run, uint32_t first, uint32_t count) {
      const auto run_number = static_cast<uint32_t>(&run - chunk.runs.data());
      for (uint32_t at = first; at < first + count; ++at) *next++ = assembler.place_of(run, run_number, at);
    });
  }
  return places_.data();
}

// Fills vertex_ids_ with the vertices to shade, turns the corners into indices of those, and returns their number.
uint32_t VertexStage::choose_vertices(std::span<uint32_t> corners, uint32_t instances, bool has_side_effects) {
  const IndexFunctions& indices = index_functions();
  uint32_t* ids = vertex_ids_.with_room_for(corners.size() * instances);
  const auto [lowest, highest] = indices.range_of(corners);
  if (highest - lowest >= corners.size() || has_side_effects) return choose_distinct_vertices(corners);
  // Shading a few vertices that no primitive uses is cheaper than finding out which they are.
  const uint32_t count = highest - lowest + 1;
  indices.count_up({ids, count}, lowest, 1);
  if (lowest != 0) indices.add(corners, -lowest, corners.data());
  return count;
}

// A direct-mapped table finds nearly all repeats. Its entries are checked rather than cleared.
uint32_t VertexStage::choose_distinct_vertices(std::span<uint32_t> corners) {
  constexpr uint32_t table_bits = 13;
  uint32_t* const recent = recent_vertices_.with_room_for(1 << table_bits);
  uint32_t* const ids = vertex_ids_.data();
  uint32_t count = 0;
  for (uint32_t& corner : corners) {
    uint32_t& entry = recent[(corner + (corner >> table_bits) * 2531) & ((1 << table_bits) - 1)];
    ids[count] = corner;
    const uint32_t candidate = std::min(entry, count);
    corner = entry = ids[candidate] == corner ? candidate : count;
    count += corner == count;
  }
  return count;
}

void VertexStage::repeat_for_instances(const Chunk& chunk, uint32_t corner_count, uint32_t vertex_count) {
  const IndexFunctions& indices = index_functions();
  uint32_t* const instance_ids = instance_ids_.with_room_for(size_t{vertex_count} * chunk.instance_count);
  indices.count_up({instance_ids, vertex_count}, chunk.first_instance, 0);
  if (chunk.instance_count == 1) return;
  indices.repeat({instance_ids, size_t{vertex_count} * chunk.instance_count}, vertex_count, 1);
  indices.repeat({vertex_ids_.data(), size_t{vertex_count} * chunk.instance_count}, vertex_count, 0);
  indices.repeat({corners_.data(), size_t{corner_count} * chunk.instance_count}, corner_count, vertex_count);
}

void VertexStage::run_kernel(const DrawItem& draw, const Mesh& mesh, ClipData& clip_data) {
  const kernels::VertexArguments arguments{
      .resources = draw.resources,
      .attributes = draw.attributes,
      .vertex_ids = vertex_ids_.data(),
      .instance_ids = instance_ids_.data(),
      .base_vertex = draw.index_size != 0 ? draw.base_vertex : 0,
      .base_instance = draw.base_instance,
      .draw_id = draw.draw_id,
      .target = clip_data.target_for(draw.pipeline->projection, mesh.records, mesh.vertex_count),
  };
  draw.geometry_kernels->vertex().run(&arguments, mesh.vertex_count);
  draw.pipeline->count(Counter::vertex_invocations, mesh.vertex_count);
}

}  // namespace tessera::render
