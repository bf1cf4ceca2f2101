#pragma once

#include <cstdint>

#include "format/format.h"

// The state of blending. kernels/blender.h builds its code.
namespace tessera::kernels {

// Each odd factor is one minus the factor before it.
enum class BlendFactor : uint8_t {
  zero,
  one,
  source_color,
  one_minus_source_color,
  source_alpha,
  one_minus_source_alpha,
  destination_color,
  one_minus_destination_color,
  destination_alpha,
  one_minus_destination_alpha,
  constant_color,
  one_minus_constant_color,
  constant_alpha,
  one_minus_constant_alpha,
  second_color,
  one_minus_second_color,
  second_alpha,
  one_minus_second_alpha,
  source_alpha_saturate,
};

enum class BlendEquation : uint8_t { add, subtract, reverse_subtract, min, max };

// KHR_blend_equation_advanced. Any but `none` takes the place of both rules.
enum class AdvancedBlend : uint8_t {
  none,
  multiply,
  screen,
  overlay,
  darken,
  lighten,
  color_dodge,
  color_burn,
  hard_light,
  soft_light,
  difference,
  exclusion,
  hsl_hue,
  hsl_saturation,
  hsl_color,
  hsl_luminosity,
};

// A truth table, as in the low bits of GL's enums. Bit 0 is the result where source and destination are both set,
// bit 1 where only the source is, bit 2 where only the destination is, and bit 3 where neither is.
enum class LogicOp : uint8_t {
  clear,
  bit_and,
  and_reverse,
  copy,
  and_inverted,
  noop,
  bit_xor,
  bit_or,
  nor,
  equivalent,
  invert,
  or_reverse,
  copy_inverted,
  or_inverted,
  nand,
  set,
};

struct BlendRule {
  BlendFactor source_factor = BlendFactor::one;
  BlendFactor destination_factor = BlendFactor::zero;
  BlendEquation equation = BlendEquation::add;

  bool operator==(const BlendRule&) const = default;
};

// How colours are written to one target. Has no padding, so it may be part of a kernel's key.
struct BlendState {
  bool blends = false;
  BlendRule color;
  BlendRule alpha;
  AdvancedBlend advanced = AdvancedBlend::none;
  bool uses_logic_op = false;  // Takes the place of blending.
  LogicOp logic_op = LogicOp::copy;
  uint8_t write_mask = 0xf;  // Bit 0 is red.

  bool operator==(const BlendState&) const = default;
};

// Resets whatever has no effect on `format`, so that states which act alike are equal. A plain write of every channel
// becomes BlendState{}; a state that changes nothing gets a write mask of zero.
BlendState normalize(const BlendState& state, Format format);

// Whether the new texel depends on the stored one, through blending, a logic op or the write mask.
bool reads_destination(const BlendState& state, Format format);

bool reads_second_source(const BlendState& state);
bool reads_blend_constant(const BlendState& state);

}  // namespace tessera::kernels
