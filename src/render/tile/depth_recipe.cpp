#include "render/tile/depth_recipe.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

#include "render/pipeline.h"

namespace tessera::render {
namespace {

constexpr size_t position_bytes = offsetof(kernels::VertexHeader, inverse_w);

// All that the rasteriser reads of a pipeline that draws only depth. Has no padding.
struct DepthState {
  DepthState(const Pipeline& pipeline, uint32_t triangle_count)
      : bounds(pipeline.bounds),
        comparison(pipeline.early.depth),
        depth_range{pipeline.min_depth, pipeline.max_depth},
        polygon_offset{pipeline.raster.offset_factor, pipeline.raster.offset_units, pipeline.raster.offset_clamp},
        offsets_polygons(pipeline.raster.offsets_polygons[static_cast<size_t>(PolygonMode::fill)]),
        sample_x(pipeline.sample_x),
        sample_y(pipeline.sample_y),
        sample_mask(pipeline.sample_mask),
        triangle_count(triangle_count) {}

  Rect bounds;
  ComparisonRule comparison;
  std::array<float, 2> depth_range;
  std::array<float, 3> polygon_offset;
  uint32_t offsets_polygons;
  std::array<int32_t, max_samples> sample_x;
  std::array<int32_t, max_samples> sample_y;
  uint32_t sample_mask;
  uint32_t triangle_count;
};

}  // namespace

std::optional<TileRecipe> depth_recipe(const PackedTexel& clear_value, std::span<const Segment* const> segments) {
  std::array<std::byte, 8192> text;
  size_t size = sizeof clear_value;
  for (const Segment* segment : segments) {
    const Batch& batch = *segment->batch;
    if (!batch.item.draw || !batch.item.draw->pipeline->draws_only_depth || batch.kind != ir::PrimitiveKind::triangle) {
      return std::nullopt;
    }
    size += sizeof(DepthState) + segment->count * 3 * position_bytes;
    if (size > text.size()) return std::nullopt;
  }

  std::byte* end = text.data();
  const auto append = [&](const void* bytes, size_t count) {
    end = static_cast<std::byte*>(std::memcpy(end, bytes, count)) + count;
  };
  append(&clear_value, sizeof clear_value);
  for (const Segment* segment : segments) {
    const DepthState state(*segment->batch->item.draw->pipeline, segment->count);
    append(&state, sizeof state);
    for (const Primitive& triangle : std::span(segment->primitives, segment->count)) {
      for (const uint32_t corner : triangle.corners) append(segment->batch->vertices + corner, position_bytes);
    }
  }
  const XXH128_hash_t hash = XXH3_128bits(text.data(), size);
  return TileRecipe{hash.low64, hash.high64};
}

}  // namespace tessera::render
