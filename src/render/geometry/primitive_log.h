#pragma once

#include <cstdint>
#include <span>

#include "render/geometry/mesh.h"

namespace tessera::render {

// A point, a line or a polygon that needs no more clipping.
struct LoggedPrimitive {
  const Mesh& mesh;
  const ClipData& clip_data;
  std::span<const uint32_t> vertices;
  uint32_t provoking_vertex;
  bool is_back_facing;
  bool continues_strip;
};

// Adds it to the pipeline's PrimitiveLog.
void log_primitive(const Pipeline& pipeline, const LoggedPrimitive& primitive);

}  // namespace tessera::render
