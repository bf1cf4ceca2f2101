#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/arena.h"
#include "base/scratch.h"
#include "kernels/vertex_record.h"
#include "render/geometry/schedule.h"

namespace tessera::render {

// The clip positions and codes of some vertices, which only the thread that projected them needs.
class ClipData {
 public:
  kernels::ProjectionTarget target_for(const Pipeline& pipeline, std::byte* records, uint32_t vertex_count);

  const uint32_t* codes() const { return codes_.data(); }
  float position(uint32_t vertex, size_t axis) const { return positions_[axis][vertex]; }

 private:
  Scratch<uint32_t> codes_;
  std::array<Scratch<float>, 4> positions_;
};

// Shaded vertices, and the points, lines or triangles between them.
struct Mesh {
  ir::PrimitiveKind kind = ir::PrimitiveKind::triangle;
  const std::byte* block = nullptr;  // The start of the arena's block that holds the records.
  std::byte* records = nullptr;
  uint32_t stride = 0;
  uint32_t vertex_count = 0;
  const uint32_t* corners = nullptr;  // For each primitive, the index of each of its vertices.
  uint32_t primitive_count = 0;
  uint32_t first_label = 0;  // Each further primitive's is one more, unless there are `labels`.
  const uint32_t* labels = nullptr;
  const PrimitivePlace* places = nullptr;  // Only for pipelines that need them.

  uint32_t label(uint32_t primitive) const { return labels ? labels[primitive] : first_label + primitive; }
  kernels::VertexHeader& header(uint32_t vertex) const {
    return *reinterpret_cast<kernels::VertexHeader*>(record(vertex));
  }
  float word(uint32_t vertex, size_t index) const { return reinterpret_cast<const float*>(record(vertex))[index]; }
  std::byte* record(uint32_t vertex) const { return records + size_t{vertex} * stride; }
};

// Takes a chunk from its indices through the vertex and geometry shaders.
class VertexStages {
 public:
  // The records go in `arena`. The rest of the mesh is valid until the next call.
  Mesh shade(const DrawItem& draw, const Chunk& chunk, Arena& arena);
  // Projects the mesh's vertices, unless the vertex kernel has done so.
  const ClipData& project(const DrawItem& draw, const Mesh& mesh);

 private:
  void read_corners(const DrawItem& draw, const Chunk& chunk, const Assembler& assembler, std::span<uint32_t> ids);
  const PrimitivePlace* find_places(const Chunk& chunk, const Assembler& assembler);
  uint32_t choose_vertices(std::span<uint32_t> corners, uint32_t instances);
  uint32_t choose_distinct_vertices(std::span<uint32_t> corners);
  void repeat_for_instances(const Chunk& chunk, uint32_t corner_count, uint32_t vertex_count);
  void run_vertex_kernel(const DrawItem& draw, const Mesh& mesh);
  void run_geometry_kernel(const DrawItem& draw, const Chunk& chunk, const Mesh& input);
  Mesh collect_strips(const DrawItem& draw, uint32_t invocations, Arena& arena);

  Scratch<uint32_t> corners_;
  Scratch<uint32_t> vertex_ids_;
  Scratch<uint32_t> instance_ids_;
  Scratch<uint32_t> recent_vertices_;
  Scratch<PrimitivePlace> places_;
  ClipData clip_;

  Scratch<std::byte> geometry_inputs_;
  Scratch<std::byte> geometry_outputs_;
  Scratch<uint32_t> primitive_ids_;
  Scratch<uint32_t> emitted_counts_;
  Scratch<uint8_t> starts_strip_;
};

}  // namespace tessera::render
