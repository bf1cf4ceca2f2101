#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "ir/shader.h"
#include "kernels/shader_resources.h"

// The memory through which a tile's fragments reach the fragment kernel, and its colours the merge kernels.
namespace tessera::kernels {

// How fragments fill a kernel's lanes.
enum class Packing : uint8_t {
  quads,          // Whole quads, from any primitives.
  one_primitive,  // Whole quads of one primitive, so that its vertices are uniform.
  pixels,         // Single pixels, for shaders with no quad operations.
  count
};

constexpr uint32_t max_fragment_lanes = 512;
constexpr uint32_t lane_padding = 64;  // A kernel may read and write this far past its last item.

template <class T>
using LaneArray = std::array<T, max_fragment_lanes + lane_padding>;

// A primitive's label is its id and this bit. A stippled line keeps in it where its pattern starts, too.
constexpr uint32_t back_facing_bit = 1U << 31;
constexpr uint32_t stipple_phase_shift = 19;
constexpr float min_point_size = 1;
constexpr float max_point_size = 255;

constexpr uint32_t max_samples = 8;
using PlaceInPixel = std::array<float, 2>;  // From its lower left corner.

// The arguments of a fragment kernel. An item is a pixel, or one sample of it.
struct alignas(64) FragmentLanes {
  ShaderResources resources;
  const std::byte* vertices;
  float framebuffer_height;
  float point_size;     // Zero where each vertex has its own.
  float point_upwards;  // 1 if gl_PointCoord's y grows with the window's, else -1.
  float line_width;
  uint32_t id_bits;  // Of a label.
  uint32_t sample_count;
  uint32_t sample_id;
  PlaceInPixel shaded_place;  // The centre, or the sample that is shaded.
  std::array<PlaceInPixel, max_samples> sample_places;

  // These have an element for each quad, unless pixels are packed singly. With one primitive, only the first element
  // of `corners` and `labels` counts.
  alignas(64) LaneArray<uint32_t> positions;  // x | y << 16, in the window.
  // Offsets in `vertices`. The first holds the flat varyings. A line's ends are the other two; a point is the second.
  std::array<LaneArray<uint32_t>, 3> corners;
  LaneArray<uint32_t> labels;
  LaneArray<uint32_t> merge_items;  // See MergeItem. Only the merge kernels read them.

  // These have an element for each pixel, and are filled only for kernels that read them.
  LaneArray<float> depths;
  LaneArray<uint32_t> centroids;  // x | y << 8, in sixteenths of a pixel from its corner.
  LaneArray<uint8_t> sample_masks;
  LaneArray<uint8_t> is_helper;
  std::array<LaneArray<uint32_t>, ir::fragment_slot::count> stored;  // What the framebuffer holds.

  // Results. `kept` is written if the shader can discard, and a lane that it discards may have any outputs.
  LaneArray<uint8_t> kept;
  std::array<LaneArray<uint32_t>, ir::fragment_slot::count> outputs;
};

// What an item of a merge kernel is. A texel is an index into the tile, of 16 bits.
enum class MergeItem : uint8_t {
  quad,        // The quad's first texel | its block's coverage << 16. Item i takes its colours from lanes 4i to 4i + 3.
  whole_quad,  // Likewise, but known to be covered.
  pixel,       // The texel. Item i takes its colour from lane i.
  sample,      // The texel | the lane that has its colour << 16.
  count
};
constexpr uint32_t merge_texel_mask = 0xffff;

// The arguments of a merge kernel, whose count is of pixels or samples. No two of them may be the same texel if the
// kernel reads its destination.
struct MergeArguments {
  const uint32_t* items;
  const uint32_t* colors;  // The red lane array, which green, blue and alpha follow.
  const uint32_t* second_colors;
  const uint8_t* kept;
  std::byte* texels;
  const float* blend_constant;
};

// The arguments of a fetch kernel, which unpacks one texel of the tile for each lane.
struct FetchArguments {
  const uint32_t* items;
  const std::byte* texels;
  uint32_t* colors;  // As in MergeArguments.
};

}  // namespace tessera::kernels
