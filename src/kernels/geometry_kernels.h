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
  uint32_t base_instance;
  ProjectionTarget target;  // A kernel that does not project writes only the records.
};

// Whether the vertex kernel projects its vertices. Otherwise something else needs their clip positions first.
bool vertex_kernel_projects(const ProgramLayout& layout);
ir::Function build_vertex_kernel(const ProgramLayout& layout, const AttributeKeys& attributes,
                                 std::span<const SamplerKey> samplers);

// An item is an input primitive, and has room for the shader's greatest number of output vertices.
struct GeometryArguments {
  ShaderResources resources;
  const std::byte* input_records;
  const uint32_t* corners;  // For each item, the index of each of its vertices.
  const uint32_t* primitive_ids;
  uint32_t last_item;
  std::byte* output_records;
  uint8_t* starts_strip;  // For each output vertex.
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
