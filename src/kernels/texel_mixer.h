#pragma once

#include <array>

#include "kernels/texel.h"
#include "kernels/texture_descriptor.h"

namespace tessera::kernels {

// A texel, or a mean of several, in the form that its TexelMixer computes with. Parts that it does not need are unset.
using Sample = std::array<ir::Value, 4>;

// Carries a Sample out of a construct.
class SampleVariable {
 public:
  explicit SampleVariable(const Sample& initial);

  Sample get() const;
  void set(const Sample& sample) const;

 private:
  Sample shape_;
  std::array<ir::Variable<>, 4> parts_;
};

// The arithmetic of filtering, which state alone chooses. Channels of 8 bits are mixed two to a word, in fixed point,
// with weights of 8 bits; other channels and the outcomes of depth comparisons are mixed as floats.
class TexelMixer {
 public:
  static constexpr int32_t weight_bits = 8;

  // `reference` is set if texels are to be compared with it. `is_exact` rules out fixed point.
  TexelMixer(const SamplerKey& key, ir::Float reference, bool is_exact);

  bool is_fixed_point() const { return is_fixed_point_; }
  // Whether any bits at all, given a weight of zero, leave a mean as it is.
  bool is_always_finite() const { return reference_.has_value() || layout_.encoding != Encoding::floating; }

  // A weight for mix(), from the fraction of a fixed-point number. Float arithmetic also takes any Float as a weight.
  ir::Value weight_from_bits(ir::Int fixed) const;

  Sample decode(const ir::Words& stored) const;
  // The weighted mean, or else the least or greatest of the samples that have weight.
  Sample mix(const Sample& from, const Sample& to, ir::Value weight) const;
  Sample zero() const;
  ir::Words channels(const Sample& sample) const;

 private:
  ir::Float compare(const ir::Words& stored) const;
  ir::Float reduce(ir::Float from, ir::Float to, ir::Float weight) const;

  const TexelLayout& layout_;
  Comparison comparison_;
  Reduction reduction_;
  ir::Float reference_;
  bool is_fixed_point_;
};

}  // namespace tessera::kernels
