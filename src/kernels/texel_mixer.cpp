#include "kernels/texel_mixer.h"

#include "base/check.h"

namespace tessera::kernels {

using namespace ir;

namespace {

// In fixed point, part 0 holds bytes 0 and 2 of the texel and part 1 holds bytes 1 and 3, each times -128. One
// multiplication by signed bytes both spreads and scales them, and the difference of two still fits in 16 bits.
constexpr uint32_t spread_bytes[] = {0x00800080, 0x80008000};
constexpr float fixed_point_one = 255 * 128;

// sRGB colours are decoded before they are mixed, on a scale where the curve's straight part has a whole slope. To that
// line is added a polynomial in how far the code is past the knee. The sum is within 0.08 of a code of the curve.
constexpr float fixed_point_srgb_one = 29406;
constexpr uint32_t srgb_slopes[] = {0x00f700f7, 0x8000f700};  // -9, and -128 for alpha.
constexpr uint32_t srgb_knees = 0x09090909;
constexpr int16_t srgb_coefficients[] = {3405, 15112, -18224, -232};  // Of the fourth power first.

UInt decode_srgb_part(UInt texel, uint32_t part) {
  const uint32_t color_halves = part == 0 ? 0x00010001 : 0x00000001;
  const UInt past_knee = dot_8x2(sub_saturate_8x4(texel, srgb_knees), spread_bytes[part]);
  UInt sum;
  for (const int16_t coefficient : srgb_coefficients) {
    const UInt term = static_cast<uint16_t>(coefficient) * color_halves;
    sum = mul_high_round_16x2(sum.has_value() ? add_16x2(sum, term) : term, past_knee);
  }
  return add_16x2(sum, dot_8x2(texel, srgb_slopes[part]));
}

// What decode_srgb_part takes: three colour bytes, and alpha or padding.
bool is_srgb8x4(const TexelLayout& layout) { return layout.encoding == Encoding::srgb && layout.bytes == 4; }

bool averages_texels(const SamplerKey& key) {
  if (key.reduction != Reduction::weighted_average) return false;
  return key.min_filter == Filter::linear || key.mag_filter == Filter::linear || key.mip_filter == MipFilter::linear;
}

template <class V>
Mask passes(Comparison comparison, V reference, V depth) {
  switch (comparison) {
    case Comparison::never: return false;
    case Comparison::less: return reference < depth;
    case Comparison::equal: return reference == depth;
    case Comparison::less_equal: return reference <= depth;
    case Comparison::greater: return reference > depth;
    case Comparison::not_equal: return reference != depth;
    case Comparison::greater_equal: return reference >= depth;
    case Comparison::always: return true;
  }
  unreachable();
}

}  // namespace

SampleVariable::SampleVariable(const Sample& initial) : shape_(initial) {
  for (uint32_t part = 0; part < 4; ++part) {
    if (shape_[part].has_value()) parts_[part] = Variable<>(initial[part]);
  }
}

Sample SampleVariable::get() const {
  Sample sample;
  for (uint32_t part = 0; part < 4; ++part) {
    if (shape_[part].has_value()) sample[part] = parts_[part].get();
  }
  return sample;
}

void SampleVariable::set(const Sample& sample) const {
  for (uint32_t part = 0; part < 4; ++part) {
    if (shape_[part].has_value()) parts_[part].set(sample[part]);
  }
}

TexelMixer::TexelMixer(const SamplerKey& key, Float reference, bool is_exact)
    : layout_(format_info(key.format).layout),
      comparison_(key.comparison),
      reduction_(key.reduction),
      reference_(reference),
      is_fixed_point_((is_unorm8(layout_) || is_srgb8x4(layout_)) && averages_texels(key) && !is_exact) {}

Value TexelMixer::weight_from_bits(Int fixed) const {
  constexpr int32_t one = 1 << weight_bits;
  if (!is_fixed_point_) return to_float(fixed & (one - 1)) * (1.0f / one);
  return ushr_16x2(shuffle_bytes(UInt(fixed), UInt(fixed), {zero_byte, 0, zero_byte, 0}), 1);
}

// Fixed-point depth is compared as it is stored, so the reference is converted once rather than each texel.
Float TexelMixer::compare(const Words& stored) const {
  if (layout_.encoding == Encoding::floating) {
    return select(passes(comparison_, reference_, bit_cast<Float>(stored[0])), Float(1), 0);
  }
  const Int reference = Int(pack_color(layout_, {reference_, 0, 0, 0})[0]);
  const Int depth = Int(layout_.bytes == 4 ? stored[0] : extract_field(layout_.channels[0], stored));
  return select(passes(comparison_, reference, depth), Float(1), 0);
}

Sample TexelMixer::decode(const Words& stored) const {
  if (reference_.has_value()) return {compare(stored)};
  if (is_fixed_point_) {
    if (layout_.encoding == Encoding::srgb) return {decode_srgb_part(stored[0], 0), decode_srgb_part(stored[0], 1)};
    return {dot_8x2(stored[0], spread_bytes[0]), layout_.bytes > 1 ? dot_8x2(stored[0], spread_bytes[1]) : Value()};
  }
  const Words channels = unpack_texel(layout_, stored);
  Sample sample;
  for (uint32_t channel = 0; channel < 4; ++channel) {
    if (!layout_.has(channel)) continue;
    sample[channel] = layout_.is_integer() ? Value(channels[channel]) : bit_cast<Float>(channels[channel]);
  }
  return sample;
}

// Rounding leaves a trace of weight on the neighbour of a texel whose centre was meant, so weights count as they would
// in fixed point.
Float TexelMixer::reduce(Float from, Float to, Float weight) const {
  constexpr float least = 0.5f / (1 << weight_bits);
  const Float of_both = reduction_ == Reduction::min ? min(from, to) : max(from, to);
  return select(weight < least, from, select(weight > 1 - least, to, of_both));
}

// from + (to - from) * weight, which keeps a flat colour exact.
Sample TexelMixer::mix(const Sample& from, const Sample& to, Value weight) const {
  Sample mean;
  for (uint32_t part = 0; part < 4; ++part) {
    if (!from[part].has_value()) continue;
    if (is_fixed_point_) {
      const UInt start(from[part]);
      mean[part] = add_16x2(start, mul_high_round_16x2(sub_16x2(UInt(to[part]), start), UInt(weight)));
    } else if (reduction_ != Reduction::weighted_average) {
      mean[part] = reduce(Float(from[part]), Float(to[part]), Float(weight));
    } else {
      const Float start(from[part]);
      mean[part] = fma(Float(to[part]) - start, Float(weight), start);
    }
  }
  return mean;
}

Sample TexelMixer::zero() const {
  Sample sample = decode({0, 0, 0, 0});
  for (Value& part : sample) {
    if (part.has_value()) part = constant(part.type(), 0);
  }
  return sample;
}

Words TexelMixer::channels(const Sample& sample) const {
  Words channels = layout_.is_integer() ? Words{0, 0, 0, 1} : as_words({0, 0, 0, 1});
  for (uint32_t channel = 0; channel < 4; ++channel) {
    if (!layout_.has(channel)) continue;
    Value value = sample[channel];
    if (is_fixed_point_) {
      const uint32_t byte = layout_.channels[channel].shift / 8;
      const UInt minus_one_in_its_half = 0xffffu << byte / 2 * 16;
      const float one = layout_.encoding == Encoding::srgb && channel != alpha ? fixed_point_srgb_one : fixed_point_one;
      value = to_float(dot_16x2(UInt(sample[byte % 2]), minus_one_in_its_half)) * (1 / one);
    }
    channels[channel] = bit_cast<UInt>(value);
  }
  return channels;
}

}  // namespace tessera::kernels
