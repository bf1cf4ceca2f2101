#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "base/arena.h"
#include "base/scratch.h"
#include "kernels/vertex_record.h"
#include "render/geometry/assembly.h"

namespace tessera::render {

// The clip positions and codes of some vertices, which only the thread that projected them needs.
class ClipData {
 public:
  kernels::ProjectionTarget target_for(const kernels::Projection& projection, std::byte* records,
                                       uint32_t vertex_count) {
    kernels::ProjectionTarget target{&projection, records, codes_.with_room_for(vertex_count)};
    for (size_t axis = 0; axis < 4; ++axis) target.clip_position[axis] = positions_[axis].with_room_for(vertex_count);
    return target;
  }

  const uint32_t* codes() const { return codes_.data(); }
  float position(uint32_t vertex, size_t axis) const { return positions_[axis][vertex]; }

 private:
  Scratch<uint32_t> codes_;
  std::array<Scratch<float>, 4> positions_;
};

// Shaded vertices, and the points, lines, triangles or patches between them.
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
  const uint32_t* provoking_vertices = nullptr;  // Only for the lines and points that stand for polygons.
  const PrimitivePlace* places = nullptr;        // Only if what comes next needs them.

  void allocate_records(Arena& arena) {
    records = arena.allocate(std::max<size_t>(size_t{vertex_count} * stride, 1));
    block = arena.block_start();
  }
  uint32_t label(uint32_t primitive) const { return labels ? labels[primitive] : first_label + primitive; }
  kernels::VertexHeader& header(uint32_t vertex) const {
    return *reinterpret_cast<kernels::VertexHeader*>(record(vertex));
  }
  float word(uint32_t vertex, size_t index) const { return reinterpret_cast<const float*>(record(vertex))[index]; }
  std::byte* record(uint32_t vertex) const { return records + size_t{vertex} * stride; }
};

}  // namespace tessera::render
