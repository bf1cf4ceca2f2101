#pragma once

#include <array>
#include <cstdint>

#include "base/ref.h"
#include "shader/legacy/fog_mode.h"
#include "shader/limits.h"
#include "shader/type.h"

namespace tessera::shader {

class Module;

enum class CombineFunction : uint8_t {
  replace,
  modulate,
  add,
  add_signed,
  interpolate,
  subtract,
  dot3_rgb,
  dot3_rgba,
  modulate_add,  // These three are of ATI_texture_env_combine3, and the next two of NV_texture_env_combine4.
  modulate_add_signed,
  modulate_subtract,
  add_products,
  add_products_signed,
};
// The values from `first_texture` on are the texels of each unit.
enum class CombineSource : uint8_t { previous, primary_color, constant, zero, one, first_texture };
enum class CombineOperand : uint8_t { color, one_minus_color, alpha, one_minus_alpha };

constexpr CombineSource texture_source(uint32_t unit) {
  return static_cast<CombineSource>(static_cast<uint32_t>(CombineSource::first_texture) + unit);
}
constexpr uint32_t argument_count(CombineFunction function) {
  if (function >= CombineFunction::add_products) return 4;
  if (function >= CombineFunction::modulate_add || function == CombineFunction::interpolate) return 3;
  return function == CombineFunction::replace ? 1 : 2;
}

struct CombineArgument {
  CombineSource source = CombineSource::previous;
  CombineOperand operand = CombineOperand::color;
};

// Every texture function is written as GL_COMBINE would have it. This default passes the previous value on.
struct Combiner {
  CombineFunction function = CombineFunction::replace;
  std::array<CombineArgument, 4> arguments{};
  uint8_t scale = 1;
};

struct FixedTextureUnit {
  Dimension dimension = Dimension::d1;
  bool shadow = false;
  bool projective = false;  // Unless q is known to be 1.
  Combiner color;
  Combiner alpha;
};

// The state that changes the code of the fixed fragment stage.
struct FixedFragmentKey {
  uint8_t enabled_units = 0;  // A bit for each.
  bool adds_secondary_color = false;
  bool clamps = false;
  FogMode fog = FogMode::none;
  std::array<FixedTextureUnit, limits::max_fixed_function_texture_units> units{};
};

Ref<const Module> make_fixed_fragment_stage(const FixedFragmentKey& key);

}  // namespace tessera::shader
