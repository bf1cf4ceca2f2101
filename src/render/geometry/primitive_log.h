#pragma once

#include <cstdint>
#include <span>

#include "render/geometry/mesh.h"

namespace tessera::render {

// Appends a point, a line or a polygon from the clipper to the pipeline's PrimitiveLog.
void log_primitive(const Pipeline& pipeline, const Mesh& mesh, const ClipData& clip_data,
                   std::span<const uint32_t> vertices, bool is_back_facing, bool continues_strip);

}  // namespace tessera::render
