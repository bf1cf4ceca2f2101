// Makes ETC2 and EAC blocks.
#include "base/simd.h"
#include "format/codecs/etc_common.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "format/codecs/etc_encoder.cpp"
#include <hwy/foreach_target.h>

#include "format/codecs/fitting-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::codecs::HWY_NAMESPACE {
namespace {

// One of the 64-bit words of a block, and how far that is from the texels.
struct Attempt {
  Words<2> halves;  // The low one first.
  Ints error;

  // Sets bits that were zero.
  HWY_INLINE void put(Ints value, uint32_t shift) {
    halves[shift / 32] |= value << shift % 32;
    if (shift != 0 && shift < 32) halves[1] |= value >> (32 - shift);
  }
  HWY_INLINE void include(const Attempt& part) {
    halves = {halves[0] | part.halves[0], halves[1] | part.halves[1]};
    error += part.error;
  }
  HWY_INLINE void keep_better(const Attempt& other) {
    halves = choose(other.error < error, other.halves, halves);
    error = min(other.error, error);
  }
};

HWY_INLINE Attempt worst_attempt() { return {{}, ints(INT32_MAX)}; }

HWY_INLINE Ints reverse_bytes(Ints word) {
  return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | (word >> 24 & 0xff);
}
HWY_INLINE Words<2> as_stored(const Attempt& attempt) {
  return {reverse_bytes(attempt.halves[1]), reverse_bytes(attempt.halves[0])};
}
HWY_INLINE Words<4> as_stored(const Attempt& first, const Attempt& second) {
  return joined(as_stored(first), as_stored(second));
}

// ---- EAC ----

// Stretches one row of modifiers over the values.
HWY_INLINE Attempt with_modifiers(const PerTexel<Ints>& values, const Bounds& bounds, const Range& range, int32_t row) {
  const int32_t reach = channel_modifier(row, 7) - channel_modifier(row, 3);
  const Ints spread = bounds.highest - bounds.lowest;
  Ints multiplier = clamp(quotient(spread + (reach * range.unit - 1), reach * range.unit), 1, 15);
  if (range.unit > 1) multiplier &= spread > reach;
  const Ints middle =
      clamp((bounds.lowest + bounds.highest + multiplier * range.unit) / 2, range.lowest, range.highest);
  const Ints base = range.unit > 1 ? middle / wide_unit : middle;
  const Ints step = multiplier != 0 ? multiplier * range.unit : ints(1);
  Words<8> palette;
  for (uint32_t index = 0; index < 8; ++index) {
    palette[index] =
        clamp(base * range.unit + range.start + channel_modifier(row, index) * step, range.lowest, range.highest);
  }

  Attempt attempt{};
  attempt.put(base << 8 | multiplier << 4 | row, 48);
  for (uint32_t texel = 0; texel < block_texels; ++texel) {
    const Closest closest = closest_value(palette, values[texel]);
    attempt.put(closest.index(), channel_index_shift(texel));
    attempt.error += closest.distance() * closest.distance();
  }
  return attempt;
}

Attempt encode_channel(const PerTexel<Ints>& values, const Range& range) {
  const Bounds bounds = bounds_of(values);
  Attempt best = worst_attempt();
  for (int32_t row = 0; row < 16; ++row) best.keep_better(with_modifiers(values, bounds, range, row));
  return best;
}

Attempt encode_wide_channel(PerTexel<Ints> values, bool is_signed) {
  for (Ints& value : values) value = (is_signed ? sign_extend(value, 16) : value) / 32;
  return encode_channel(values, is_signed ? signed_range : unsigned_range);
}

void encode_eac_row(const BlockRow& row) {
  const TexelLayout& layout = format_info(row.format).layout;
  const auto encode = [is_signed = layout.encoding == Encoding::snorm](const auto& texels, uint32_t channel) {
    return encode_wide_channel(texels.channel(channel, 16), is_signed);
  };
  if (!layout.has(1))
    return encode_batches<2>(row, [&](const Texels<2>& texels) { return as_stored(encode(texels, 0)); });
  encode_batches<4>(row, [&](const Texels<4>& texels) { return as_stored(encode(texels, 0), encode(texels, 1)); });
}

// ---- Colour ----

using Codes = Words<3>;
using Palette = std::array<Color, 4>;

HWY_INLINE Color paint(const Codes& codes, uint32_t bits, Ints change) {
  Color color{};
  for (uint32_t channel = 0; channel < 3; ++channel)
    color[channel] = to_floats(clamp(widen(codes[channel], bits) + change, 0, 255));
  return color;
}

// Tries two halves side by side, two above each other, and the T mode, which can hold two unrelated colours.
class ColorEncoder {
 public:
  ColorEncoder(const Texels<4>& texels, bool may_cut_out)
      : colors_(colors_of(texels)), cutouts_(may_cut_out ? remove_cutouts(colors_) : Cutouts{}) {}

  Attempt encode() const {
    Attempt best = in_halves(false);
    best.keep_better(in_halves(true));
    best.keep_better(in_t_shape());
    best.put(~cutouts_.any & 1, differential_bit);
    return best;
  }

 private:
  // The best indices for one half of the block.
  Attempt indices_for(const Palette& palette, bool flips, uint32_t half) const {
    Attempt attempt{};
    for (uint32_t texel = 0; texel < block_texels; ++texel) {
      if (half_of(texel, flips) != half) continue;
      const Closest closest = closest_color(palette, colors_[texel], transparent_index, cutouts_.any);
      const Ints index = cutouts_.of_texel[texel] ? ints(transparent_index) : closest.index();
      attempt.halves[0] |= ((index & 2) << 15 | (index & 1)) << place_of(texel);
      attempt.error += closest.distance() & ~cutouts_.of_texel[texel];
    }
    return attempt;
  }

  Attempt with_best_table(const Codes& codes, bool flips, uint32_t half) const {
    Attempt best = worst_attempt();
    for (int32_t table = 0; table < 8; ++table) {
      const Ints small = ints(intensity_modifiers[table][0]), large = ints(intensity_modifiers[table][1]);
      const Palette palette{paint(codes, 5, small & ~cutouts_.any), paint(codes, 5, large), paint(codes, 5, -small),
                            paint(codes, 5, -large)};
      Attempt attempt = indices_for(palette, flips, half);
      attempt.put(ints(table), table_shift(half));
      best.keep_better(attempt);
    }
    return best;
  }

  Attempt in_halves(bool flips) const {
    Attempt attempt{};
    attempt.put(ints(flips), flip_bit);
    std::array<Codes, 2> codes;
    for (uint32_t channel = 0; channel < 3; ++channel) {
      std::array<Floats, 2> sums{};
      for (uint32_t texel = 0; texel < block_texels; ++texel) sums[half_of(texel, flips)] += colors_[texel][channel];
      const Ints first = narrow((truncated(sums[0]) + 4) >> 3, 5);
      const Ints difference = clamp(narrow((truncated(sums[1]) + 4) >> 3, 5) - first, -4, 3);
      attempt.put(first << 3 | (difference & 7), channel_shift(channel));
      codes[0][channel] = first;
      codes[1][channel] = first + difference;
    }
    for (uint32_t half = 0; half < 2; ++half) attempt.include(with_best_table(codes[half], flips, half));
    return attempt;
  }

  Attempt in_t_shape() const {
    const EndPoints ends = find_ends(colors_);
    std::array<Codes, 2> codes;
    for (uint32_t field = 0; field < 6; ++field)
      codes[field / 3][field % 3] = narrow(truncated(ends[field / 3][field % 3]), 4);
    // The bits around red are set so that, read as a base and a difference, they overflow.
    const Ints high = codes[0][0] >> 2, low = codes[0][0] & 3;
    Ints header = (high + low >= 4 ? ints(0xe0) : ints(0x04)) | high << 3 | low;
    for (uint32_t field = 1; field < 6; ++field) header = header << 4 | codes[field / 3][field % 3];

    const Ints apart = ints(paint_distances[0]);
    const Palette palette{paint(codes[0], 4, Ints{}), paint(codes[1], 4, apart), paint(codes[1], 4, Ints{}),
                          paint(codes[1], 4, -apart)};
    Attempt attempt{};
    attempt.put(header, 36);
    for (uint32_t half = 0; half < 2; ++half) attempt.include(indices_for(palette, /*flips=*/false, half));
    return attempt;
  }

  Colors colors_;
  Cutouts cutouts_;
};

void encode_etc2_row(const BlockRow& row) {
  const Compression compression = format_info(row.format).compression;
  const auto color = [&](const Texels<4>& texels) {
    return ColorEncoder(texels, compression == Compression::etc2_a1).encode();
  };
  if (compression != Compression::etc2_eac)
    return encode_batches<4>(row, [&](const Texels<4>& texels) { return as_stored(color(texels)); });
  encode_batches<4>(row, [&](const Texels<4>& texels) {
    return as_stored(encode_channel(texels.channel(alpha), alpha_range), color(texels));
  });
}

}  // namespace
}  // namespace tessera::codecs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::codecs {

void encode_etc2(const BlockRow& row) { TESSERA_BEST_TARGET(encode_etc2_row)(row); }
void encode_eac(const BlockRow& row) { TESSERA_BEST_TARGET(encode_eac_row)(row); }

}  // namespace tessera::codecs
#endif
