#pragma once

#include <cstdint>

#include "base/function_ref.h"
#include "render/geometry/mesh.h"

namespace tessera::render {

// Acts on the outputs of the last shader that are about whole primitives. A result is valid until the next call of the
// function that made it.
class PrimitiveFilter {
 public:
  // Without the primitives whose vertices all have the same cull distance below zero (GL 4.6 core, 13.7).
  Mesh cull_by_distance(const Pipeline& pipeline, Mesh mesh);

  // Calls visit(viewport, part) for parts of a mesh that has not been projected. Primitives keep their order wherever
  // it can show. A part has vertices of its own in `arena`, since others may be projected differently.
  void split_by_viewport(const DrawItem& draw, const Mesh& mesh, bool is_layered, Arena& arena,
                         FunctionRef<void(uint32_t viewport, const Mesh& part)> visit);

 private:
  Mesh extract(const Mesh& mesh, uint32_t first, uint32_t end, uint32_t viewport, Arena& arena);

  Scratch<uint32_t> kept_corners_;
  Scratch<PrimitivePlace> kept_places_;
  Scratch<uint8_t> viewports_;
  Scratch<uint32_t> part_corners_;
  Scratch<PrimitivePlace> part_places_;
};

}  // namespace tessera::render
