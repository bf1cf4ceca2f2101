#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "ir/shader.h"
#include "kernels/shader_resources.h"
#include "kernels/texture_descriptor.h"
#include "kernels/vertex_record.h"

// The kernels of the two tessellation shaders. Arrays of items have room for a multiple of 64.
namespace tessera::kernels {

struct ProgramLayout;

// A patch's record is its ProgramLayout::patch_outputs, which start with this, and then the records of its vertices.
struct PatchHeader {
  std::array<float, 6> levels;  // Outer, then inner.
  uint32_t primitive_id;
};

// An item is an output vertex, and a call takes whole patches. Their records are zero, but for the primitive id.
struct ControlArguments {
  ShaderResources resources;
  const std::byte* input_records;
  const uint32_t* corners;  // For each patch, the index of each of its input vertices.
  std::byte* patches;
  uint32_t input_vertices;
  uint32_t last_item;
};

ir::Function build_control_kernel(const ProgramLayout& layout, std::span<const SamplerKey> samplers);

// An item is a vertex from the tessellator.
struct EvaluationArguments {
  ShaderResources resources;
  const std::byte* patches;
  const uint32_t* patch_offsets;  // For each item, and valid in the padding too.
  const float* u;
  const float* v;
  uint32_t patch_vertices;
  ProjectionTarget target;
};

// With `has_one_patch`, a call serves the patch at `patches` alone, whose inputs are then uniform.
ir::Function build_evaluation_kernel(const ProgramLayout& layout, bool has_one_patch,
                                     std::span<const SamplerKey> samplers);

}  // namespace tessera::kernels
