// Transform, lighting and the generation of texture coordinates (GL 3.3 compatibility, 2.12 and 2.13). It computes
// every output, and the linker drops those that the next stage does not read.
#include "shader/legacy/fixed_vertex.h"

#include <limits>

#include "base/arithmetic.h"
#include "base/check.h"
#include "ir/maths.h"
#include "shader/legacy/attributes.h"
#include "shader/legacy/legacy_stage.h"

namespace tessera::shader {
namespace {

using ir::Float;

// Directions and colours use the first three components of a Vector4.
Vector4 scaled(const Vector4& a, Float scale) { return {a[0] * scale, a[1] * scale, a[2] * scale, a[3]}; }
Vector4 sum(const Vector4& a, const Vector4& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3]}; }
Vector4 plus_product(const Vector4& base, const Vector4& a, const Vector4& b) {
  return {fma(a[0], b[0], base[0]), fma(a[1], b[1], base[1]), fma(a[2], b[2], base[2]), base[3]};
}
Vector4 plus_scaled(const Vector4& base, const Vector4& a, Float scale) {
  return plus_product(base, a, {scale, scale, scale, scale});
}

// The floor keeps a zero vector zero, and makes 0 to the power of 0 be 1.
Float at_least_tiny(Float x) { return max(x, std::numeric_limits<float>::min()); }
Vector4 normalized(const Vector4& a) { return scaled(a, inverse_sqrt(at_least_tiny(dot(a, a, 3)))); }
Float attenuation_at(const Vector4& factors, Float distance) {
  return fma(fma(factors[2], distance, factors[1]), distance, factors[0]);
}

// What the lights give one face, before its material takes its share of each.
struct IncomingLight {
  Vector4 ambient;
  Vector4 diffuse;
  Vector4 specular;
};

class VertexWriter {
 public:
  VertexWriter(const FixedVertexKey& key, StageStorage& storage)
      : key_(key),
        storage_(storage),
        object_(load_attribute(storage, legacy_attribute::position)),
        eye_(transform(storage, StateKind::modelview_matrix, object_)),
        normal_(eye_normal()) {}

  void run() {
    store_vector(storage_, BuiltIn::position, fixed_function_position(storage_));
    store_vector(storage_, BuiltIn::clip_vertex, eye_);
    store_colors();
    for (uint32_t unit = 0; unit < limits::max_texture_coordinates; ++unit) store_texture_coordinates(unit);
    storage_.store_built_in(BuiltIn::fog_coordinate, 0, fog_distance());
    if (key_.attenuates_points || key_.has_point_size_array)
      storage_.store_built_in(BuiltIn::point_size, 0, point_size());
  }

 private:
  Vector4 state(StateKind kind, uint32_t index = 0, uint32_t variant = 0) const {
    return load_state(storage_, {kind, static_cast<uint16_t>(index), static_cast<uint8_t>(variant)});
  }

  Vector4 eye_normal() const {
    const Vector4 given = load_attribute(storage_, legacy_attribute::normal);
    Vector4 normal = given;
    for (uint32_t i = 0; i < 3; ++i) {
      normal[i] =
          dot(load_state(storage_, matrix_column(StateKind::modelview_matrix, MatrixForm::inverse, 0, i)), given, 3);
    }
    if (key_.normalizes) return normalized(normal);
    return key_.rescales_normal ? scaled(normal, state(StateKind::normal_scale)[0]) : normal;
  }

  void store_colors() {
    if (!key_.lighting) {
      store_vector(storage_, BuiltIn::front_color, load_attribute(storage_, legacy_attribute::color));
      store_vector(storage_, BuiltIn::front_secondary_color,
                   load_attribute(storage_, legacy_attribute::secondary_color));
      return;
    }
    store_lit_face(0, BuiltIn::front_color, BuiltIn::front_secondary_color);
    if (key_.two_sided) store_lit_face(1, BuiltIn::back_color, BuiltIn::back_secondary_color);
  }

  Vector4 material(MaterialColor color, uint32_t face) const {
    if (key_.tracked_material & material_bit(color, face)) return load_attribute(storage_, legacy_attribute::color);
    if (const uint8_t bit = key_.varying_material & material_bit(color, face)) {
      return load_attribute(storage_, legacy_attribute::material + std::countr_zero(bit));
    }
    return state(static_cast<StateKind>(static_cast<int>(StateKind::material_ambient) + static_cast<int>(color)), 0,
                 face);
  }

  void store_lit_face(uint32_t face, BuiltIn primary_output, BuiltIn secondary_output) {
    const Vector4 black = {0, 0, 0, 1};
    IncomingLight incoming = {state(StateKind::light_model_ambient), black, black};
    for_each_bit(key_.lights, [&](unsigned light) { add_light(light, face, incoming); });

    Vector4 primary = material(MaterialColor::emission, face);
    primary = plus_product(primary, incoming.ambient, material(MaterialColor::ambient, face));
    primary = plus_product(primary, incoming.diffuse, material(MaterialColor::diffuse, face));
    primary[3] = material(MaterialColor::diffuse, face)[3];
    Vector4 secondary = black;
    if (key_.has_highlights) {
      Vector4& lit = key_.separate_specular ? secondary : primary;
      lit = plus_product(lit, incoming.specular, material(MaterialColor::specular, face));
    }
    store_vector(storage_, primary_output, primary);
    store_vector(storage_, secondary_output, secondary);
  }

  // The builder merges what the two faces share.
  void add_light(uint32_t light, uint32_t face, IncomingLight& incoming) const {
    Vector4 to_light = state(StateKind::light_position, light);
    if (key_.positional_lights >> light & 1) to_light = plus_scaled(scaled(to_light, 1.0f / to_light[3]), eye_, -1);
    const Float squared_distance = at_least_tiny(dot(to_light, to_light, 3));
    const Float nearness = inverse_sqrt(squared_distance);
    to_light = scaled(to_light, nearness);

    Float strength = 1;
    if (key_.attenuated_lights >> light & 1) {
      strength = 1.0f / attenuation_at(state(StateKind::light_attenuation, light), squared_distance * nearness);
    }
    if (key_.spot_lights >> light & 1) strength *= spot_factor(light, to_light);

    const auto facing = [&](const Vector4& direction) {
      const Float cosine = dot(normal_, direction, 3);
      return face == 0 ? cosine : -cosine;
    };
    const Vector4 to_viewer = key_.local_viewer ? scaled(normalized(eye_), -1) : Vector4{0, 0, 1, 0};
    const Float shininess = state(StateKind::material_shininess, 0, face)[0];
    const Float highlight = pow(at_least_tiny(facing(normalized(sum(to_light, to_viewer)))), shininess);
    incoming.ambient = plus_scaled(incoming.ambient, state(StateKind::light_ambient, light), strength);
    incoming.diffuse =
        plus_scaled(incoming.diffuse, state(StateKind::light_diffuse, light), max(facing(to_light), 0) * strength);
    incoming.specular = plus_scaled(incoming.specular, state(StateKind::light_specular, light),
                                    select(facing(to_light) > 0, highlight * strength, 0));
  }

  Float spot_factor(uint32_t light, const Vector4& to_light) const {
    const Vector4 direction = state(StateKind::light_spot_direction, light);
    const Float cosine = dot(to_light, scaled(normalized(direction), -1), 3);
    const Float exponent = state(StateKind::light_attenuation, light)[3];
    return select(cosine >= direction[3], pow(at_least_tiny(cosine), exponent), 0);
  }

  Vector4 reflection() const {
    const Vector4 view = normalized(eye_);
    return plus_scaled(view, normal_, dot(normal_, view, 3) * -2);
  }

  Float coordinate(uint32_t unit, uint32_t axis) const {
    switch (key_.coordinate_sources[unit][axis]) {
      case CoordinateSource::attribute:
        return Float(storage_.load_attribute(legacy_attribute::texture_coordinate + unit, axis));
      case CoordinateSource::object_linear: return dot(state(StateKind::object_plane, unit, axis), object_);
      case CoordinateSource::eye_linear: return dot(state(StateKind::eye_plane, unit, axis), eye_);
      case CoordinateSource::sphere_map: return fma(normalized(sum(reflection(), {0, 0, 1, 0}))[axis], 0.5f, 0.5f);
      case CoordinateSource::reflection_map: return reflection()[axis];
      case CoordinateSource::normal_map: return normal_[axis];
    }
    unreachable();
  }

  void store_texture_coordinates(uint32_t unit) {
    Vector4 value = {coordinate(unit, 0), coordinate(unit, 1), coordinate(unit, 2), coordinate(unit, 3)};
    if (key_.texture_matrices >> unit & 1) value = transform(storage_, StateKind::texture_matrix, value, unit);
    store_vector(storage_, BuiltIn::texture_coordinate, value, unit);
  }

  Float fog_distance() const {
    switch (key_.fog_distance) {
      case FogDistance::coordinate: return Float(storage_.load_attribute(legacy_attribute::fog_coordinate, 0));
      case FogDistance::radial: return sqrt(dot(eye_, eye_, 3));
      case FogDistance::signed_depth: return eye_[2];
      default: return abs(eye_[2]);
    }
  }

  Float point_size() const {
    const Vector4 size = state(StateKind::point_size);
    const Float attenuation = attenuation_at(state(StateKind::point_attenuation), sqrt(dot(eye_, eye_, 3)));
    const Float given =
        key_.has_point_size_array ? Float(storage_.load_attribute(legacy_attribute::point_size, 0)) : size[0];
    return clamp(given * inverse_sqrt(attenuation), size[1], size[2]);
  }

  const FixedVertexKey& key_;
  StageStorage& storage_;
  Vector4 object_;
  Vector4 eye_;
  Vector4 normal_;
};

class FixedVertexStage final : public LegacyStage {
 public:
  explicit FixedVertexStage(const FixedVertexKey& key) : LegacyStage(Stage::vertex), key_(key) {
    declare_output(BuiltIn::position);
    declare_output(BuiltIn::clip_vertex);
  }

  void lower(ir::Builder&, StageStorage& storage, LinkLog&) const override { VertexWriter(key_, storage).run(); }

 private:
  FixedVertexKey key_;
};

}  // namespace

Ref<const Module> make_fixed_vertex_stage(const FixedVertexKey& key) { return make_ref<FixedVertexStage>(key); }

}  // namespace tessera::shader
