#pragma once

#include <cstdint>
#include <span>

#include "render/geometry/binner.h"
#include "render/geometry/mesh.h"

namespace tessera::render {

struct CullJob {
  const Pipeline& pipeline;
  const Mesh& mesh;
  const uint32_t* clip_codes;  // Null if no vertex is outside any plane.
};

// Where culling stopped: at the end of the mesh, at a primitive that must be clipped, or with no more room.
struct CullProgress {
  uint32_t next_primitive;
  bool needs_clipping;
};

struct TriangleFacts {
  float area;          // Twice it, and positive if the corners run anticlockwise.
  float depth_offset;  // That of glPolygonOffset.
};

struct CullFunctions {
  // Adds those primitives to the survivors that face the right way and may cover a sample, a vector at a time.
  CullProgress (*cull)(const CullJob& job, uint32_t first_primitive, Survivors& survivors);
  void (*measure_triangles)(const Pipeline& pipeline, const Mesh& mesh, uint32_t first, std::span<TriangleFacts> facts);
};

const CullFunctions& cull_functions();

}  // namespace tessera::render
