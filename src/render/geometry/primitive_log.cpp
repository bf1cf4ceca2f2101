#include "render/geometry/primitive_log.h"

#include <algorithm>
#include <optional>

#include "kernels/program_layout.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

float window_depth(const Pipeline& pipeline, const Mesh& mesh, uint32_t vertex) {
  return std::clamp(mesh.header(vertex).z, pipeline.min_depth, pipeline.max_depth);
}

void write_position(const Pipeline& pipeline, const LoggedPrimitive& primitive, uint32_t vertex, float* words) {
  const kernels::Projection& projection = pipeline.projection;
  const float w = primitive.clip_data.position(vertex, 3);
  for (size_t axis = 0; axis < 2; ++axis) {  // The header's have been snapped.
    words[axis] = primitive.clip_data.position(vertex, axis) / w * projection.scale[axis] + projection.offset[axis];
  }
  words[2] = window_depth(pipeline, primitive.mesh, vertex);
  words[3] = w;
}

void append_vertices(const Pipeline& pipeline, const LoggedPrimitive& primitive) {
  PrimitiveLog& log = *pipeline.log;
  const kernels::ProgramLayout& layout = *pipeline.layout;
  const std::span vertices = primitive.vertices;
  const size_t stride = PrimitiveLog::position_words + log.feedback_words;
  const size_t start = log.words.size();
  log.words.resize(start + vertices.size() * stride);
  float* const words = &log.words[start];
  for (size_t at = 0; at < vertices.size(); ++at)
    write_position(pipeline, primitive, vertices[at], words + at * stride);
  for (uint32_t index = 0; index < log.feedback_words; ++index) {
    const uint32_t slot = layout.program->feedback.words[index].slot;
    const std::optional<uint32_t> word = layout.raster_inputs.word_of(slot);
    if (!word) continue;
    const bool is_flat = layout.varyings[slot].interpolation == ir::Interpolation::flat;
    for (size_t at = 0; at < vertices.size(); ++at) {
      words[at * stride + PrimitiveLog::position_words + index] =
          primitive.mesh.word(is_flat ? primitive.provoking_vertex : vertices[at], *word);
    }
  }
  log.entries.push_back({static_cast<uint32_t>(vertices.size()), primitive.is_back_facing, !primitive.continues_strip});
}

}  // namespace

void log_primitive(const Pipeline& pipeline, const LoggedPrimitive& primitive) {
  PrimitiveLog& log = *pipeline.log;
  if (log.feedback_words != 0) return append_vertices(pipeline, primitive);
  for (const uint32_t vertex : primitive.vertices) {
    const float z = window_depth(pipeline, primitive.mesh, vertex);
    if (z < log.nearest) log.nearest = z;
    if (z > log.farthest) log.farthest = z;
  }
}

}  // namespace tessera::render
