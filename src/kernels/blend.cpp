#include "kernels/blend.h"

#include <initializer_list>

namespace tessera::kernels {
namespace {

using enum BlendFactor;

constexpr uint8_t color_channels = 0x7;
constexpr uint8_t alpha_channel = 0x8;
constexpr uint8_t all_channels = 0xf;

// Whether blending uses a factor from `first` to `last`.
bool uses_factor(const BlendState& state, BlendFactor first, BlendFactor last) {
  if (!state.blends) return false;
  for (const BlendRule& rule : {state.color, state.alpha}) {
    for (const BlendFactor factor : {rule.source_factor, rule.destination_factor}) {
      if (factor >= first && factor <= last) return true;
    }
  }
  return false;
}

BlendFactor normalize_factor(BlendFactor factor, bool is_for_alpha, const TexelLayout& layout) {
  if (factor == source_alpha_saturate && is_for_alpha) return one;
  if (factor == destination_alpha && !layout.has(3)) return one;
  if (factor == one_minus_destination_alpha && !layout.has(3)) return zero;
  return factor;
}

BlendRule normalize_rule(const BlendRule& rule, bool is_for_alpha, const TexelLayout& layout) {
  if (rule.equation == BlendEquation::min || rule.equation == BlendEquation::max) return {one, one, rule.equation};
  return {normalize_factor(rule.source_factor, is_for_alpha, layout),
          normalize_factor(rule.destination_factor, is_for_alpha, layout), rule.equation};
}

// Whether the result differs between the halves of the truth table that have the destination set and clear.
bool depends_on_destination(LogicOp op) {
  const auto table = static_cast<uint32_t>(op);
  return ((table ^ table >> 1) & 0b0101) != 0;
}

}  // namespace

BlendState normalize(const BlendState& state, Format format) {
  const TexelLayout& layout = format_info(format).layout;
  const auto written = static_cast<uint8_t>(state.write_mask & layout.channel_mask());
  // A logic op turns blending off even where it has no effect itself (GL 3.3 core, 4.1.10).
  const bool has_logic_op = state.uses_logic_op && state.logic_op != LogicOp::copy &&
                            layout.encoding != Encoding::floating && layout.encoding != Encoding::srgb;
  if (written == 0 || (has_logic_op && state.logic_op == LogicOp::noop)) return {.write_mask = 0};

  BlendState result{.write_mask = written == layout.channel_mask() ? all_channels : written};
  if (has_logic_op) {
    result.uses_logic_op = true;
    result.logic_op = state.logic_op;
  } else if (state.blends && !state.uses_logic_op && !layout.is_integer()) {
    if (state.advanced != AdvancedBlend::none) {
      return {.blends = true, .advanced = state.advanced, .write_mask = result.write_mask};
    }
    if (written & color_channels) result.color = normalize_rule(state.color, false, layout);
    if (written & alpha_channel) result.alpha = normalize_rule(state.alpha, true, layout);
    result.blends = result.color != BlendRule{} || result.alpha != BlendRule{};
  }
  return result;
}

bool reads_destination(const BlendState& state, Format format) {
  const BlendState normal = normalize(state, format);
  if (normal.write_mask != all_channels || normal.advanced != AdvancedBlend::none) return true;
  if (normal.uses_logic_op) return depends_on_destination(normal.logic_op);
  return normal.color.destination_factor != zero || normal.alpha.destination_factor != zero ||
         uses_factor(normal, destination_color, one_minus_destination_alpha) ||
         uses_factor(normal, source_alpha_saturate, source_alpha_saturate);
}

bool reads_second_source(const BlendState& state) { return uses_factor(state, second_color, one_minus_second_alpha); }

bool reads_blend_constant(const BlendState& state) {
  return uses_factor(state, constant_color, one_minus_constant_alpha);
}

}  // namespace tessera::kernels
