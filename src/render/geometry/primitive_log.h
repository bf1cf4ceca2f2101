#pragma once

#include <cstdint>
#include <span>

#include "render/geometry/mesh.h"

namespace tessera::render {

// Adds a point, a line or a polygon to the pipeline's PrimitiveLog. If that keeps vertices, these come from the
// clipper, with `clip_data`.
void log_primitive(const Pipeline& pipeline, const Mesh& mesh, const ClipData* clip_data,
                   std::span<const uint32_t> vertices, bool is_back_facing, bool continues_strip);

}  // namespace tessera::render
