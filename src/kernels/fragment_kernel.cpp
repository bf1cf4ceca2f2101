#include "kernels/fragment_kernel.h"

#include "base/arithmetic.h"
#include "ir/function.h"
#include "kernels/program_layout.h"
#include "kernels/stage_environment.h"

namespace tessera::kernels {
namespace {

using namespace ir;

struct Point {
  Float x;
  Float y;

  Point operator-(const Point& other) const { return {x - other.x, y - other.y}; }
};

Float cross(Point a, Point b) { return fma(a.x, b.y, -(a.y * b.x)); }
Float dot(Point a, Point b) { return fma(a.x, b.x, a.y * b.y); }

// Kahan's determinant, which takes the rounding error of one product back. A sliver's area must not cancel to zero.
Float exact_cross(Point a, Point b) { return cross(a, b) + fma(-a.y, b.x, a.y * b.x); }

// How much the second and third corners count at one point. The first has what they leave.
struct Weights {
  Float second;
  Float third;
};

struct Interpolator {
  Weights linear;
  Weights perspective;
  Float inverse_w;
};

// Interpolation works straight from the vertices, so a primitive that is never shaded costs no set-up.
class FragmentEnvironment final : public StageEnvironment {
 public:
  FragmentEnvironment(const ProgramLayout& layout, const FragmentKey& key, std::span<const SamplerKey> samplers)
      : StageEnvironment(samplers, layout.program->sampler_count), layout_(layout), key_(key) {
    for (size_t corner = 0; corner < 3; ++corner) {
      corners_[corner] = Int(primitive_word(offsetof(FragmentLanes, corners) + corner * sizeof(LaneArray<uint32_t>)));
    }
    label_ = primitive_word(offsetof(FragmentLanes, labels));
    pixel_ = pixel_corner();
    centre_ = {pixel_.x + 0.5f, pixel_.y + 0.5f};
    at_centre_ = interpolator_at(centre_);
    at_centroid_ = key.has_centroids ? interpolator_at(centroid()) : at_centre_;
    depth_ = load_item<Float>(argument_address(offsetof(FragmentLanes, depths)));
    outputs_.fill(0);
    for (uint32_t alpha = 3; alpha < fragment_slot::depth; alpha += 4) outputs_[alpha] = bit_cast<UInt>(Float(1));
  }

  Value load_input(uint32_t slot, Int /*vertex*/) override {
    if (slot == vertex_slot::primitive_id && layout_.reads_primitive_id) {
      return label_ & argument<UInt>(offsetof(FragmentLanes, id_bits));
    }
    const std::optional<uint32_t> word = layout_.raster_inputs.word_of(slot);
    if (!word) return UInt(0);
    const Varying& varying = layout_.varyings[slot];
    if (varying.interpolation == Interpolation::flat) return vertex_word(0, *word);
    const Interpolator& at = varying.centroid ? at_centroid_ : at_centre_;
    return interpolate(*word, varying.interpolation == Interpolation::linear ? at.linear : at.perspective);
  }

  void store_output(uint32_t slot, UInt value) override { outputs_[slot] = value; }

  Value load_system_value(SystemValue which) override {
    const FragmentInterface& interface = layout_.program->fragment;
    const float centre = interface.pixel_center_integer ? 0.0f : 0.5f;
    switch (which) {
      case SystemValue::frag_coord_x: return pixel_.x + centre;
      case SystemValue::frag_coord_y:
        if (!interface.origin_upper_left) return pixel_.y + centre;
        return (argument<Float>(offsetof(FragmentLanes, framebuffer_height)) + (centre - 1)) - pixel_.y;
      case SystemValue::frag_coord_z: return depth_;
      case SystemValue::frag_coord_w: return at_centre_.inverse_w;
      case SystemValue::front_facing: return (label_ >> 31) ^ 1;
      case SystemValue::point_coord_x: return point_coordinate().x;
      case SystemValue::point_coord_y: return point_coordinate().y;
      default: return StageEnvironment::load_system_value(which);
    }
  }

  void store_outputs() const {
    const auto store_slot = [](uint32_t slot, Value value) {
      store_item(argument_address(offsetof(FragmentLanes, outputs) + slot * sizeof(LaneArray<uint32_t>)), value);
    };
    const auto store_channel = [&](uint32_t slot, UInt word) {
      store_slot(slot, key_.shows_nans ? word : with_any_nan(word));
    };
    const uint32_t colors = layout_.color_outputs | uint32_t{layout_.writes_second_color} << max_color_outputs;
    for_each_bit(colors, [&](unsigned color) {
      for (uint32_t slot = 4 * color; slot < 4 * color + 3; ++slot) store_channel(slot, outputs_[slot]);
      const Float alpha = bit_cast<Float>(outputs_[4 * color + 3]);
      store_channel(4 * color + 3, bit_cast<UInt>(key_.is_smooth ? alpha * coverage() : alpha));
    });
    if (layout_.writes_depth) store_slot(fragment_slot::depth, outputs_[fragment_slot::depth]);
  }

 private:
  UInt primitive_word(size_t array) const {
    if (key_.packing == Packing::one_primitive) return argument<UInt>(array);
    if (key_.packing == Packing::quads) return load_quad_item<UInt>(argument_address(array));
    return load_item<UInt>(argument_address(array));
  }

  Point pixel_corner() const {
    const Pointer positions = argument_address(offsetof(FragmentLanes, positions));
    const Int lane = item_index();
    const Int position = key_.packing == Packing::pixels
                             ? load_item<Int>(positions)
                             : load_quad_item<Int>(positions) + ((lane & 1) | (lane & 2) << 15);
    return {to_float(position & 0xffff), to_float(position >> 16)};
  }

  Point centroid() const {
    const Int sixteenths = load_item<Int>(argument_address(offsetof(FragmentLanes, centroids)));
    return {fma(to_float(sixteenths & 0xff), 1.0f / 16, pixel_.x), fma(to_float(sixteenths >> 8), 1.0f / 16, pixel_.y)};
  }

  // Words load four at a time, and loads of the same four merge.
  Float vertex_word(size_t corner, uint32_t word) const {
    const Pointer group = argument<Pointer>(offsetof(FragmentLanes, vertices)) + word / 4 * 16;
    return bit_cast<Float>(load_record(group, corners_[corner], 4, Access::invariant)[word % 4]);
  }
  Point vertex_position(size_t corner) const { return {vertex_word(corner, 0), vertex_word(corner, 1)}; }
  Float vertex_inverse_w(size_t corner) const { return vertex_word(corner, 3); }

  Interpolator interpolator_at(Point point) const {
    if (key_.kind == PrimitiveKind::triangle) return triangle_interpolator(point);
    if (key_.kind == PrimitiveKind::line) return line_interpolator(point);
    return {.inverse_w = vertex_inverse_w(1)};
  }

  // Each corner counts by the area of the triangle between the point and the other two (GL 4.6 core, 14.6.1).
  Interpolator triangle_interpolator(Point point) const {
    const Point origin = vertex_position(0);
    const Point to_second = vertex_position(1) - origin;
    const Point to_third = vertex_position(2) - origin;
    const Float area = exact_cross(to_second, to_third);
    const Weights areas = {cross(point - origin, to_third), cross(to_second, point - origin)};
    const Weights over_w = {areas.second * vertex_inverse_w(1), areas.third * vertex_inverse_w(2)};
    const Float sum = fma(area - areas.second - areas.third, vertex_inverse_w(0), over_w.second + over_w.third);
    const Float per_area = 1.0f / area;
    const Float per_sum = 1.0f / sum;
    return {.linear = {areas.second * per_area, areas.third * per_area},
            .perspective = {over_w.second * per_sum, over_w.third * per_sum},
            .inverse_w = sum / area};
  }

  // The point is projected onto the line (GL 4.6 core, 14.5.1).
  Interpolator line_interpolator(Point point) const {
    const Point along = vertex_position(2) - vertex_position(1);
    const Float t = dot(point - vertex_position(1), along) / dot(along, along);
    const Float inverse_w = fma(t, vertex_inverse_w(2) - vertex_inverse_w(1), vertex_inverse_w(1));
    return {
        .linear = {.third = t}, .perspective = {.third = t * vertex_inverse_w(2) / inverse_w}, .inverse_w = inverse_w};
  }

  // In differences, so that a varying that is the same at every corner comes out exactly.
  Float interpolate(uint32_t word, const Weights& weights) const {
    const Float second = vertex_word(1, word);
    if (key_.kind == PrimitiveKind::point) return second + -0.0f;  // A vertex may hold any NaN; a sum has the one.
    const Float third = vertex_word(2, word);
    if (key_.kind == PrimitiveKind::line) return fma(weights.third, third - second, second);
    const Float first = vertex_word(0, word);
    return fma(weights.third, third - first, fma(weights.second, second - first, first));
  }

  Float point_size() const {
    const Float size = argument<Float>(offsetof(FragmentLanes, point_size));
    const std::optional<uint32_t> word = layout_.raster_inputs.word_of(vertex_slot::point_size);
    return word ? select(size > 0.0f, size, clamp(vertex_word(1, *word), min_point_size, max_point_size)) : size;
  }

  Point point_coordinate() const {
    if (key_.kind != PrimitiveKind::point) return {0.0f, 0.0f};
    const Float size = point_size();
    const Point offset = centre_ - vertex_position(1);
    return {offset.x / size + 0.5f,
            fma(offset.y / size, argument<Float>(offsetof(FragmentLanes, point_upwards)), 0.5f)};
  }

  // Falls from one to zero across the pixels that straddle the primitive's outline.
  Float coverage() const { return key_.kind == PrimitiveKind::point ? point_coverage() : line_coverage(); }

  Float point_coverage() const {
    const Point offset = centre_ - vertex_position(1);
    return clamp(fma(point_size(), 0.5f, 0.5f) - sqrt(dot(offset, offset)), 0.0f, 1.0f);
  }

  Float line_coverage() const {
    const Point along = vertex_position(2) - vertex_position(1);
    const Point offset = centre_ - vertex_position(1);
    const Float length = sqrt(dot(along, along));
    const Float from_start = dot(offset, along) / length;
    const Float inside_ends = min(from_start, length - from_start);
    const Float inside_sides =
        argument<Float>(offsetof(FragmentLanes, line_width)) * 0.5f - abs(cross(along, offset)) / length;
    return clamp(inside_ends + 0.5f, 0.0f, 1.0f) * clamp(inside_sides + 0.5f, 0.0f, 1.0f);
  }

  const ProgramLayout& layout_;
  const FragmentKey& key_;
  std::array<Int, 3> corners_;
  UInt label_;
  Point pixel_;
  Point centre_;
  Float depth_;
  Interpolator at_centre_;
  Interpolator at_centroid_;
  std::array<UInt, fragment_slot::count> outputs_;
};

}  // namespace

Function build_fragment_kernel(const ProgramLayout& layout, const FragmentKey& key,
                               std::span<const SamplerKey> samplers) {
  Builder builder;
  FragmentEnvironment environment(layout, key, samplers);
  const Mask kept = splice(*layout.program->stages[Stage::fragment], environment);
  environment.store_outputs();
  if (layout.fragment().discards) store_item(argument_address(offsetof(FragmentLanes, kept)), convert<UInt8>(kept));
  return builder.finish();
}

}  // namespace tessera::kernels
