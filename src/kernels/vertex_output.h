#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ir/builder.h"
#include "ir/shader.h"

// How the kernels before the rasteriser read and write vertex records.
namespace tessera::kernels {

struct ProgramLayout;
class VertexLayout;

// One slot of the record at `offset`, which must be valid in every lane. Zero if the layout lacks the slot.
ir::UInt load_slot(const VertexLayout& layout, uint32_t slot, ir::Pointer records, ir::Int offset);
// The same, of the vertex whose index is at place `corner` in `corners`.
ir::UInt load_corner_slot(const VertexLayout& layout, uint32_t slot, ir::Pointer records, ir::Pointer corners,
                          ir::UInt corner);
void store_vertex(ir::Pointer records, ir::Int offset, std::span<const ir::UInt> words);

// Stores the clip data of the vertex whose record is `words` through a ProjectionTarget, and replaces its position by
// a VertexHeader.
void project(ir::Pointer target, std::span<ir::UInt> words, uint32_t clip_distances);

// The outputs of a stage that makes one vertex for each item, and stores each output once.
class ItemVertex {
 public:
  ItemVertex(const ProgramLayout& layout, ir::Stage stage);

  void set(uint32_t slot, ir::UInt value);
  void store(ir::Pointer target);  // Through a ProjectionTarget.

 private:
  const ProgramLayout& layout_;
  const VertexLayout& outputs_;
  bool projects_;
  std::vector<ir::UInt> words_;
};

// The outputs of a stage that may store them anywhere in its code.
class VariableVertex {
 public:
  explicit VariableVertex(const VertexLayout& outputs);

  void set(uint32_t slot, ir::UInt value) const;
  void store(ir::Pointer records, ir::Int offset) const;

 private:
  const VertexLayout& outputs_;
  std::vector<ir::Variable<ir::UInt>> words_;
};

}  // namespace tessera::kernels
