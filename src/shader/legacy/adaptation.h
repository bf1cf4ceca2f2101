#pragma once

#include <cstdint>

#include "shader/limits.h"

namespace tessera::shader {

// In the order of GL_NEVER to GL_ALWAYS: bits for less, equal and greater.
enum class AlphaTest : uint8_t { never, less, equal, less_equal, greater, not_equal, greater_equal, always };

// What the fragments of a pixel rectangle take from their pixel. A bitmap decides which of them exist.
enum class PixelSource : uint8_t { none, color, depth, bitmap };

// State of the compatibility profile that becomes code in a program's stages, whichever front end they come from. It is
// part of cache keys, so it has no padding.
struct Adaptation {
  bool clamps_vertex_colors = true;
  bool passes_edge_flag = false;
  uint8_t clip_planes = 0;   // A bit for each.
  uint8_t logged_words = 0;  // Feedback captures the first so many of `logged_word`, not what the program chose.
  bool skips_geometry_stage = false;  // And tessellation.

  bool two_sided = false;
  bool flat_colors = false;
  uint8_t replaced_coordinates = 0;  // A bit for each set of texture coordinates that is a point sprite's.
  bool clamps_fragment_colors = false;
  AlphaTest alpha_test = AlphaTest::always;
  PixelSource pixel_source = PixelSource::none;

  bool operator==(const Adaptation&) const = default;
};

// What the raster position and the feedback mode learn about a vertex.
namespace logged_word {
constexpr uint32_t front_color = 0;
constexpr uint32_t back_color = 4;
constexpr uint32_t texture_coordinates = 8;  // Four for each unit.
constexpr uint32_t secondary_color = texture_coordinates + 4 * limits::max_texture_coordinates;
constexpr uint32_t fog_coordinate = secondary_color + 4;
constexpr uint32_t count = fog_coordinate + 1;
}  // namespace logged_word

}  // namespace tessera::shader
