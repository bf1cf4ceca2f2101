#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/arena.h"
#include "render/geometry/mesh.h"

namespace tessera::kernels {
struct ProgramLayout;
}

namespace tessera::render {

// A bit for each corner of a triangle whose edge to the next is drawn in the polygon's outline. The mesh has places.
uint32_t outline_of(const kernels::ProgramLayout& layout, const Mesh& mesh, uint32_t primitive);

// Cuts the few lines and triangles that cross a clip plane or leave the guard band.
class Clipper {
 public:
  // A triangle gains at most one vertex at each plane.
  static constexpr uint32_t max_vertices = 3 + kernels::clip_not_finite;

  // What is left of one primitive, as new and projected vertices in `arena` that all carry its flat varyings. A
  // triangle leaves a convex polygon, whose vertices are in order and whose primitives are a fan.
  std::optional<Mesh> clip(const DrawItem& draw, const Mesh& mesh, const ClipData& clip_data, uint32_t primitive,
                           Arena& arena);

  // These describe the latest result.
  const ClipData& clip_data() const { return projected_; }
  std::span<const uint32_t> vertices() const { return vertices_; }
  uint32_t outline() const { return outline_; }  // A bit for each vertex whose edge to the next is part of it.

 private:
  ClipData projected_;
  std::span<const uint32_t> vertices_;
  uint32_t outline_ = 0;
  std::array<uint32_t, max_vertices + Scratch<uint32_t>::padding> labels_{};
};

}  // namespace tessera::render
