#include "shader/legacy/pixel_rectangle.h"

#include "ir/shader_ops.h"
#include "shader/legacy/legacy_stage.h"

namespace tessera::shader {
namespace {

using ir::Float;

// A set of texture coordinates past those that shaders can name.
constexpr uint32_t source_coordinates = limits::max_texture_coordinates;

class PixelRectangleStage final : public LegacyStage {
 public:
  PixelRectangleStage() : LegacyStage(Stage::vertex) { declare_output(BuiltIn::position); }

  void lower(ir::Builder&, StageStorage& storage, LinkLog&) const override {
    const auto value = [&](uint16_t index) { return load_state(storage, {StateKind::pixel_rectangle, index}); };
    const ir::UInt vertex = ir::load_system_value(ir::SystemValue::vertex_id);
    const auto corner = [&](const Vector4& corners, Float z) {
      return Vector4{select((vertex & 1) == 0, corners[0], corners[2]), select(vertex < 2, corners[1], corners[3]), z,
                     1};
    };
    const Vector4 depth_and_fog = value(rectangle_value::depth_and_fog);
    store_vector(storage, BuiltIn::position, corner({-1, -1, 1, 1}, depth_and_fog[0]));
    store_vector(storage, BuiltIn::texture_coordinate, corner(value(rectangle_value::source_corners), 0),
                 source_coordinates);
    storage.store_built_in(BuiltIn::fog_coordinate, 0, depth_and_fog[1]);
    store_vector(storage, BuiltIn::front_color, value(rectangle_value::color));
    store_vector(storage, BuiltIn::front_secondary_color, value(rectangle_value::secondary_color));
    for (uint16_t set = 0; set < limits::max_texture_coordinates; ++set) {
      store_vector(storage, BuiltIn::texture_coordinate, value(rectangle_value::texture_coordinates + set), set);
    }
  }
};

}  // namespace

Ref<const Module> make_pixel_rectangle_stage() { return make_ref<PixelRectangleStage>(); }

Vector4 look_up_pixel(StageStorage& storage) {
  constexpr BasicType sampler = {.kind = TypeKind::sampler, .dimension = Dimension::rectangle};
  const Vector4 place = load_vector(storage, BuiltIn::texture_coordinate, source_coordinates);
  const ir::Words texel =
      ir::texture({.op = ir::TextureOp::lod,
                   .target = ir::TextureTarget::rectangle,
                   .sampler = static_cast<uint16_t>(storage.unit_sampler(pixel_texture_unit, sampler)),
                   .coordinates = {place[0], place[1]},
                   .lod = Float(0)});
  return {ir::bit_cast<Float>(texel[0]), ir::bit_cast<Float>(texel[1]), ir::bit_cast<Float>(texel[2]),
          ir::bit_cast<Float>(texel[3])};
}

}  // namespace tessera::shader
