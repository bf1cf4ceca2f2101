#include "shader/link/adapted_storage.h"

#include "base/arithmetic.h"
#include "base/check.h"
#include "ir/shader_ops.h"
#include "shader/legacy/attributes.h"
#include "shader/legacy/pixel_rectangle.h"

namespace tessera::shader {
namespace {

using ir::Float;
using ir::Mask;

Mask passes(AlphaTest test, Float alpha, Float reference) {
  switch (test) {
    case AlphaTest::never: return false;
    case AlphaTest::less: return alpha < reference;
    case AlphaTest::equal: return alpha == reference;
    case AlphaTest::less_equal: return alpha <= reference;
    case AlphaTest::greater: return alpha > reference;
    case AlphaTest::not_equal: return alpha != reference;
    case AlphaTest::greater_equal: return alpha >= reference;
    case AlphaTest::always: return true;
  }
  unreachable();
}

}  // namespace

AdaptedStorage::AdaptedStorage(const StagePlan& plan, std::vector<VaryingInput>& varyings)
    : PlannedStorage(plan, varyings), adaptation_(plan.adaptation) {
  if (!plan.feeds_rasteriser || plan.module.writes(BuiltIn::clip_distance)) return;
  // Clipping without gl_ClipVertex is undefined, but programs expect it to follow the position.
  clipped_output_ = plan.module.writes(BuiltIn::clip_vertex) ? BuiltIn::clip_vertex : BuiltIn::position;
}

void AdaptedStorage::store_built_in(BuiltIn built_in, uint32_t component, ir::Value value) {
  if (is_color(built_in) && adaptation_.clamps_vertex_colors && plan().feeds_rasteriser) {
    value = clamp(Float(value), 0, 1);
  }
  PlannedStorage::store_built_in(built_in, component, value);
  if (built_in != clipped_output_) return;
  clipped_[component] = Float(value);
  if (component == clipped_.size() - 1) store_clip_distances();
}

void AdaptedStorage::store_clip_distances() {
  // GLSL 1.30 (7.1) compares the position with the planes as they are.
  const bool is_in_eye_space = clipped_output_ == BuiltIn::clip_vertex || plan().module.version >= 130;
  const StateKind kind = is_in_eye_space ? StateKind::clip_plane : StateKind::clip_space_clip_plane;
  for_each_bit(adaptation_.clip_planes, [&](unsigned plane) {
    const Vector4 equation = shader::load_state(*this, {kind, static_cast<uint16_t>(plane)});
    PlannedStorage::store_built_in(BuiltIn::clip_distance, plane, dot(equation, clipped_));
  });
}

void AdaptedStorage::apply_pixel_source() {
  if (adaptation_.pixel_source == PixelSource::bitmap) {
    ir::if_then(look_up_pixel(*this)[0] == 0.0f, [] { ir::discard(); });
  } else if (adaptation_.pixel_source == PixelSource::depth && !plan().module.writes(BuiltIn::frag_depth)) {
    ir::store_output(ir::fragment_slot::depth, look_up_pixel(*this)[0]);
  }
}

void AdaptedStorage::finish() {
  if (stage() == Stage::fragment) apply_pixel_source();
  if (adaptation_.passes_edge_flag && stage() == Stage::vertex && plan().feeds_rasteriser) {
    ir::store_output(ir::vertex_slot::edge_flag, load_attribute(legacy_attribute::edge_flag, 0));
  }
}

ir::Value AdaptedStorage::read_built_in(const Declaration& input, const InputSite& site) {
  if (stage() == Stage::fragment) {
    const BuiltIn built_in = input.qualifiers.built_in;
    if (built_in == BuiltIn::front_color && adaptation_.pixel_source == PixelSource::color) {
      return look_up_pixel(*this)[input.component];
    }
    if (built_in == BuiltIn::front_color) return read_color(input, BuiltIn::back_color, site);
    if (built_in == BuiltIn::front_secondary_color) return read_color(input, BuiltIn::back_secondary_color, site);
    if (built_in == BuiltIn::texture_coordinate && (adaptation_.replaced_coordinates >> input.component / 4 & 1)) {
      return read_sprite_coordinate(input.component % 4);
    }
  }
  return PlannedStorage::read_built_in(input, site);
}

ir::Value AdaptedStorage::read_color(Declaration input, BuiltIn back, const InputSite& site) {
  if (adaptation_.flat_colors && input.qualifiers.interpolation == Interpolation::unspecified) {
    input.qualifiers.interpolation = Interpolation::flat;
  }
  const Float front_value = Float(PlannedStorage::read_built_in(input, site));
  if (!adaptation_.two_sided) return front_value;
  input.qualifiers.built_in = back;
  const Float back_value = Float(PlannedStorage::read_built_in(input, site));
  return select(Mask(load_built_in(BuiltIn::front_facing, 0)), front_value, back_value);
}

ir::Value AdaptedStorage::read_sprite_coordinate(uint32_t component) {
  return component < 2 ? load_built_in(BuiltIn::point_coord, component) : Float(component == 3 ? 1 : 0);
}

void AdaptedStorage::store_color(uint32_t slot, ir::Value value) {
  if (value.type() == ir::Type::f32) {
    if (adaptation_.clamps_fragment_colors) value = clamp(Float(value), 0, 1);
    if (slot == ir::fragment_slot::color + 3) test_alpha(Float(value));
  }
  PlannedStorage::store_color(slot, value);
}

void AdaptedStorage::test_alpha(Float alpha) {
  if (adaptation_.alpha_test == AlphaTest::always) return;
  Float reference = Float(load_state({StateKind::alpha_reference}, 0));
  // Clamped values are compared in fixed point (GL 3.3 compatibility, 4.1.4). Otherwise an alpha of 1 that has been
  // interpolated might not equal 1.
  if (adaptation_.clamps_fragment_colors) {
    alpha = round_even(alpha * 255);
    reference = round_even(reference * 255);
  }
  ir::if_then(!passes(adaptation_.alpha_test, alpha, reference), [] { ir::discard(); });
}

}  // namespace tessera::shader
