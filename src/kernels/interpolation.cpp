#include "kernels/interpolation.h"

#include "kernels/arguments.h"

namespace tessera::kernels {

using namespace ir;

namespace {

Float cross(Point a, Point b) { return fma(a.x, b.y, -(a.y * b.x)); }
Float dot(Point a, Point b) { return fma(a.x, b.x, a.y * b.y); }
Point operator*(Point a, Float scale) { return {a.x * scale, a.y * scale}; }

// Kahan's determinant, which takes the rounding error of one product back. A sliver's area must not cancel to zero.
Float exact_cross(Point a, Point b) { return cross(a, b) + fma(-a.y, b.x, a.y * b.x); }

// The part of the unit square that lies below an edge; negative if the edge runs to the left.
Float area_below(Point from, Point to) {
  const auto within = [](Float value) { return clamp(value, 0.0f, 1.0f); };
  const auto integral = [&](Float y) { return within(y) * fma(within(y), -0.5f, y); };  // Of within().
  const Float width = within(to.x) - within(from.x);
  const Float slope = (to.y - from.y) / (to.x - from.x);
  const Float first = fma(within(from.x) - from.x, slope, from.y);
  const Float last = fma(width, slope, first);
  const Float mean_height = select(abs(last - first) > 1.0f / 256, (integral(last) - integral(first)) / (last - first),
                                   within((first + last) * 0.5f));
  return select(width == 0.0f, Float(0), width * mean_height);
}

}  // namespace

LanePrimitive::LanePrimitive(PrimitiveKind kind, Packing packing) : kind_(kind), packing_(packing) {
  for (size_t corner = 0; corner < 3; ++corner) {
    corners_[corner] = Int(load_word(offsetof(FragmentLanes, corners) + corner * sizeof(LaneArray<uint32_t>)));
  }
  label_ = load_word(offsetof(FragmentLanes, labels));
  const Pointer positions = argument_address(offsetof(FragmentLanes, positions));
  position_ = packing == Packing::pixels ? load_item<Int>(positions) : load_quad_item<Int>(positions);
}

UInt LanePrimitive::load_word(size_t array) const {
  if (packing_ == Packing::one_primitive) return argument<UInt>(array);
  if (packing_ == Packing::quads) return load_quad_item<UInt>(argument_address(array));
  return load_item<UInt>(argument_address(array));
}

WindowPlace LanePrimitive::place_in_pixel(const Point& from_corner) const {
  const Point shared = Point{to_float(position_ & 0xffff), to_float(position_ >> 16)} + from_corner;
  if (packing_ == Packing::pixels) return {shared};
  const Int lane = item_index() & 3;
  return {shared, {to_float(lane & 1), to_float(lane >> 1)}};
}

// Words load four at a time, and loads of the same four merge.
Float LanePrimitive::vertex_word(size_t corner, uint32_t word) const {
  const Pointer group = argument<Pointer>(offsetof(FragmentLanes, vertices)) + word / 4 * 16;
  return bit_cast<Float>(load_record(group, corners_[corner], 4, Access::invariant)[word % 4]);
}

Interpolator LanePrimitive::interpolator_at(const WindowPlace& place) const {
  if (kind_ == PrimitiveKind::triangle) return triangle_interpolator(place);
  if (kind_ == PrimitiveKind::line) return line_interpolator(place);
  return {.inverse_w = inverse_w(1)};
}

// Each corner counts by the area of the triangle between the place and the other two (GL 4.6 core, 14.6.1). An area is
// a slope times the distance from the first corner, and the slopes belong to the primitive, not to the lane.
Interpolator LanePrimitive::triangle_interpolator(const WindowPlace& place) const {
  const Point origin = vertex_position(0);
  const Point to_second = vertex_position(1) - origin;
  const Point to_third = vertex_position(2) - origin;
  const Float area = exact_cross(to_second, to_third);
  const Point second_slope = {to_third.y, -to_third.x};
  const Point third_slope = {-to_second.y, to_second.x};
  const Point rise = {inverse_w(1) - inverse_w(0), inverse_w(2) - inverse_w(0)};
  const Point sum_slope = {dot({second_slope.x, third_slope.x}, rise), dot({second_slope.y, third_slope.y}, rise)};

  const Point at = place.relative_to(origin);
  const Float sum = fma(at.x, sum_slope.x, fma(at.y, sum_slope.y, area * inverse_w(0)));
  const Float per_area = 1.0f / area;
  const Float per_sum = 1.0f / sum;
  return {
      .linear = {dot(at, second_slope) * per_area, dot(at, third_slope) * per_area},
      .perspective = {dot(at, second_slope * inverse_w(1)) * per_sum, dot(at, third_slope * inverse_w(2)) * per_sum},
      .inverse_w = sum / area};
}

// The place is projected onto the line (GL 4.6 core, 14.5.1).
Interpolator LanePrimitive::line_interpolator(const WindowPlace& place) const {
  const Point along = vertex_position(2) - vertex_position(1);
  const Float t = dot(place.relative_to(vertex_position(1)), along) / dot(along, along);
  const Float mean = fma(t, inverse_w(2) - inverse_w(1), inverse_w(1));
  return {.linear = {.third = t}, .perspective = {.third = t * inverse_w(2) / mean}, .inverse_w = mean};
}

// In differences, so that a varying that is the same at every corner comes out exactly.
Float LanePrimitive::interpolate(uint32_t word, const CornerWeights& weights) const {
  const Float second = vertex_word(1, word);
  if (kind_ == PrimitiveKind::point) return second + -0.0f;  // A vertex may hold any NaN; a sum has the one.
  const Float third = vertex_word(2, word);
  if (kind_ == PrimitiveKind::line) return fma(weights.third, third - second, second);
  const Float first = vertex_word(0, word);
  return fma(weights.third, third - first, fma(weights.second, second - first, first));
}

Float LanePrimitive::point_coverage(const WindowPlace& centre, Float size) const {
  const Point offset = centre.relative_to(vertex_position(1));
  return clamp(fma(size, 0.5f, 0.5f) - sqrt(dot(offset, offset)), 0.0f, 1.0f);
}

Float LanePrimitive::line_coverage(const WindowPlace& centre, Float width) const {
  const Point along = vertex_position(2) - vertex_position(1);
  const Point offset = centre.relative_to(vertex_position(1));
  const Float length = sqrt(dot(along, along));
  const Float from_start = dot(offset, along) / length;
  const Float inside_ends = min(from_start, length - from_start);
  const Float inside_sides = width * 0.5f - abs(cross(along, offset)) / length;
  return clamp(inside_ends + 0.5f, 0.0f, 1.0f) * clamp(inside_sides + 0.5f, 0.0f, 1.0f);
}

// The corners run anticlockwise, so the upper edges run to the left.
Float LanePrimitive::triangle_coverage(const WindowPlace& centre) const {
  const auto corner = [&](size_t index) { return Point{0.5f, 0.5f} - centre.relative_to(vertex_position(index % 3)); };
  Float area = 0.0f;
  for (size_t edge = 0; edge < 3; ++edge) area = area - area_below(corner(edge), corner(edge + 1));
  return clamp(area, 0.0f, 1.0f);
}

}  // namespace tessera::kernels
