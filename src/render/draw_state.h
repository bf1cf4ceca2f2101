#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "ir/shader.h"
#include "kernels/blend.h"
#include "kernels/fragment_lanes.h"
#include "kernels/sampler_state.h"
#include "kernels/vertex_format.h"
#include "kernels/vertex_record.h"
#include "render/buffer.h"
#include "render/rect.h"

// The state that a draw runs under, in the groups that a Recorder takes.
namespace tessera::render {

using kernels::max_point_size;
using kernels::subpixel_bits;
constexpr float max_line_width = 255;
constexpr uint32_t viewport_count = 16;
constexpr uint32_t stream_count = ir::max_vertex_streams;

enum class PolygonMode : uint8_t { fill, line, point };

struct RasterState {
  bool discards_primitives = false;
  bool culls_front = false;
  bool culls_back = false;
  bool front_is_clockwise = false;
  bool first_vertex_provokes = false;
  PolygonMode front_mode = PolygonMode::fill;
  PolygonMode back_mode = PolygonMode::fill;
  std::array<bool, 3> offsets_polygons{};  // By PolygonMode.
  float offset_factor = 0;
  float offset_units = 0;
  float offset_clamp = 0;
  float line_width = 1;
  float point_size = 1;
  bool program_sets_point_size = false;
  bool point_origin_lower_left = false;
  bool smooth_polygons = false;
  bool smooth_lines = false;
  bool smooth_points = false;      // Round, and faded at the rim. Has no effect on sprites.
  bool points_are_sprites = true;  // Otherwise their size is rounded, and they are round when multisampled.
  bool cuts_points_at_viewport =
      false;  // Rather than dropping those whose centre is outside, and keeping the rest whole.
  bool stipples_lines = false;
  uint16_t line_stipple = 0xffff;
  uint16_t line_stipple_factor = 1;
  bool stipples_polygons = false;  // With Recorder::set_polygon_stipple's pattern.
  bool clamps_depth = false;
  uint8_t clip_distances = 0;  // A bit for each that is enabled.

  // These five matter only in a multisample framebuffer.
  bool multisample = true;
  bool alpha_to_coverage = false;
  bool alpha_to_one = false;
  uint32_t sample_mask = ~0u;    // The sample mask and the sample coverage value together.
  float min_sample_shading = 0;  // The least share of the samples that are shaded by themselves.
};

struct Viewport {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;
  float near = 0;
  float far = 1;
  bool origin_upper_left = false;  // This and the next are glClipControl's. The renderer flips the winding to match.
  bool depth_zero_to_one = false;
  Rect scissor = Rect::everything();

  bool operator==(const Viewport&) const = default;
};

struct PatchState {
  uint32_t vertices = 3;
  std::array<float, 4> outer_levels{1, 1, 1, 1};  // These two serve a program with no tessellation control stage.
  std::array<float, 2> inner_levels{1, 1};
};

using kernels::Comparison;

enum class StencilOp : uint8_t { keep, zero, replace, increment, decrement, invert, increment_wrap, decrement_wrap };

struct StencilFace {
  Comparison comparison = Comparison::always;
  StencilOp on_fail = StencilOp::keep;
  StencilOp on_depth_fail = StencilOp::keep;
  StencilOp on_pass = StencilOp::keep;
  uint8_t reference = 0;
  uint8_t compare_mask = 0xff;
  uint8_t write_mask = 0xff;
};

// A test whose attachment is missing counts as disabled.
struct DepthStencilState {
  bool tests_depth = false;
  bool writes_depth = true;
  Comparison depth_comparison = Comparison::less;
  bool tests_depth_bounds = false;  // Of the depth that is stored, not of the fragment's.
  std::array<float, 2> depth_bounds{0, 1};
  bool tests_stencil = false;
  StencilFace front;
  StencilFace back;
};

struct ColorState {
  std::array<kernels::BlendState, ir::max_color_outputs> targets{};  // By draw buffer.
  std::array<float, 4> blend_constant{};
};

struct VertexAttribute {
  Ref<Buffer> buffer;  // Null makes the attribute `constant`. A fetch past the buffer stays inside it.
  size_t offset = 0;
  uint32_t stride = 0;
  uint32_t divisor = 0;
  uint32_t first_element = 0;  // The one that lies at `offset`, when the buffer holds only part of an array.
  kernels::VertexFormat format;
  std::array<uint32_t, 4> constant{};
  std::array<uint32_t, 4> upper_constant{};  // The third and fourth components of a 64-bit constant.
};

enum class Topology : uint8_t {
  points,
  lines,
  line_loop,
  line_strip,
  triangles,
  triangle_strip,
  triangle_fan,
  lines_adjacency,
  line_strip_adjacency,
  triangles_adjacency,
  triangle_strip_adjacency,
  quads,  // These three become triangles. Their provoking vertices follow the convention.
  quad_strip,
  polygon,
  patches,
};

struct Draw {
  Topology topology = Topology::triangles;
  uint32_t first = 0;  // The first vertex, when there are no indices.
  uint32_t count = 0;
  uint32_t instance_count = 1;
  uint32_t base_instance = 0;
  uint32_t draw_id = 0;  // Its place among the draws of one command.

  uint8_t index_size = 0;                // 1, 2 or 4 bytes; zero for no indices.
  const Buffer* index_buffer = nullptr;  // Indices past its end are not drawn.
  size_t index_offset = 0;
  const void* client_indices = nullptr;  // Used, and copied, when there is no index buffer.
  int32_t base_vertex = 0;
  bool restarts = false;
  uint32_t restart_index = 0;
};

struct Dispatch {
  std::array<uint32_t, 3> group_count{};
  std::array<uint32_t, 3> group_size{};
};

// One run of transform feedback, from its beginning to its end. It may be paused by unsetting it.
struct FeedbackTarget final : Resource {
  std::array<BufferRange, ir::max_feedback_buffers> buffers;
  std::array<uint64_t, stream_count> vertices_written{};  // Advanced as the draws execute.
};

// Takes the place of the rasteriser: what draws leave after clipping, culling and the polygon mode is appended here, in
// order. For selection, feedback and the raster position. Read it once it is idle (Recorder::wait_until_idle).
struct PrimitiveLog final : Resource {
  static constexpr uint32_t position_words = 4;

  explicit PrimitiveLog(uint32_t feedback_words) : feedback_words(feedback_words) {}

  void clear() {
    nearest = std::numeric_limits<float>::infinity();
    farthest = -nearest;
    entries.clear();
    words.clear();
  }

  // How many of the program's feedback words are kept. With none, only the range of depths in the window is.
  const uint32_t feedback_words;
  float nearest = std::numeric_limits<float>::infinity();
  float farthest = -nearest;

  struct Entry {
    uint32_t vertex_count;  // One for a point, two for a line, and more for a polygon.
    bool is_back_facing;
    bool restarts_stipple;
  };
  std::vector<Entry> entries;
  // For each vertex: x, y and z in the window, w in clip space, and then its feedback words, in their order.
  std::vector<float> words;
};

enum class Counter : uint8_t {
  samples_passed,
  vertices_submitted,
  primitives_submitted,
  vertex_invocations,
  control_patches,
  evaluation_invocations,
  geometry_invocations,
  geometry_primitives,
  clipping_inputs,
  clipping_outputs,
  fragment_invocations,
  compute_invocations,
  all_primitives_dropped,  // By transform feedback, for lack of room.
  primitives_generated,    // These three are the first of one for each vertex stream.
  primitives_written = primitives_generated + stream_count,
  primitives_dropped = primitives_written + stream_count,
  count = primitives_dropped + stream_count
};

constexpr Counter of_stream(Counter first, uint32_t stream) {
  return static_cast<Counter>(static_cast<uint32_t>(first) + stream);
}

// `value` is final once the query is idle (Recorder::poll_idle).
struct Query final : Resource {
  std::atomic<uint64_t> value{0};
};

}  // namespace tessera::render
