#pragma once

#include <cstdint>

#include "render/geometry/mesh.h"

namespace tessera::kernels {
struct ProgramLayout;
}

namespace tessera::render {

// The most that a geometry shader can emit for one primitive. Zero without one.
size_t amplified_bytes(const kernels::ProgramLayout& layout);

// Runs the geometry shader, and assembles what it emits.
class GeometryStage {
 public:
  // The vertices that `count` primitives of `input` make, from `first` on. Their records go in `arena`.
  Mesh shade(const DrawItem& draw, const Mesh& input, uint32_t first, uint32_t count, Arena& arena);
  // Those vertices with the primitives of one stream, which are valid until the next call.
  Mesh assemble(const DrawItem& draw, Mesh vertices, uint32_t stream);

 private:
  uint32_t mark_of(uint32_t invocation, uint32_t vertex) const;
  bool emit_alike(uint32_t one, uint32_t other) const;
  uint32_t* assemble_points(uint32_t stream, uint32_t* corners) const;
  uint32_t* assemble_strips(const Assembler& assembler, uint32_t* corners, PrimitivePlace* places) const;

  uint32_t invocations_ = 0;
  uint32_t mark_words_ = 0;
  Scratch<uint32_t> primitive_ids_;
  Scratch<uint32_t> emitted_counts_;
  Scratch<uint32_t> marks_;
  Scratch<uint32_t> corners_;
  Scratch<PrimitivePlace> places_;
};

}  // namespace tessera::render
