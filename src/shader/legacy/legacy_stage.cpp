#include "shader/legacy/legacy_stage.h"

#include <numbers>

#include "ir/maths.h"
#include "shader/builtins/linear_algebra.h"
#include "shader/legacy/attributes.h"
#include "shader/sampler_target.h"

namespace tessera::shader {
namespace {

using ir::Float;

Float fog_factor(StageStorage& storage, FogMode mode) {
  const auto [density, start, end, scale] = load_state(storage, {StateKind::fog_parameters});
  const Float distance = Float(storage.load_built_in(BuiltIn::fog_coordinate, 0));
  if (mode == FogMode::linear) return (end - distance) * scale;
  if (mode == FogMode::exp) return exp2(distance * (density * -std::numbers::log2e));
  return exp2(distance * distance * (density * density * -std::numbers::log2e));
}

}  // namespace

void LegacyStage::declare_output(BuiltIn built_in) {
  variables.push_back({.name = "gl_output",
                       .type = float_type,
                       .storage = Storage::output,
                       .qualifiers = {.built_in = built_in},
                       .used = true});
}

Vector4 load_state(StageStorage& storage, StateValue value) {
  return make_vector([&](uint32_t i) { return storage.load_state(value, i); });
}

Vector4 load_attribute(StageStorage& storage, uint32_t location) {
  return make_vector([&](uint32_t i) { return storage.load_attribute(location, i); });
}

Vector4 load_vector(StageStorage& storage, BuiltIn built_in, uint32_t element) {
  return make_vector([&](uint32_t i) { return storage.load_built_in(built_in, 4 * element + i); });
}

void store_vector(StageStorage& storage, BuiltIn built_in, const Vector4& value, uint32_t element) {
  for (uint32_t i = 0; i < value.size(); ++i) storage.store_built_in(built_in, 4 * element + i, value[i]);
}

Float dot(const Vector4& a, const Vector4& b, uint32_t size) {
  const std::array<ir::Value, 4> left = {a[0], a[1], a[2], a[3]};
  const std::array<ir::Value, 4> right = {b[0], b[1], b[2], b[3]};
  return Float(builtins::dot_product(std::span(left).first(size), std::span(right).first(size)));
}

Vector4 transform(StageStorage& storage, StateKind matrix_kind, const Vector4& vector, uint32_t matrix) {
  return make_vector([&](uint32_t row) {
    const Vector4 row_values = make_vector([&](uint32_t column) {
      return storage.load_state(matrix_column(matrix_kind, MatrixForm::plain, matrix, column), row);
    });
    return dot(row_values, vector);
  });
}

Vector4 fixed_function_position(StageStorage& storage) {
  return transform(storage, StateKind::modelview_projection_matrix,
                   load_attribute(storage, legacy_attribute::position));
}

Vector4 projected(const Vector4& point) {
  return make_vector([&](uint32_t i) { return point[i] * (1.0f / point[3]); });
}

Vector4 sample_unit(StageStorage& storage, uint32_t unit, BasicType type, const Vector4& point, Float bias) {
  ir::TextureRequest request = {.op = bias.has_value() ? ir::TextureOp::bias : ir::TextureOp::sample,
                                .target = texture_target(type),
                                .shadow = type.shadow,
                                .sampler = static_cast<uint16_t>(storage.unit_sampler(unit, type)),
                                .lod = bias};
  for (uint32_t i = 0; i < axis_count(type); ++i) request.coordinates[i] = point[i];
  if (type.shadow) request.reference = point[type.dimension == Dimension::cube ? 3 : 2];
  const ir::Words words = texture(request);
  return make_vector([&](uint32_t i) { return ir::bit_cast<Float>(words[i]); });
}

Vector4 apply_fog(StageStorage& storage, FogMode mode, const Vector4& color) {
  if (mode == FogMode::none) return color;
  const Float factor = clamp(fog_factor(storage, mode), 0, 1);
  const Vector4 fog = load_state(storage, {StateKind::fog_color});
  return make_vector([&](uint32_t i) { return i == 3 ? color[i] : fma(factor, color[i] - fog[i], fog[i]); });
}

}  // namespace tessera::shader
