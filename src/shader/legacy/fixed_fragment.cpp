// Texture environments, the colour sum and fog (GL 3.3 compatibility, 3.9.14 to 3.11).
#include "shader/legacy/fixed_fragment.h"

#include "base/arithmetic.h"
#include "base/check.h"
#include "ir/shader_ops.h"
#include "shader/builtins/common.h"
#include "shader/legacy/legacy_stage.h"

namespace tessera::shader {
namespace {

using ir::Float;

constexpr uint32_t alpha_channel = 3;

class FragmentWriter {
 public:
  FragmentWriter(const FixedFragmentKey& key, StageStorage& storage)
      : key_(key), storage_(storage), primary_(load_vector(storage, BuiltIn::front_color)), previous_(primary_) {}

  void run() {
    for_each_bit(key_.enabled_units, [&](unsigned unit) { texels_[unit] = sample(unit); });
    for_each_bit(key_.enabled_units, [&](unsigned unit) { previous_ = apply_unit(unit); });
    if (key_.adds_secondary_color) {
      const Vector4 secondary = load_vector(storage_, BuiltIn::front_secondary_color);
      for (uint32_t i = 0; i < alpha_channel; ++i) previous_[i] = clamped(previous_[i] + secondary[i]);
    }
    store_vector(storage_, BuiltIn::frag_color, apply_fog(storage_, key_.fog, previous_));
  }

 private:
  Float clamped(Float value) const { return key_.clamps ? clamp(value, 0, 1) : value; }

  Vector4 sample(uint32_t unit) const {
    const FixedTextureUnit& settings = key_.units[unit];
    const BasicType type = sampler_type(Scalar::float32, settings.dimension, /*layered=*/false, settings.shadow);
    const Vector4 given = load_vector(storage_, BuiltIn::texture_coordinate, unit);
    return sample_unit(storage_, unit, type, settings.projective ? projected(given) : given);
  }

  Float argument(uint32_t unit, const CombineArgument& argument, uint32_t channel) const {
    const CombineOperand operand = argument.operand;
    if (operand == CombineOperand::alpha || operand == CombineOperand::one_minus_alpha) channel = alpha_channel;
    const Float value = source(unit, argument.source)[channel];
    return operand == CombineOperand::color || operand == CombineOperand::alpha ? value : 1.0f - value;
  }

  Vector4 source(uint32_t unit, CombineSource source) const {
    switch (source) {
      case CombineSource::previous: return previous_;
      case CombineSource::primary_color: return primary_;
      case CombineSource::zero: return {0.0f, 0.0f, 0.0f, 0.0f};
      case CombineSource::one: return {1.0f, 1.0f, 1.0f, 1.0f};
      case CombineSource::constant:
        return load_state(storage_, {StateKind::environment_color, static_cast<uint16_t>(unit)});
      default: return texels_[static_cast<size_t>(source) - static_cast<size_t>(CombineSource::first_texture)];
    }
  }

  Float evaluate(uint32_t unit, const Combiner& combiner, uint32_t channel) const {
    const auto arg = [&](uint32_t index) { return argument(unit, combiner.arguments[index], channel); };
    const auto centred = [&](uint32_t index) {
      Vector4 vector;
      for (uint32_t i = 0; i < vector.size(); ++i) vector[i] = fma(argument(unit, combiner.arguments[index], i), 2, -1);
      return vector;
    };
    switch (combiner.function) {
      case CombineFunction::replace: return arg(0);
      case CombineFunction::modulate: return arg(0) * arg(1);
      case CombineFunction::add: return arg(0) + arg(1);
      case CombineFunction::add_signed: return arg(0) + arg(1) - 0.5f;
      case CombineFunction::interpolate: return Float(builtins::mix(arg(1), arg(0), arg(2)));
      case CombineFunction::subtract: return arg(0) - arg(1);
      case CombineFunction::dot3_rgb:
      case CombineFunction::dot3_rgba: return dot(centred(0), centred(1), 3);
      case CombineFunction::modulate_add: return fma(arg(0), arg(2), arg(1));
      case CombineFunction::modulate_add_signed: return fma(arg(0), arg(2), arg(1)) - 0.5f;
      case CombineFunction::modulate_subtract: return fma(arg(0), arg(2), -arg(1));
      case CombineFunction::add_products: return fma(arg(0), arg(1), arg(2) * arg(3));
      case CombineFunction::add_products_signed: return fma(arg(0), arg(1), arg(2) * arg(3)) - 0.5f;
    }
    unreachable();
  }

  Vector4 apply_unit(uint32_t unit) const {
    const FixedTextureUnit& settings = key_.units[unit];
    Vector4 result;
    for (uint32_t channel = 0; channel < result.size(); ++channel) {
      const bool is_color = channel != alpha_channel || settings.color.function == CombineFunction::dot3_rgba;
      const Combiner& combiner = is_color ? settings.color : settings.alpha;
      const CombineFunction function = combiner.function;
      const bool stays_in_range = function == CombineFunction::replace || function == CombineFunction::modulate ||
                                  function == CombineFunction::interpolate;
      const Float value = evaluate(unit, combiner, channel);
      result[channel] = combiner.scale != 1 ? clamped(value * combiner.scale) : stays_in_range ? value : clamped(value);
    }
    return result;
  }

  const FixedFragmentKey& key_;
  StageStorage& storage_;
  Vector4 primary_;
  Vector4 previous_;
  std::array<Vector4, limits::max_fixed_function_texture_units> texels_;
};

class FixedFragmentStage final : public LegacyStage {
 public:
  explicit FixedFragmentStage(const FixedFragmentKey& key) : LegacyStage(Stage::fragment), key_(key) {
    declare_output(BuiltIn::frag_color);
  }

  void lower(ir::Builder&, StageStorage& storage, LinkLog&) const override { FragmentWriter(key_, storage).run(); }

 private:
  FixedFragmentKey key_;
};

}  // namespace

Ref<const Module> make_fixed_fragment_stage(const FixedFragmentKey& key) { return make_ref<FixedFragmentStage>(key); }

}  // namespace tessera::shader
