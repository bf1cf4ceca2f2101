#include "render/geometry/primitive_log.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "kernels/program_layout.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

void append_vertex(const Pipeline& pipeline, const Mesh& mesh, const ClipData& clip_data, uint32_t vertex, float z) {
  std::vector<float>& words = pipeline.log->words;
  const kernels::Projection& projection = pipeline.projection;
  const float w = clip_data.position(vertex, 3);
  for (size_t axis = 0; axis < 2; ++axis) {  // The header's have been snapped.
    words.push_back(clip_data.position(vertex, axis) / w * projection.scale[axis] + projection.offset[axis]);
  }
  words.push_back(z);
  words.push_back(w);
  for (const ir::CapturedWord& captured : pipeline.layout->program->feedback.words) {
    const std::optional<uint32_t> word = pipeline.layout->raster_inputs.word_of(captured.slot);
    words.push_back(word ? mesh.word(vertex, *word) : 0);
  }
}

}  // namespace

void log_primitive(const Pipeline& pipeline, const Mesh& mesh, const ClipData* clip_data,
                   std::span<const uint32_t> vertices, bool is_back_facing, bool continues_strip) {
  PrimitiveLog& log = *pipeline.log;
  if (log.keeps_vertices)
    log.entries.push_back({static_cast<uint32_t>(vertices.size()), is_back_facing, !continues_strip});
  for (const uint32_t vertex : vertices) {
    const float z = std::clamp(mesh.header(vertex).z, pipeline.min_depth, pipeline.max_depth);
    log.nearest = std::min(log.nearest, z);
    log.farthest = std::max(log.farthest, z);
    if (log.keeps_vertices) append_vertex(pipeline, mesh, *clip_data, vertex, z);
  }
}

}  // namespace tessera::render
