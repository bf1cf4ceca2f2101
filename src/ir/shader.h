#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/enum_array.h"
#include "base/ref.h"

// A linked program: what the linker hands to the renderer. A slot is one 32-bit word, 4 * location + component.
namespace tessera::ir {

class Function;

constexpr uint32_t max_vertex_attributes = 32;  // Generic and legacy ones together.
constexpr uint32_t max_color_outputs = 8;
constexpr uint32_t max_clip_distances = 8;
constexpr uint32_t max_cull_distances = 8;
constexpr uint32_t max_feedback_buffers = 4;
constexpr uint32_t max_vertex_streams = 4;
constexpr uint32_t max_patch_vertices = 32;
constexpr uint32_t max_sampler_slots = 192;    // In all stages of a program together.
constexpr uint32_t max_image_slots = 192;      // Likewise.
constexpr uint32_t max_uniform_buffers = 96;   // Likewise. Buffer 0 is the default uniform block.
constexpr uint32_t max_storage_buffers = 112;  // Likewise. Atomic counter buffers are among them.
constexpr uint32_t subgroup_size = 4;

enum class Stage : uint8_t { vertex, tess_control, tess_evaluation, geometry, fragment, compute, count };

enum class TextureTarget : uint8_t {
  texture_1d,
  texture_2d,
  texture_3d,
  cube,
  rectangle,
  array_1d,
  array_2d,
  cube_array,
  buffer,
  multisample_2d,
  multisample_array_2d,
  external,  // Kernels see it as texture_2d.
  count
};

enum class SystemValue : uint8_t {
  vertex_id,    // Int; includes the base vertex.
  instance_id,  // Int
  base_vertex,  // Int
  base_instance,
  draw_id,
  primitive_id,    // Int; tessellation and geometry stages. The fragment stage reads it as a flat varying.
  invocation_id,   // Int; tessellation control and geometry stages.
  patch_vertices,  // Int; of the stage's input patch.
  tess_coord_x,    // Float
  tess_coord_y,
  tess_coord_z,
  frag_coord_x,  // Float; origin and pixel centre are as FragmentInterface says.
  frag_coord_y,
  frag_coord_z,
  frag_coord_w,
  front_facing,  // Int; 0 or 1.
  point_coord_x,
  point_coord_y,
  sample_id,          // Int
  sample_position_x,  // Float
  sample_position_y,
  sample_mask_in,          // Int
  sample_count,            // Int; gl_NumSamples.
  local_invocation_index,  // Int, like all those of the compute stage.
  local_invocation_id_x,
  local_invocation_id_y,
  local_invocation_id_z,
  work_group_id_x,
  work_group_id_y,
  work_group_id_z,
  work_group_count_x,
  work_group_count_y,
  work_group_count_z,
  work_group_size_x,
  work_group_size_y,
  work_group_size_z,
  depth_range_near,  // Float; any stage.
  depth_range_far,
  count
};

// Inputs of the vertex stage. A location that holds 64-bit values has eight words, of which the last four lie apart.
constexpr uint32_t attribute_slot(uint32_t location, uint32_t word) {
  return 4 * (location + word / 4 * max_vertex_attributes) + word % 4;
}

// Outputs of the stages before the rasteriser, which are also the inputs of the next stage. The fragment stage may read
// any slot from `clip_distance` on. A slot that was not written reads as zero.
namespace vertex_slot {
constexpr uint32_t position = 0;  // Four slots.
constexpr uint32_t point_size = 4;
constexpr uint32_t clip_distance = 5;  // max_clip_distances slots.
constexpr uint32_t layer = 13;         // Int, flat.
constexpr uint32_t primitive_id = 14;  // Int, flat. With no geometry stage the renderer supplies it.
constexpr uint32_t edge_flag = 15;     // Float. Zero hides the edge that starts here in outlines; unwritten, all show.
constexpr uint32_t viewport_index = 16;  // Int, flat.
constexpr uint32_t cull_distance = 17;   // max_cull_distances slots.
constexpr uint32_t first_varying = 28;
constexpr uint32_t count = first_varying + 256;
}  // namespace vertex_slot

// What the tessellation control stage writes, and the evaluation stage reads, once for each patch.
namespace patch_slot {
constexpr uint32_t first = vertex_slot::count;
constexpr uint32_t outer_level = first;      // Four slots.
constexpr uint32_t inner_level = first + 4;  // Two slots.
constexpr uint32_t first_varying = first + 8;
constexpr uint32_t end = first_varying + 128;
}  // namespace patch_slot

// Outputs of the fragment stage.
namespace fragment_slot {
constexpr uint32_t color = 0;                             // Four slots for each draw buffer.
constexpr uint32_t second_color = 4 * max_color_outputs;  // Four slots: the second source of dual-source blending.
constexpr uint32_t depth = second_color + 4;
constexpr uint32_t stencil = depth + 1;        // Int: the reference value.
constexpr uint32_t sample_mask = stencil + 1;  // Int
constexpr uint32_t count = sample_mask + 1;
}  // namespace fragment_slot

enum class Interpolation : uint8_t { perspective, linear, flat };

// How the fragment stage reads one vertex slot.
struct Varying {
  uint16_t slot = 0;
  Interpolation interpolation = Interpolation::perspective;
  bool centroid = false;
  bool per_sample = false;
};

struct FragmentInterface {
  std::vector<Varying> varyings;   // Slots that are read but not listed are perspective, or flat where noted above.
  bool broadcasts_color = false;   // gl_FragColor: colour 0 goes to every draw buffer.
  bool origin_upper_left = false;  // Of frag_coord.
  bool pixel_center_integer = false;
  bool per_sample = false;   // The source uses gl_SampleID, gl_SamplePosition or a `sample` input.
  bool early_tests = false;  // layout(early_fragment_tests)
  bool post_depth_coverage = false;
  uint16_t advanced_blends = 0;  // A bit for each blend_support layout, from multiply to hsl_luminosity.
};

enum class PrimitiveKind : uint8_t { point, line, triangle };

struct GeometryInterface {
  uint32_t input_vertices = 0;                  // 1, 2, 3, or 4 and 6 with adjacency.
  PrimitiveKind output = PrimitiveKind::point;  // Lines and triangles come as strips.
  uint32_t max_vertices = 0;
  uint32_t invocations = 1;
};

enum class TessellationDomain : uint8_t { triangles, quads, isolines };
enum class TessellationSpacing : uint8_t { equal, fractional_even, fractional_odd };

struct TessellationInterface {
  uint32_t output_vertices = 0;  // Of the control stage, if there is one.
  TessellationDomain domain = TessellationDomain::triangles;
  TessellationSpacing spacing = TessellationSpacing::equal;
  bool clockwise = false;
  bool point_mode = false;
};

struct ComputeInterface {
  std::array<uint32_t, 3> local_size{};  // Zeros if each dispatch gives it.
  uint32_t shared_bytes = 0;
};

// One word that transform feedback captures from the last stage before the rasteriser.
struct CapturedWord {
  uint16_t slot = 0;
  uint16_t buffer = 0;
  uint32_t offset = 0;  // In bytes, from the start of the vertex in that buffer.
};

struct FeedbackInterface {
  std::vector<CapturedWord> words;
  std::array<uint32_t, max_feedback_buffers> strides{};  // In bytes; zero for a buffer that is not written.
  std::array<uint8_t, max_feedback_buffers> streams{};   // The vertex stream that feeds each buffer.
};

// Immutable once linked. Samplers, images and buffers are numbered across the whole program.
struct Program : RefCounted {
  // Optimised. A program that draws has a vertex stage; a stage that it lacks is null.
  EnumArray<Stage, std::shared_ptr<const Function>> stages{};
  TessellationInterface tessellation;
  GeometryInterface geometry;
  FragmentInterface fragment;
  ComputeInterface compute;
  FeedbackInterface feedback;
  uint32_t sampler_count = 0;
  uint32_t image_count = 0;
  uint32_t uniform_buffer_count = 1;
  uint32_t storage_buffer_count = 0;
};

}  // namespace tessera::ir
