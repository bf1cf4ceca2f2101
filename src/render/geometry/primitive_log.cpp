#include "render/geometry/primitive_log.h"

#include <algorithm>
#include <optional>

#include "kernels/program_layout.h"
#include "render/pipeline.h"

namespace tessera::render {

void log_primitive(const Pipeline& pipeline, const Mesh& mesh, const ClipData& clip_data,
                   std::span<const uint32_t> vertices, bool is_back_facing, bool continues_strip) {
  PrimitiveLog& log = *pipeline.log;
  const kernels::Projection& projection = pipeline.projection;
  log.entries.push_back({static_cast<uint32_t>(vertices.size()), is_back_facing, !continues_strip});
  for (const uint32_t vertex : vertices) {
    const float w = clip_data.position(vertex, 3);
    for (size_t axis = 0; axis < 2; ++axis) {  // The header's have been snapped.
      log.words.push_back(clip_data.position(vertex, axis) / w * projection.scale[axis] + projection.offset[axis]);
    }
    log.words.push_back(std::clamp(mesh.header(vertex).z, pipeline.min_depth, pipeline.max_depth));
    log.words.push_back(w);
    for (const ir::CapturedWord& captured : pipeline.layout->program->feedback.words) {
      const std::optional<uint32_t> word = pipeline.layout->raster_inputs.word_of(captured.slot);
      log.words.push_back(word ? mesh.word(vertex, *word) : 0);
    }
  }
}

}  // namespace tessera::render
