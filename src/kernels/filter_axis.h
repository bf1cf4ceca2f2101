#pragma once

#include <array>

#include "kernels/level_filter.h"

namespace tessera::kernels {

// One column, row or slice of texels.
struct Tap {
  ir::Int index;
  ir::Mask is_border = false;
};

// The two taps that linear filtering mixes along one axis.
struct Span {
  std::array<Tap, 2> taps;
  ir::Value weight;           // Of the second.
  ir::Mask is_apart = false;  // What follows the first in memory cannot stand in for the second.
};

// A place on an axis: the texel before it, and how far it is towards the next.
struct AxisPosition {
  ir::Int index;
  ir::Value weight;
};

// Finds the taps along one axis of one level. Indices are in range for any coordinate, even a NaN.
class FilterAxis {
 public:
  // With `finds_centres`, a float position just short of a texel's centre counts as on it.
  FilterAxis(const Texture& texture, const TexelMixer& mixer, const TexturePoint& point, const Level& level,
             uint32_t axis, bool finds_centres);

  Tap nearest() const;
  // The two taps as the specification has them.
  Span exact_span() const;
  // Two taps that give the same mean, and that follow each other in memory wherever they can.
  Span linear() const;
  AxisPosition unwrapped_position() const;
  // Whether a span's weight is more than the rounding of interpolation leaves when it aims at a centre.
  ir::Mask is_between_centres(const Span& span) const;

 private:
  ir::Float reduce(ir::Float coordinate, bool is_normalized) const;
  float steps_per_texel() const { return mixer_.is_fixed_point() ? 1 << TexelMixer::weight_bits : 1; }
  ir::Float to_steps(ir::Float texels) const { return mixer_.is_fixed_point() ? texels * steps_per_texel() : texels; }
  ir::Float centre_tolerance() const;
  AxisPosition split(ir::Float position) const;
  Span linear_clamped_to_edge() const;
  Span linear_within_face() const;
  ir::Int add_offset(ir::Int index) const;
  Tap wrap(ir::Int index) const;

  const TexelMixer& mixer_;
  const SamplerKey& key_;
  bool finds_centres_;
  Wrap wrap_;
  bool is_along_rows_;
  ir::Int size_;
  ir::Int last_;
  ir::Int offset_;
  ir::Float extent_;  // Texels per unit of the coordinate.
  ir::Float unreduced_;
  ir::Float coordinate_;
};

}  // namespace tessera::kernels
