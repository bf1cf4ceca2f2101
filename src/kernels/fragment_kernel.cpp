#include "kernels/fragment_kernel.h"

#include "base/arithmetic.h"
#include "ir/function.h"
#include "kernels/interpolation.h"
#include "kernels/program_layout.h"
#include "kernels/stage_environment.h"
#include "kernels/texel.h"

namespace tessera::kernels {
namespace {

using namespace ir;

Point half_pixel() { return {0.5f, 0.5f}; }

void store_kept(Mask kept) { store_item(argument_address(offsetof(FragmentLanes, kept)), convert<UInt8>(kept)); }

class FragmentEnvironment final : public StageEnvironment {
 public:
  FragmentEnvironment(const ProgramLayout& layout, const FragmentKey& key, std::span<const SamplerKey> samplers)
      : StageEnvironment(samplers, layout.program->sampler_count),
        layout_(layout),
        key_(key),
        primitive_(key.kind, key.packing) {
    shaded_ = primitive_.place_in_pixel(shaded_place());
    at_shaded_ = primitive_.interpolator_at(shaded_);
    at_centroid_ = key.has_centroids ? primitive_.interpolator_at(centroid()) : at_shaded_;
    depth_ = load_item<Float>(argument_address(offsetof(FragmentLanes, depths)));
    outputs_.fill(0);
    for (uint32_t slot = alpha; slot < fragment_slot::depth; slot += 4) outputs_[slot] = bit_cast<UInt>(Float(1));
  }

  Value load_input(uint32_t slot, Int /*vertex*/) override {
    return input(slot, layout_.varyings[slot].centroid ? at_centroid_ : at_shaded_);
  }

  Value load_input_at(uint32_t slot, const InterpolationPoint& point) override {
    if (point.sample.has_value()) {
      const Int offset = (point.sample & (max_samples - 1)) * sizeof(PlaceInPixel);
      const Words place =
          load_record(argument_address(offsetof(FragmentLanes, sample_places)), offset, 2, Access::invariant);
      return input_in_pixel(slot, {bit_cast<Float>(place[0]), bit_cast<Float>(place[1])});
    }
    if (!point.offset[0].has_value()) return input(slot, at_centroid_);
    return input_in_pixel(slot, half_pixel() + Point{point.offset[0], point.offset[1]});
  }

  Value load_framebuffer(uint32_t slot) override {
    return load_item<UInt>(argument_address(offsetof(FragmentLanes, stored) + slot * sizeof(LaneArray<uint32_t>)));
  }

  Mask starts_as_helper() override {
    if (key_.packing == Packing::pixels || !minds_helpers(layout_.fragment())) return false;
    return load_item<UInt8>(argument_address(offsetof(FragmentLanes, is_helper))) != 0;
  }

  void note_survivors(Mask alive) override {
    if (!key_.has_colors) return;  // They are most of what there is to skip.
    store_kept(alive);
    may_stop(!any(alive));
  }

  void store_output(uint32_t slot, UInt value) override { outputs_[slot] = value; }

  Value load_system_value(SystemValue which) override {
    switch (which) {
      case SystemValue::frag_coord_x: return frag_coord().x;
      case SystemValue::frag_coord_y: return frag_coord().y;
      case SystemValue::frag_coord_z: return depth_;
      case SystemValue::frag_coord_w: return at_shaded_.inverse_w;
      case SystemValue::front_facing: return ~primitive_.label() / back_facing_bit;
      case SystemValue::point_coord_x: return point_coordinate().x;
      case SystemValue::point_coord_y: return point_coordinate().y;
      case SystemValue::sample_id: return argument<UInt>(offsetof(FragmentLanes, sample_id));
      case SystemValue::sample_count: return argument<UInt>(offsetof(FragmentLanes, sample_count));
      case SystemValue::sample_position_x: return shaded_place().x;
      case SystemValue::sample_position_y: return shaded_place().y;
      case SystemValue::sample_mask_in:
        return convert<UInt>(load_item<UInt8>(argument_address(offsetof(FragmentLanes, sample_masks))));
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
    for_each_bit(key_.has_colors ? colors : 0, [&](unsigned color) {
      for (uint32_t slot = 4 * color; slot < 4 * color + 3; ++slot) store_channel(slot, outputs_[slot]);
      const Float alpha = bit_cast<Float>(outputs_[4 * color + 3]);
      store_channel(4 * color + 3, bit_cast<UInt>(key_.is_smooth ? alpha * coverage() : alpha));
    });
    for (const uint32_t slot : layout_.fragment().outputs) {
      if (slot >= fragment_slot::depth) store_slot(slot, outputs_[slot]);
    }
  }

 private:
  static Point shaded_place() {
    constexpr size_t place = offsetof(FragmentLanes, shaded_place);
    return {argument<Float>(place), argument<Float>(place + sizeof(float))};
  }

  WindowPlace centroid() const {
    const Int sixteenths = load_item<Int>(argument_address(offsetof(FragmentLanes, centroids)));
    return in_pixel({to_float(sixteenths & 0xff) * (1.0f / 16), to_float(sixteenths >> 8) * (1.0f / 16)});
  }

  WindowPlace in_pixel(const Point& from_corner) const {
    return primitive_.place_in_pixel({0.0f, 0.0f}).moved(from_corner);
  }

  Value input_in_pixel(uint32_t slot, const Point& from_corner) const {
    return input(slot, primitive_.interpolator_at(in_pixel(from_corner)));
  }

  Value input(uint32_t slot, const Interpolator& at) const {
    if (slot == vertex_slot::primitive_id && layout_.reads_primitive_id) {
      return primitive_.label() & argument<UInt>(offsetof(FragmentLanes, id_bits));
    }
    const std::optional<uint32_t> word = layout_.raster_inputs.word_of(slot);
    if (!word) return UInt(0);
    const Interpolation interpolation = layout_.varyings[slot].interpolation;
    if (interpolation == Interpolation::flat) return primitive_.vertex_word(0, *word);
    return primitive_.interpolate(*word, interpolation == Interpolation::linear ? at.linear : at.perspective);
  }

  Point frag_coord() const {
    const FragmentInterface& interface = layout_.program->fragment;
    const float shift = interface.pixel_center_integer ? 0.5f : 0.0f;
    if (!interface.origin_upper_left) return shaded_.relative_to({shift, shift});
    const Point below = shaded_.relative_to({shift, argument<Float>(offsetof(FragmentLanes, framebuffer_height))});
    return {below.x, -shift - below.y};
  }

  Float point_size() const {
    const Float size = argument<Float>(offsetof(FragmentLanes, point_size));
    const std::optional<uint32_t> word = layout_.raster_inputs.word_of(vertex_slot::point_size);
    if (!word) return size;
    return select(size > 0.0f, size, clamp(primitive_.vertex_word(1, *word), min_point_size, max_point_size));
  }

  Point point_coordinate() const {
    if (key_.kind != PrimitiveKind::point) return {0.0f, 0.0f};
    const Float size = point_size();
    const Point offset = shaded_.relative_to(primitive_.vertex_position(1));
    return {offset.x / size + 0.5f,
            fma(offset.y / size, argument<Float>(offsetof(FragmentLanes, point_upwards)), 0.5f)};
  }

  Float coverage() const {
    if (key_.kind == PrimitiveKind::triangle) return primitive_.triangle_coverage(shaded_);
    if (key_.kind == PrimitiveKind::point) return primitive_.point_coverage(shaded_, point_size());
    return primitive_.line_coverage(shaded_, argument<Float>(offsetof(FragmentLanes, line_width)));
  }

  const ProgramLayout& layout_;
  const FragmentKey& key_;
  LanePrimitive primitive_;
  WindowPlace shaded_;
  Float depth_;
  Interpolator at_shaded_;
  Interpolator at_centroid_;
  std::array<UInt, fragment_slot::count> outputs_;
};

}  // namespace

bool minds_helpers(const ShaderSummary& shader) { return shader.has_side_effects() || shader.asks_if_helper; }

Function build_fragment_kernel(const ProgramLayout& layout, const FragmentKey& key,
                               std::span<const SamplerKey> samplers) {
  Builder builder;
  FragmentEnvironment environment(layout, key, samplers);
  const Mask kept = splice(*layout.program->stages[Stage::fragment], environment);
  environment.store_outputs();
  if (layout.fragment().discards) store_kept(kept);
  return builder.finish();
}

}  // namespace tessera::kernels
