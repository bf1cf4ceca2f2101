#pragma once

#include <array>

#include "ir/builder.h"
#include "shader/legacy/fog_mode.h"
#include "shader/legacy/state_value.h"
#include "shader/module.h"

// What fixed function and ARB programs have in common.
namespace tessera::shader {

// A stage that uses only built-in variables and state, through StageStorage. It lists no variables but these: the
// outputs position, clip_vertex, point_size and frag_color, if it writes them.
class LegacyStage : public Module {
 public:
  Ref<const Module> combine(std::span<const Ref<const Module>>, LinkLog&) const final { return this; }

 protected:
  explicit LegacyStage(Stage of) { stage = of; }
  void declare_output(BuiltIn built_in);
};

using Vector4 = std::array<ir::Float, 4>;

template <class Component>
Vector4 make_vector(const Component& component) {
  return {ir::Float(component(0)), ir::Float(component(1)), ir::Float(component(2)), ir::Float(component(3))};
}

Vector4 load_state(StageStorage& storage, StateValue value);
Vector4 load_attribute(StageStorage& storage, uint32_t location);
// `element` is for texture_coordinate and frag_data.
Vector4 load_vector(StageStorage& storage, BuiltIn built_in, uint32_t element = 0);
void store_vector(StageStorage& storage, BuiltIn built_in, const Vector4& value, uint32_t element = 0);

// Of the first `size` components. It rounds as GLSL's dot and matrix products do.
ir::Float dot(const Vector4& a, const Vector4& b, uint32_t size = 4);
Vector4 transform(StageStorage& storage, StateKind matrix_kind, const Vector4& vector, uint32_t matrix = 0);
// The one clip position of fixed function, ftransform and position-invariant programs.
Vector4 fixed_function_position(StageStorage& storage);

// Divides all four texture coordinates by the last.
Vector4 projected(const Vector4& point);
// Looks up the texture that is bound to a unit. A shadow lookup's reference is r, or q for a cube map.
Vector4 sample_unit(StageStorage& storage, uint32_t unit, BasicType type, const Vector4& point, ir::Float bias = {});

// Blends the fog's colour in, by the fragment's fog coordinate.
Vector4 apply_fog(StageStorage& storage, FogMode mode, const Vector4& color);

}  // namespace tessera::shader
