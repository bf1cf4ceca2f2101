#pragma once

#include <cstdint>
#include <optional>

#include "base/arena.h"
#include "render/geometry/vertex_stages.h"

namespace tessera::render {

// Cuts the few lines and triangles that cross a clip plane or leave the guard band.
class Clipper {
 public:
  // What is left of one primitive, as new and projected vertices in `arena` that all carry its flat varyings. A
  // triangle leaves a convex polygon, whose vertices are in order and whose primitives are a fan.
  std::optional<Mesh> clip(const DrawItem& draw, const Mesh& mesh, const ClipData& clip_data, uint32_t primitive,
                           Arena& arena);

  // A triangle gains at most one vertex at each plane.
  static constexpr uint32_t max_vertices = 3 + kernels::clip_not_finite;

 private:
  ClipData projected_;
};

}  // namespace tessera::render
