#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "render/geometry/mesh.h"
#include "render/geometry/tessellator.h"

// Tessellation runs in two steps, since only the control stage can tell how much work the rest is.
namespace tessera::render {

// Consecutive patches whose output is small enough for one task. If even one patch is too much, part of its primitives.
struct PatchPiece {
  uint32_t first_patch = 0;
  uint32_t patch_count = 0;
  uint32_t size_bound = 0;  // The sum of those of the patches' levels.
  uint32_t first_primitive = 0;
  uint32_t most_primitives = UINT32_MAX;
};

// The patches of one chunk, between the control stage and the tessellator.
struct PatchGroup {
  PatchGroup(const DrawItem& draw, const Chunk& chunk, Arena& arena);

  std::byte* record(uint32_t patch) const { return records + size_t{patch} * stride; }

  const DrawItem* draw;
  Chunk chunk;
  uint32_t patch_count;
  uint32_t vertices;  // Of each patch.
  uint32_t stride;
  std::byte* records;
  std::vector<PatchPiece> pieces;  // Never empty, once the control stage has run.
};

// Fills in the records and the pieces. `input` is the group's chunk, after the vertex stage.
void run_control_stage(const Mesh& input, PatchGroup& group);

class EvaluationStage {
 public:
  // The records go in `arena`. The rest of the mesh is valid until the next call.
  Mesh shade(const PatchGroup& group, const PatchPiece& piece, Arena& arena, ClipData& clip_data);

 private:
  // A patch that has vertices, and where they end in the mesh.
  struct Extent {
    uint32_t patch;
    uint32_t end_vertex;
  };

  Mesh tessellate(const PatchGroup& group, const PatchPiece& piece);
  void run_kernel(const PatchGroup& group, const Mesh& mesh, ClipData& clip_data);

  Tessellator tessellator_;
  std::vector<Extent> extents_;
  Scratch<float> u_;
  Scratch<float> v_;
  Scratch<uint32_t> patch_offsets_;
  Scratch<uint32_t> corners_;
  Scratch<PrimitivePlace> places_;
};

}  // namespace tessera::render
