#include "render/geometry/vertex_stages.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "render/geometry/indices.h"
#include "render/kernel_sets.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

Topology strip_of(ir::PrimitiveKind kind) {
  if (kind == ir::PrimitiveKind::point) return Topology::points;
  return kind == ir::PrimitiveKind::line ? Topology::line_strip : Topology::triangle_strip;
}

void allocate_records(Mesh& mesh, Arena& arena) {
  mesh.records = arena.allocate(size_t{std::max(mesh.vertex_count, 1U)} * mesh.stride);
  mesh.block = arena.block_start();
}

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

kernels::ProjectionTarget ClipData::target_for(const Pipeline& pipeline, std::byte* records, uint32_t vertex_count) {
  kernels::ProjectionTarget target{&pipeline.projection, records, codes_.with_room_for(vertex_count)};
  for (size_t axis = 0; axis < 4; ++axis) target.clip_position[axis] = positions_[axis].with_room_for(vertex_count);
  return target;
}

Mesh VertexStages::shade(const DrawItem& draw, const Chunk& chunk, Arena& arena) {
  const profile::Timer timer(profile::Stage::vertices, draw.geometry_kernels->cost());
  const kernels::ProgramLayout& layout = *draw.pipeline->layout;
  const Assembler assembler = assembler_for(draw);
  const uint32_t corner_count = chunk.primitive_count * assembler.corners_per_primitive();
  const std::span corners(corners_.with_room_for(size_t{corner_count} * chunk.instance_count), corner_count);
  read_corners(draw, chunk, assembler, corners);
  const uint32_t vertex_count = choose_vertices(corners, chunk.instance_count);
  repeat_for_instances(chunk, corner_count, vertex_count);

  Mesh mesh{
      .kind = kind_of(draw.topology),
      .stride = layout.vertex_stage_outputs().stride(),
      .vertex_count = vertex_count * chunk.instance_count,
      .corners = corners.data(),
      .primitive_count = chunk.primitive_count * chunk.instance_count,
      .first_label = chunk.first_primitive,
  };
  if (!layout.has_stage(ir::Stage::geometry)) {
    allocate_records(mesh, arena);
    run_vertex_kernel(draw, mesh);
    if (draw.pipeline->needs_places) mesh.places = find_places(chunk, assembler);
    return mesh;
  }
  mesh.records = geometry_inputs_.with_room_for(size_t{mesh.vertex_count} * mesh.stride);
  run_vertex_kernel(draw, mesh);
  run_geometry_kernel(draw, chunk, mesh);
  return collect_strips(draw, mesh.primitive_count, arena);
}

const ClipData& VertexStages::project(const DrawItem& draw, const Mesh& mesh) {
  if (!kernels::vertex_kernel_projects(*draw.pipeline->layout)) {
    const kernels::ProjectionTarget target = clip_.target_for(*draw.pipeline, mesh.records, mesh.vertex_count);
    draw.geometry_kernels->projection().run(&target, mesh.vertex_count);
  }
  return clip_;
}

void VertexStages::read_corners(const DrawItem& draw, const Chunk& chunk, const Assembler& assembler,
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

const PrimitivePlace* VertexStages::find_places(const Chunk& chunk, const Assembler& assembler) {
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
uint32_t VertexStages::choose_vertices(std::span<uint32_t> corners, uint32_t instances) {
  const IndexFunctions& indices = index_functions();
  uint32_t* ids = vertex_ids_.with_room_for(corners.size() * instances);
  const auto [lowest, highest] = indices.range_of(corners);
  if (highest - lowest >= corners.size()) return choose_distinct_vertices(corners);
  // Shading a few vertices that no primitive uses is cheaper than finding out which they are.
  const uint32_t count = highest - lowest + 1;
  indices.count_up({ids, count}, lowest, 1);
  if (lowest != 0) indices.add(corners, -lowest, corners.data());
  return count;
}

// A direct-mapped table finds nearly all repeats. Its entries are checked rather than cleared.
uint32_t VertexStages::choose_distinct_vertices(std::span<uint32_t> corners) {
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

void VertexStages::repeat_for_instances(const Chunk& chunk, uint32_t corner_count, uint32_t vertex_count) {
  const IndexFunctions& indices = index_functions();
  uint32_t* const instance_ids = instance_ids_.with_room_for(size_t{vertex_count} * chunk.instance_count);
  indices.count_up({instance_ids, vertex_count}, chunk.first_instance, 0);
  // Doubling what is there keeps the loops long, however few vertices an instance has.
  for (uint32_t done = 1; done < chunk.instance_count; done *= 2) {
    const size_t count = std::min(done, chunk.instance_count - done);
    indices.add({instance_ids, count * vertex_count}, done, instance_ids + done * vertex_count);
    indices.add({vertex_ids_.data(), count * vertex_count}, 0, vertex_ids_.data() + done * vertex_count);
    indices.add({corners_.data(), count * corner_count}, done * vertex_count, corners_.data() + done * corner_count);
  }
}

void VertexStages::run_vertex_kernel(const DrawItem& draw, const Mesh& mesh) {
  const kernels::VertexArguments arguments{
      .resources = draw.resources,
      .attributes = draw.attributes,
      .vertex_ids = vertex_ids_.data(),
      .instance_ids = instance_ids_.data(),
      .base_instance = draw.base_instance,
      .target = clip_.target_for(*draw.pipeline, mesh.records, mesh.vertex_count),
  };
  draw.geometry_kernels->vertex().run(&arguments, mesh.vertex_count);
}

void VertexStages::run_geometry_kernel(const DrawItem& draw, const Chunk& chunk, const Mesh& input) {
  const kernels::ProgramLayout& layout = *draw.pipeline->layout;
  uint32_t* const primitive_ids = primitive_ids_.with_room_for(input.primitive_count);
  for (uint32_t item = 0; item < input.primitive_count; ++item) {
    primitive_ids[item] = chunk.first_primitive + item % chunk.primitive_count;
  }
  const size_t most_vertices = size_t{input.primitive_count} * layout.program->geometry.max_vertices;
  const kernels::GeometryArguments arguments{
      .resources = draw.resources,
      .input_records = input.records,
      .corners = input.corners,
      .primitive_ids = primitive_ids,
      .last_item = input.primitive_count - 1,
      .output_records = geometry_outputs_.with_room_for(most_vertices * layout.raster_inputs.stride()),
      .starts_strip = starts_strip_.with_room_for(most_vertices),
      .output_counts = emitted_counts_.with_room_for(input.primitive_count),
  };
  draw.geometry_kernels->geometry().run(&arguments, input.primitive_count);
}

// Closes the gaps between what the invocations of a geometry shader emitted, and assembles their strips.
Mesh VertexStages::collect_strips(const DrawItem& draw, uint32_t invocations, Arena& arena) {
  const kernels::ProgramLayout& layout = *draw.pipeline->layout;
  const ir::GeometryInterface& interface = layout.program->geometry;
  const Assembler assembler(strip_of(interface.output), false, draw.pipeline->raster.first_vertex_provokes);
  Mesh mesh{
      .kind = interface.output,
      .stride = layout.raster_inputs.stride(),
      .vertex_count = std::reduce(emitted_counts_.data(), emitted_counts_.data() + invocations),
  };
  allocate_records(mesh, arena);
  uint32_t* next_corner = corners_.with_room_for(size_t{mesh.vertex_count} * corner_count(mesh.kind));
  mesh.corners = next_corner;
  PrimitivePlace* const places = places_.with_room_for(mesh.vertex_count);
  if (draw.pipeline->needs_places) mesh.places = places;

  uint32_t first_vertex = 0;
  for (uint32_t invocation = 0; invocation < invocations; ++invocation) {
    const size_t source = size_t{invocation} * interface.max_vertices;
    const uint32_t emitted = emitted_counts_[invocation];
    std::memcpy(mesh.record(first_vertex), &geometry_outputs_[source * mesh.stride], size_t{emitted} * mesh.stride);
    for (uint32_t start = 0, end = 1; start < emitted; start = end++) {
      while (end < emitted && !starts_strip_[source + end]) ++end;
      const uint32_t count = assembler.primitives_in(end - start);
      const VertexRun strip{first_vertex + start, end - start};
      next_corner = assembler.assemble(strip, 0, count, next_corner);
      for (uint32_t at = 0; mesh.places && at < count; ++at)
        places[mesh.primitive_count + at] = assembler.place_of(strip, 0, at);
      mesh.primitive_count += count;
    }
    first_vertex += emitted;
  }
  return mesh;
}

}  // namespace tessera::render
