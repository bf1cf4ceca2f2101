#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/function_ref.h"
#include "render/geometry/clipper.h"
#include "render/geometry/culling.h"
#include "render/geometry/line_stipple.h"

namespace tessera::render {

// Applies glPolygonMode: turns each polygon that is not culled into its triangles, its edges or its corners, by the way
// it faces. These go to `sink` as meshes, in order, or else into the pipeline's log.
class PolygonDrawer {
 public:
  using Sink = FunctionRef<void(const Mesh&)>;

  PolygonDrawer(const Pipeline& pipeline, const ClipData& clip_data, StippleCounter& stipple, Sink sink)
      : pipeline_(pipeline), clip_data_(clip_data), stipple_(stipple), sink_(sink) {}

  // Draws from triangle `first` on. Returns the next that needs clipping, or the mesh's count.
  uint32_t draw_triangles(const Mesh& mesh, const uint32_t* clip_codes, uint32_t first, Arena& arena);
  void draw_clipped(const Mesh& polygon, const Clipper& clipper);  // What is left of that one.

 private:
  static constexpr uint32_t capacity = 256;
  template <uint32_t count>
  using Words = std::array<uint32_t, count + Scratch<uint32_t>::padding>;

  struct Polygon {
    const ClipData& clip_data;
    std::span<const uint32_t> vertices;  // In order around it.
    uint32_t provoking_vertex;
    uint32_t outline;  // As Clipper::outline().
    uint32_t label;
    TriangleFacts facts;
  };

  void reach(const Mesh& triangles, uint32_t primitive) {
    starts_outline_ |= !triangles.places[primitive].continues_strip;
  }
  void draw_inside(const Mesh& triangles, uint32_t first, uint32_t count, Arena& arena);
  void draw(const Polygon& polygon);
  void draw_outline(const Polygon& polygon, ir::PrimitiveKind kind, bool is_front);
  void add(ir::PrimitiveKind kind, const std::array<uint32_t, 3>& corners, uint32_t provoking_vertex, uint32_t label);
  void flush();

  const Pipeline& pipeline_;
  const ClipData& clip_data_;  // Of the triangles that it is given.
  StippleCounter& stipple_;
  Sink sink_;
  // Whether a polygon has begun since the last outline, if only with a triangle that is not drawn.
  bool starts_outline_ = true;
  Mesh made_;  // The polygons' vertices, and the primitives that have not gone to the sink yet.
  Words<3 * capacity> corners_;
  Words<capacity> provoking_vertices_;
  Words<capacity> labels_;
};

}  // namespace tessera::render
