#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// What the geometry kernels leave behind for the rasteriser.
namespace tessera::kernels {

constexpr uint32_t subpixel_bits = 8;
constexpr int32_t subpixels = 1 << subpixel_bits;

// The guard band, in window coordinates. Its width is just under 2^15, which keeps edge functions within 32 bits.
constexpr float guard_band_low = -7680;
constexpr float guard_band_high = 16384 + 7680;

// The first four words of a projected vertex. x and y are snapped to subpixels, and lie within the guard band.
struct VertexHeader {
  float x;
  float y;
  float z;
  float inverse_w;
};

// A clip code has a bit for each plane that a vertex is outside of. Bits 0 to 7 are the clip distances.
enum ClipPlane : uint32_t {
  clip_w = 8,
  clip_near,
  clip_far,
  clip_left,  // These four bound the guard band, not the viewport.
  clip_right,
  clip_bottom,
  clip_top,
  clip_not_finite,  // Not a plane: a primitive with such a vertex is dropped.
};
constexpr float least_w = 1e-30f;

// From clip coordinates to the window.
struct Projection {
  std::array<float, 3> scale;
  std::array<float, 3> offset;
  std::array<float, 4> guard_band;  // Left, right, bottom and top, in normalised device coordinates.
  float near_plane;                 // z / w there.
};

// Where projection puts its results. The arrays have room for a multiple of 64 vertices.
struct ProjectionTarget {
  const Projection* projection;
  std::byte* records;
  uint32_t* clip_codes;
  std::array<float*, 4> clip_position;
};

}  // namespace tessera::kernels
