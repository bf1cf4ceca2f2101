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
constexpr uint32_t max_feedback_buffers = 4;
constexpr uint32_t max_sampler_slots = 96;    // In all stages of a program together.
constexpr uint32_t max_uniform_buffers = 64;  // Likewise. Buffer 0 is the default uniform block.

enum class Stage : uint8_t { vertex, geometry, fragment, count };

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
  count
};

enum class SystemValue : uint8_t {
  vertex_id,     // Int; includes the base vertex.
  instance_id,   // Int
  primitive_id,  // Int; geometry stage only. The fragment stage reads it as a flat varying, see Program.
  frag_coord_x,  // Float; origin and pixel centre are as FragmentInterface says.
  frag_coord_y,
  frag_coord_z,
  frag_coord_w,
  front_facing,  // Int; 0 or 1.
  point_coord_x,
  point_coord_y,
  depth_range_near,  // Float; any stage.
  depth_range_far,
  count
};

// Outputs of the vertex and geometry stages, which are also the inputs of the next stage. The fragment stage may read
// any slot from `clip_distance` on. A slot that was not written reads as zero.
namespace vertex_slot {
constexpr uint32_t position = 0;  // Four slots.
constexpr uint32_t point_size = 4;
constexpr uint32_t clip_distance = 5;  // max_clip_distances slots.
constexpr uint32_t layer = 13;         // Int, flat.
constexpr uint32_t primitive_id = 14;  // Int, flat. With no geometry stage the renderer supplies it.
constexpr uint32_t edge_flag = 15;     // Float. Zero hides the edge that starts here in outlines; unwritten, all show.
constexpr uint32_t first_varying = 16;
constexpr uint32_t count = first_varying + 256;
}  // namespace vertex_slot

// Outputs of the fragment stage.
namespace fragment_slot {
constexpr uint32_t color = 0;                             // Four slots for each draw buffer.
constexpr uint32_t second_color = 4 * max_color_outputs;  // Four slots: the second source of dual-source blending.
constexpr uint32_t depth = second_color + 4;
constexpr uint32_t count = depth + 1;
}  // namespace fragment_slot

enum class Interpolation : uint8_t { perspective, linear, flat };

// How the fragment stage reads one vertex slot.
struct Varying {
  uint16_t slot = 0;
  Interpolation interpolation = Interpolation::perspective;
  bool centroid = false;
};

struct FragmentInterface {
  std::vector<Varying> varyings;   // Slots that are read but not listed are perspective, or flat where noted above.
  bool broadcasts_color = false;   // gl_FragColor: colour 0 goes to every draw buffer.
  bool origin_upper_left = false;  // Of frag_coord.
  bool pixel_center_integer = false;
};

enum class PrimitiveKind : uint8_t { point, line, triangle };

struct GeometryInterface {
  uint32_t input_vertices = 0;                  // 1, 2, 3, or 4 and 6 with adjacency.
  PrimitiveKind output = PrimitiveKind::point;  // Lines and triangles come as strips.
  uint32_t max_vertices = 0;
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
};

// Immutable once linked. Sampler slots and uniform buffers are numbered across the whole program.
struct Program : RefCounted {
  // Optimised. The vertex stage is always there; a program that lacks another stage has null.
  EnumArray<Stage, std::shared_ptr<const Function>> stages{};
  GeometryInterface geometry;
  FragmentInterface fragment;
  FeedbackInterface feedback;
  uint32_t sampler_count = 0;
  uint32_t uniform_buffer_count = 1;
};

}  // namespace tessera::ir
