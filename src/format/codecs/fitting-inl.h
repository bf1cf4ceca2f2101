// What the encoders share: finding the colours of a block's palette, and the closest one for each texel. Compiled once
// for each instruction set.
#if defined(TESSERA_FORMAT_CODECS_FITTING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_FORMAT_CODECS_FITTING_INL_H
#undef TESSERA_FORMAT_CODECS_FITTING_INL_H
#else
#define TESSERA_FORMAT_CODECS_FITTING_INL_H
#endif

#include "format/codecs/batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::codecs::HWY_NAMESPACE {

// Channels are whole numbers, held as floats because those multiply faster. For bytes, all sums of squares are exact.
using Color = std::array<Floats, 4>;
using Colors = PerTexel<Color>;
using EndPoints = std::array<Color, 2>;

HWY_INLINE Color color_of(Ints bytes) {
  return {to_floats(bytes & 0xff), to_floats(bytes >> 8 & 0xff), to_floats(bytes >> 16 & 0xff),
          to_floats(bytes >> 24 & 0xff)};
}

inline Colors colors_of(const Texels<4>& texels) {
  Colors colors;
  for (uint32_t texel = 0; texel < block_texels; ++texel)
    colors[texel] = color_of(texels.rows[texel / block_side][texel % block_side]);
  return colors;
}

// Squared, over the channels from `first` up to `end`.
template <uint32_t first = 0, uint32_t end = alpha>
HWY_INLINE Floats distance(const Color& a, const Color& b) {
  Floats sum = (a[first] - b[first]) * (a[first] - b[first]);
  for (uint32_t channel = first + 1; channel < end; ++channel)
    sum += (a[channel] - b[channel]) * (a[channel] - b[channel]);
  return sum;
}

template <uint32_t first, uint32_t end>
Color farthest_from(const Color start, const Colors& colors) {
  Color farthest{};
  Floats most = floats(-1);
  for (const Color& color : colors) {
    const Floats apart = distance<first, end>(color, start);
    for (uint32_t channel = first; channel < end; ++channel)
      farthest[channel] = apart > most ? color[channel] : farthest[channel];
    most = max(apart, most);
  }
  return farthest;
}

// Two hops find a pair of texels that are about as far apart as any.
template <uint32_t first = 0, uint32_t end = alpha>
HWY_INLINE EndPoints find_ends(const Colors& colors) {
  const Color one_end = farthest_from<first, end>(colors[0], colors);
  return {one_end, farthest_from<first, end>(one_end, colors)};
}

// The first of up to eight choices whose distance is least. Its index rides in the low bits of that.
class Closest {
 public:
  HWY_INLINE Closest() : least_(ints(INT32_MAX)) {}

  HWY_INLINE void offer(int32_t index, Ints distance) { least_ = min(distance << 3 | index, least_); }
  HWY_INLINE Ints index() const { return least_ & 7; }
  HWY_INLINE Ints distance() const { return least_ >> 3; }

 private:
  Ints least_;
};

HWY_INLINE Closest closest_value(const Words<8>& palette, Ints value) {
  Closest closest;
#pragma GCC unroll 8
  for (int32_t index = 0; index < 8; ++index) closest.offer(index, abs(palette[index] - value));
  return closest;
}

// The colour `spared` is no choice in the lanes of `spares`.
HWY_INLINE Closest closest_color(const std::array<Color, 4>& palette, const Color& color, int32_t spared, Mask spares) {
  constexpr int32_t too_far = 1 << 20;
  Closest closest;
#pragma GCC unroll 4
  for (int32_t index = 0; index < 4; ++index)
    closest.offer(index, truncated(distance(palette[index], color)) | (index == spared ? spares & too_far : Ints{}));
  return closest;
}

struct Bounds {
  Ints lowest;
  Ints highest;
};

HWY_INLINE Bounds bounds_of(const PerTexel<Ints>& values) {
  Bounds bounds{values[0], values[0]};
  for (const Ints value : values) bounds = {min(bounds.lowest, value), max(bounds.highest, value)};
  return bounds;
}

// For formats with one bit of alpha.
struct Cutouts {
  PerTexel<Mask> of_texel;
  Mask any;
};

// Gives the texels that are cut out the colour of one that is not, so that they bring none into a palette.
inline Cutouts remove_cutouts(Colors& colors) {
  Cutouts cutouts{};
  Color opaque = colors[0];
  for (uint32_t texel = block_texels; texel-- != 0;) {
    const Mask is_cut_out = cutouts.of_texel[texel] = colors[texel][alpha] < 128;
    cutouts.any |= is_cut_out;
    for (uint32_t channel = 0; channel < alpha; ++channel)
      opaque[channel] = is_cut_out ? opaque[channel] : colors[texel][channel];
  }
  for (uint32_t texel = 0; texel < block_texels; ++texel) {
    for (uint32_t channel = 0; channel < alpha; ++channel)
      colors[texel][channel] = cutouts.of_texel[texel] ? opaque[channel] : colors[texel][channel];
  }
  return cutouts;
}

// Fills a block from its lowest bit up. In unrolled code, the place of each field is a constant.
template <size_t count>
struct BitWriter {
  // The value fits its bits.
  HWY_INLINE void write(Ints value, uint32_t bits) {
    words[at / 32] |= value << at % 32;
    if (at % 32 + bits > 32) words[at / 32 + 1] |= value >> (32 - at % 32);
    at += bits;
  }

  Words<count> words;
  uint32_t at;
};

}  // namespace tessera::codecs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
