#pragma once

#include <array>

#include "kernels/texel_mixer.h"
#include "kernels/texture.h"

namespace tessera::kernels {

// Where a lookup lands, in any level.
struct TexturePoint {
  std::array<ir::Float, 3> coordinates;  // On the face, for a cube map.
  std::array<ir::Int, 3> offsets;        // In texels; unset for none.
  ir::Int layer;                         // In range, or unset. For a cube map, that of the face.
  ir::Int face;
  bool may_branch = false;  // See sample().
};

// Wraps the coordinates, and finds or filters the texels around the point in one level (GL 3.3 core, 3.8.11).
Sample filter_level(const Texture& texture, const TexelMixer& mixer, const TexturePoint& point, ir::Int level,
                    Filter filter);

// The texels that a linear filter would mix in a level of two dimensions, row by row.
std::array<Sample, 4> gather_level(const Texture& texture, const TexelMixer& mixer, const TexturePoint& point,
                                   ir::Int level);

}  // namespace tessera::kernels
