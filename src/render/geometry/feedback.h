#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/arena.h"
#include "render/geometry/mesh.h"

// Transform feedback. Chunks are captured in parallel, each into memory of its own, because where a chunk belongs in
// the buffers is known only once all before it have been counted.
namespace tessera::render {

struct Capture {
  uint64_t order = 0;
  const DrawItem* draw = nullptr;
  uint32_t stream = 0;
  uint32_t primitive_count = 0;
  uint32_t corners = 0;
  std::array<const std::byte*, ir::max_feedback_buffers> bytes{};
  uint64_t first_vertex = 0;  // In the buffers. Set by write_captures().
};

bool captures_stream(const DrawItem& draw, uint32_t stream);
// The mesh must not have been projected yet.
Capture capture(const DrawItem& draw, const Mesh& mesh, uint32_t stream, uint64_t order, Arena& arena);

// Copies as many whole primitives as fit, and counts them.
void write_captures(std::vector<Capture>& captures);

}  // namespace tessera::render
