#include "kernels/blender.h"

#include "base/check.h"
#include "kernels/advanced_blend.h"

namespace tessera::kernels {

using namespace ir;

namespace {

bool is_complement(BlendFactor factor) { return static_cast<uint8_t>(factor) % 2 == 1; }
BlendFactor complement(BlendFactor factor) { return static_cast<BlendFactor>(static_cast<uint8_t>(factor) ^ 1); }

// The blend equation for one target (GL 3.3 core, 4.1.7). What it does not read, it does not touch.
class Blender {
 public:
  Blender(const BlendState& state, const TexelLayout& layout, const BlendInputs& inputs)
      : state_(state), layout_(layout), inputs_(inputs), destination_(unpack_color(layout, inputs.stored)) {}

  Words blend() const {
    if (state_.advanced != AdvancedBlend::none) {
      const Color color = {source(0), source(1), source(2), source(alpha)};
      return pack_color(layout_, blend_advanced(state_.advanced, color, destination_));
    }
    if (layout_.encoding == Encoding::unorm) {
      return join_fields(layout_, [&](uint32_t channel) { return blend_unorm(channel); });
    }
    return pack_color(layout_, {blend_channel(0), blend_channel(1), blend_channel(2), blend_channel(alpha)});
  }

 private:
  const BlendRule& rule_for(uint32_t channel) const { return channel == alpha ? state_.alpha : state_.color; }

  Float clamp_to_format(Float value) const {
    if (!layout_.is_normalized()) return value;
    return clamp(value, layout_.encoding == Encoding::snorm ? -1.0f : 0.0f, 1.0f);
  }
  Float source(uint32_t channel) const { return clamp_to_format(bit_cast<Float>(inputs_.source[channel])); }
  Float second(uint32_t channel) const { return clamp_to_format(bit_cast<Float>(inputs_.second_source[channel])); }

  Float weight(BlendFactor factor, uint32_t channel) const {
    if (is_complement(factor)) return Float(1) - weight(complement(factor), channel);
    switch (factor) {
      case BlendFactor::zero: return 0;
      case BlendFactor::source_color: return source(channel);
      case BlendFactor::source_alpha: return source(alpha);
      case BlendFactor::destination_color: return destination_[channel];
      case BlendFactor::destination_alpha: return destination_[alpha];
      case BlendFactor::constant_color: return clamp_to_format(inputs_.constant[channel]);
      case BlendFactor::constant_alpha: return clamp_to_format(inputs_.constant[alpha]);
      case BlendFactor::second_color: return second(channel);
      case BlendFactor::second_alpha: return second(alpha);
      case BlendFactor::source_alpha_saturate: return min(source(alpha), Float(1) - destination_[alpha]);
      default: unreachable();
    }
  }

  // A factor of zero drops its term, even an infinite one.
  Float source_term(BlendFactor factor, uint32_t channel) const {
    if (factor == BlendFactor::zero) return 0;
    return factor == BlendFactor::one ? source(channel) : source(channel) * weight(factor, channel);
  }

  // addend + sign * destination * factor
  Float add_destination_term(Float addend, float sign, BlendFactor factor, uint32_t channel) const {
    if (factor == BlendFactor::zero) return addend;
    if (layout_.encoding != Encoding::unorm) {
      const Float factor_value = weight(factor, channel);
      return fma(destination_[channel], sign < 0 ? -factor_value : factor_value, addend);
    }
    // The channels often share their weight, so it is cheaper to scale that than each stored code.
    const Float code = to_float(Int(extract_field(layout_.channels[channel], inputs_.stored)));
    return fma(code, weight(factor, channel) * (sign / largest_code(channel)), addend);
  }

  Float blend_channel(uint32_t channel) const {
    const BlendRule& rule = rule_for(channel);
    const Float term = source_term(rule.source_factor, channel);
    switch (rule.equation) {
      case BlendEquation::add: return add_destination_term(term, 1, rule.destination_factor, channel);
      case BlendEquation::subtract: return add_destination_term(term, -1, rule.destination_factor, channel);
      case BlendEquation::reverse_subtract: return add_destination_term(-term, 1, rule.destination_factor, channel);
      case BlendEquation::min: return min(source(channel), destination_[channel]);
      case BlendEquation::max: return max(source(channel), destination_[channel]);
    }
    unreachable();
  }

  float largest_code(uint32_t channel) const { return static_cast<float>((1u << layout_.channels[channel].bits) - 1); }

  // Every input is in [0, 1], so a result needs clamping at one end only, or not at all if it is a weighted mean.
  UInt blend_unorm(uint32_t channel) const {
    const BlendRule& rule = rule_for(channel);
    Float value = blend_channel(channel);
    if (rule.equation == BlendEquation::subtract || rule.equation == BlendEquation::reverse_subtract) {
      value = max(value, 0.0f);
    } else if (rule.equation == BlendEquation::add && rule.destination_factor != complement(rule.source_factor)) {
      value = min(value, 1.0f);
    }
    return round_into_field(layout_.channels[channel], value, largest_code(channel));
  }

  const BlendState& state_;
  const TexelLayout& layout_;
  const BlendInputs& inputs_;
  Color destination_;
};

UInt apply_logic_op(LogicOp op, UInt source, UInt destination) {
  const auto table = static_cast<uint32_t>(op);
  UInt result = 0;
  for (uint32_t row = 0; row < 4; ++row) {
    if (table >> row & 1) result |= (row & 2 ? ~source : source) & (row & 1 ? ~destination : destination);
  }
  return result;
}

}  // namespace

Words blend(const BlendState& state, Format format, const BlendInputs& given) {
  const TexelLayout& layout = format_info(format).layout;
  BlendInputs inputs = given;
  for (UInt& word : inputs.stored) {
    if (!word.has_value()) word = 0;
  }

  Words texel = state.blends ? Blender(state, layout, inputs).blend() : pack_texel(layout, inputs.source);
  for (uint32_t word = 0; word < layout.word_count(); ++word) {
    if (state.uses_logic_op) texel[word] = apply_logic_op(state.logic_op, texel[word], inputs.stored[word]);
    if (state.write_mask == 0xf) continue;
    const uint32_t written = layout.bits_of(state.write_mask, word);
    texel[word] = (texel[word] & written) | (inputs.stored[word] & ~written);
  }
  return texel;
}

}  // namespace tessera::kernels
