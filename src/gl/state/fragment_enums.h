#pragma once

// The enums of the per-fragment operations, in the renderer's terms. Each gives nothing for a value that is not one.
#include <optional>

#include "gl/types.h"
#include "render/draw_state.h"

namespace tessera::gl {

constexpr std::optional<render::Comparison> to_comparison(GLenum function) {
  if (function < GL_NEVER || function > GL_ALWAYS) return std::nullopt;
  return static_cast<render::Comparison>(function - GL_NEVER);
}

constexpr std::optional<kernels::LogicOp> to_logic_op(GLenum mode) {
  if (mode < GL_CLEAR || mode > GL_SET) return std::nullopt;
  return static_cast<kernels::LogicOp>(mode - GL_CLEAR);
}

constexpr std::optional<render::StencilOp> to_stencil_op(GLenum operation) {
  using enum render::StencilOp;
  switch (operation) {
    case GL_KEEP: return keep;
    case GL_ZERO: return zero;
    case GL_REPLACE: return replace;
    case GL_INCR: return increment;
    case GL_DECR: return decrement;
    case GL_INVERT: return invert;
    case GL_INCR_WRAP: return increment_wrap;
    case GL_DECR_WRAP: return decrement_wrap;
    default: return std::nullopt;
  }
}

constexpr std::optional<kernels::BlendEquation> to_blend_equation(GLenum equation) {
  using enum kernels::BlendEquation;
  switch (equation) {
    case GL_FUNC_ADD: return add;
    case GL_FUNC_SUBTRACT: return subtract;
    case GL_FUNC_REVERSE_SUBTRACT: return reverse_subtract;
    case GL_MIN: return min;
    case GL_MAX: return max;
    default: return std::nullopt;
  }
}

constexpr kernels::AdvancedBlend to_advanced_blend(GLenum equation) {
  using enum kernels::AdvancedBlend;
  switch (equation) {
    case GL_MULTIPLY: return multiply;
    case GL_SCREEN: return screen;
    case GL_OVERLAY: return overlay;
    case GL_DARKEN: return darken;
    case GL_LIGHTEN: return lighten;
    case GL_COLORDODGE: return color_dodge;
    case GL_COLORBURN: return color_burn;
    case GL_HARDLIGHT: return hard_light;
    case GL_SOFTLIGHT: return soft_light;
    case GL_DIFFERENCE: return difference;
    case GL_EXCLUSION: return exclusion;
    case GL_HSL_HUE: return hsl_hue;
    case GL_HSL_SATURATION: return hsl_saturation;
    case GL_HSL_COLOR: return hsl_color;
    case GL_HSL_LUMINOSITY: return hsl_luminosity;
    default: return none;
  }
}

[[gnu::always_inline]] constexpr std::optional<kernels::BlendFactor> to_blend_factor(GLenum factor) {
  using enum kernels::BlendFactor;
  switch (factor) {
    case GL_ZERO: return zero;
    case GL_ONE: return one;
    case GL_SRC_COLOR: return source_color;
    case GL_ONE_MINUS_SRC_COLOR: return one_minus_source_color;
    case GL_SRC_ALPHA: return source_alpha;
    case GL_ONE_MINUS_SRC_ALPHA: return one_minus_source_alpha;
    case GL_DST_COLOR: return destination_color;
    case GL_ONE_MINUS_DST_COLOR: return one_minus_destination_color;
    case GL_DST_ALPHA: return destination_alpha;
    case GL_ONE_MINUS_DST_ALPHA: return one_minus_destination_alpha;
    case GL_CONSTANT_COLOR: return constant_color;
    case GL_ONE_MINUS_CONSTANT_COLOR: return one_minus_constant_color;
    case GL_CONSTANT_ALPHA: return constant_alpha;
    case GL_ONE_MINUS_CONSTANT_ALPHA: return one_minus_constant_alpha;
    case GL_SRC1_COLOR: return second_color;
    case GL_ONE_MINUS_SRC1_COLOR: return one_minus_second_color;
    case GL_SRC1_ALPHA: return second_alpha;
    case GL_ONE_MINUS_SRC1_ALPHA: return one_minus_second_alpha;
    case GL_SRC_ALPHA_SATURATE: return source_alpha_saturate;
    default: return std::nullopt;
  }
}

}  // namespace tessera::gl
