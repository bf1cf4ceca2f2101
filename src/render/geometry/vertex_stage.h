#pragma once

#include <cstdint>
#include <span>

#include "render/geometry/mesh.h"

namespace tessera::render {

// Takes a chunk from its indices through the vertex shader.
class VertexStage {
 public:
  // The records go in `arena`. The rest of the mesh is valid until the next call.
  Mesh shade(const DrawItem& draw, const Chunk& chunk, Arena& arena, ClipData& clip_data);

 private:
  void read_corners(const DrawItem& draw, const Chunk& chunk, const Assembler& assembler, std::span<uint32_t> ids);
  const PrimitivePlace* find_places(const Chunk& chunk, const Assembler& assembler);
  uint32_t choose_vertices(std::span<uint32_t> corners, uint32_t instances, bool has_side_effects);
  uint32_t choose_distinct_vertices(std::span<uint32_t> corners);
  void repeat_for_instances(const Chunk& chunk, uint32_t corner_count, uint32_t vertex_count);
  void run_kernel(const DrawItem& draw, const Mesh& mesh, ClipData& clip_data);

  Scratch<uint32_t> corners_;
  Scratch<uint32_t> vertex_ids_;
  Scratch<uint32_t> instance_ids_;
  Scratch<uint32_t> recent_vertices_;
  Scratch<PrimitivePlace> places_;
};

}  // namespace tessera::render
