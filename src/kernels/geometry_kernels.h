#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "ir/shader.h"
#include "kernels/shader_resources.h"
#include "kernels/texture_descriptor.h"
#include "kernels/vertex_fetch.h"
#include "kernels/vertex_record.h"

// The kernels that run before the rasteriser. Arrays of items have room for a multiple of 64.
namespace tessera::kernels {

struct ProgramLayout;

using AttributeKeys = std::array<AttributeKey, ir::max_vertex_attributes>;

// An item is a vertex.
struct VertexArguments {
  ShaderResources resources;
  const AttributeSource* attributes;  // For the locations that the program reads, in order.
  const uint32_t* vertex_ids;
  const uint32_t* instance_ids;
  uint32_t base_vertex;
  uint32_t base_instance;
  uint32_t draw_id;
  ProjectionTarget target;  // A kernel that does not project writes only the records.
};

ir::Function build_vertex_kernel(const ProgramLayout& layout, const AttributeKeys& attributes,
                                 std::span<const SamplerKey> samplers);

// Each vertex that a geometry shader emits has a mark: the stream of a point, or else whether it starts a strip.
constexpr uint32_t mark_bits = 2;
constexpr uint32_t marks_per_word = 32 / mark_bits;
constexpr uint32_t mark_words(const ir::GeometryInterface& interface) {
  return interface.max_vertices <= marks_per_word ? 1 : (interface.max_vertices - 1) / marks_per_word + 1;
}

// An item is one invocation for an input primitive, and has room for the shader's greatest number of output vertices.
struct GeometryArguments {
  ShaderResources resources;
  const std::byte* input_records;
  const uint32_t* corners;  // For each primitive, the index of each of its vertices.
  const uint32_t* primitive_ids;
  uint32_t last_item;
  std::byte* output_records;
  uint32_t* marks;  // mark_words() for each item.
  uint32_t* output_counts;
};

ir::Function build_geometry_kernel(const ProgramLayout& layout, std::span<const SamplerKey> samplers);

// Projects records in place. Its arguments are a ProjectionTarget, and an item is a vertex.
struct ProjectionKey {
  uint32_t stride;
  uint32_t clip_distances;
};

ir::Function build_projection_kernel(const ProjectionKey& key);

}  // namespace tessera::kernels
