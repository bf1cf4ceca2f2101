#pragma once

#include <cstdint>
#include <optional>

namespace tessera::shader {

// Variables with a meaning of their own to the pipeline.
enum class BuiltIn : uint8_t {
  none,
  vertex_id,
  instance_id,
  base_vertex,
  base_instance,
  draw_id,

  position,
  point_size,
  clip_distance,
  cull_distance,
  clip_vertex,
  primitive_id_in,  // Of a geometry shader. gl_PrimitiveID of a tessellation shader may be this or the next.
  primitive_id,
  layer,
  viewport_index,

  invocation_id,
  patch_vertices_in,
  tess_level_outer,
  tess_level_inner,
  tess_coord,
  bounding_box,  // A hint, which the renderer has no use for.

  frag_coord,
  front_facing,
  point_coord,
  sample_id,
  sample_position,
  sample_mask_in,
  helper_invocation,
  last_frag_data,  // An input: vec4[].
  frag_color,
  frag_data,
  secondary_frag_color,
  secondary_frag_data,
  frag_depth,
  frag_stencil_ref,
  sample_mask,

  num_work_groups,
  work_group_id,
  local_invocation_id,
  global_invocation_id,
  local_invocation_index,
  local_group_size,  // Where it is variable. gl_WorkGroupSize is the front end's constant.

  subgroup_size,  // This one may be an input or a uniform.
  subgroup_invocation,
  subgroup_eq_mask,  // These five are a uint64_t, or a uvec4.
  subgroup_ge_mask,
  subgroup_gt_mask,
  subgroup_le_mask,
  subgroup_lt_mask,

  // Uniforms.
  depth_range,
  num_samples,

  // Of the compatibility profile.
  state_uniform,  // gl_ModelViewMatrix and its like.
  attribute,      // gl_Vertex and its like. Qualifiers::location says which.
  front_color,    // A fragment shader's input of this, or of the next, is that of the side that it faces.
  front_secondary_color,
  back_color,
  back_secondary_color,
  texture_coordinate,
  fog_coordinate,
};

enum class Interpolation : uint8_t { unspecified, smooth, flat, noperspective };
enum class Sampling : uint8_t { center, centroid, sample };
enum class Precision : uint8_t { unspecified, low, medium, high };
enum class BlockPacking : uint8_t { shared, packed, std140, std430 };

// The numbers are SPIR-V's.
// clang-format off
enum class ImageFormat : uint8_t {
  unspecified,
  rgba32f, rgba16f, r32f, rgba8, rgba8_snorm, rg32f, rg16f, r11f_g11f_b10f, r16f, rgba16, rgb10_a2, rg16, rg8, r16, r8,
  rgba16_snorm, rg16_snorm, rg8_snorm, r16_snorm, r8_snorm,
  rgba32i, rgba16i, rgba8i, r32i, rg32i, rg16i, rg8i, r16i, r8i,
  rgba32ui, rgba16ui, rgba8ui, r32ui, rgb10_a2ui, rg32ui, rg16ui, rg8ui, r16ui, r8ui,
  count
};
// clang-format on

// The bits of Qualifiers::memory.
namespace memory_qualifier {
inline constexpr uint8_t readonly = 1;
inline constexpr uint8_t writeonly = 2;
inline constexpr uint8_t coherent = 4;
inline constexpr uint8_t is_volatile = 8;
inline constexpr uint8_t is_restrict = 16;
}  // namespace memory_qualifier

// What a declaration says about an interface variable or a member, beyond its type. The front end applies the defaults
// of the shader and of the block, except where noted.
struct Qualifiers {
  BuiltIn built_in = BuiltIn::none;
  Interpolation interpolation = Interpolation::unspecified;
  Sampling sampling = Sampling::center;
  bool invariant = false;
  bool row_major = false;  // On members of blocks. Holds for all matrices inside.
  // On members of blocks, as written: the linker continues from the block's, or from the member before.
  std::optional<uint32_t> location;
  std::optional<uint32_t> index;    // Of a fragment output, for dual-source blending.
  std::optional<uint32_t> binding;  // The first unit of a sampler or an image, or the binding of a buffer.
  std::optional<uint32_t> component;

  bool patch = false;                            // On the block, and not only on its members.
  Precision precision = Precision::unspecified;  // Only in GLSL ES.
  uint8_t memory = 0;
  ImageFormat format = ImageFormat::unspecified;

  BlockPacking packing = BlockPacking::shared;  // On the block.
  std::optional<uint32_t> offset;               // In bytes, of a member. An atomic counter always has one.
  std::optional<uint32_t> align;                // Of a member.
  std::optional<uint32_t> matrix_stride;        // Of a member, from SPIR-V.

  uint32_t stream = 0;
  uint32_t xfb_buffer = 0;
  std::optional<uint32_t> xfb_offset;  // As written: on a block, it captures every member.

  bool operator==(const Qualifiers&) const = default;
};

}  // namespace tessera::shader
