#pragma once

#include <array>
#include <cstdint>

#include "ir/builder.h"
#include "ir/shader.h"
#include "kernels/fragment_lanes.h"

namespace tessera::kernels {

struct Point {
  ir::Float x;
  ir::Float y;

  Point operator+(const Point& other) const { return {x + other.x, y + other.y}; }
  Point operator-(const Point& other) const { return {x - other.x, y - other.y}; }
};

// A place in the window, as a part that a whole quad shares and what each lane adds to it, if anything. Work on the
// first is done once a quad. Both are multiples of a subpixel, so the order of sums does not change them.
struct WindowPlace {
  Point shared;
  Point own;

  Point relative_to(const Point& origin) const { return own.x.has_value() ? shared - origin + own : shared - origin; }
  WindowPlace moved(const Point& by) const { return {shared, own.x.has_value() ? own + by : by}; }
};

// How much the second and third corners count at one place. The first has what they leave.
struct CornerWeights {
  ir::Float second;
  ir::Float third;
};

struct Interpolator {
  CornerWeights linear;
  CornerWeights perspective;
  ir::Float inverse_w;
};

// The primitive that each lane of a fragment kernel belongs to. Interpolation works straight from its vertices, so a
// primitive that is never shaded costs no set-up.
class LanePrimitive {
 public:
  LanePrimitive(ir::PrimitiveKind kind, Packing packing);

  ir::UInt label() const { return label_; }
  // The lane's pixel, at a uniform distance from its corner.
  WindowPlace place_in_pixel(const Point& from_corner) const;

  ir::Float vertex_word(size_t corner, uint32_t word) const;
  Point vertex_position(size_t corner) const { return {vertex_word(corner, 0), vertex_word(corner, 1)}; }

  Interpolator interpolator_at(const WindowPlace& place) const;
  ir::Float interpolate(uint32_t word, const CornerWeights& weights) const;

  // These fall from one to zero across the pixels that straddle the outline.
  ir::Float point_coverage(const WindowPlace& centre, ir::Float size) const;
  ir::Float line_coverage(const WindowPlace& centre, ir::Float width) const;
  // The area of the pixel that it covers, so that the triangles of a mesh add up to one.
  ir::Float triangle_coverage(const WindowPlace& centre) const;

 private:
  ir::UInt load_word(size_t array) const;
  ir::Float inverse_w(size_t corner) const { return vertex_word(corner, 3); }
  Interpolator triangle_interpolator(const WindowPlace& place) const;
  Interpolator line_interpolator(const WindowPlace& place) const;

  ir::PrimitiveKind kind_;
  Packing packing_;
  std::array<ir::Int, 3> corners_;
  ir::UInt label_;
  ir::Int position_;
};

}  // namespace tessera::kernels
