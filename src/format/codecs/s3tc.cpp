// The block formats of ARB_texture_compression_rgtc and EXT_texture_compression_s3tc. Each has one or two halves of 64
// bits, which hold two end points and then, for each texel, an index into a palette made from them.
#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "format/codecs/s3tc.cpp"
#include <hwy/foreach_target.h>

#include "format/codecs/fitting-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::codecs::HWY_NAMESPACE {
namespace {

using Half = Words<2>;

HWY_INLINE Half half_of(const Words<4>& words, uint32_t half) { return {words[2 * half], words[2 * half + 1]}; }

// The value `step` of `steps` along the way from `from` to `to`, rounded. Both are at least -128.
HWY_INLINE Ints interpolate(Ints from, Ints to, int32_t step, int32_t steps) {
  return quotient(from * (steps - step) + to * step + (128 * steps + steps / 2), steps) - 128;
}

// The entry of the palette whose index starts at `bit` of `indices`.
template <size_t entries>
HWY_INLINE Ints look_up(const Words<entries>& palette, Ints indices, uint32_t bit) {
  if constexpr (entries == 1) {
    return palette[0];
  } else {
    Words<entries / 2> left;
    const Mask is_odd = indices << (31 - bit) < 0;
    for (size_t pair = 0; pair < left.size(); ++pair) left[pair] = is_odd ? palette[2 * pair + 1] : palette[2 * pair];
    return look_up(left, indices, bit + 1);
  }
}

// ---- One channel: two 8-bit end points and 3-bit indices ----

HWY_INLINE Ints channel_value(Ints byte, bool is_signed) {
  return is_signed ? max(sign_extend(byte, 8), ints(-127)) : byte & 0xff;
}

Words<8> channel_palette(Ints first, Ints second, bool is_signed) {
  Words<8> palette{first, second, {}, {}, {}, {}, ints(is_signed ? -127 : 0), ints(is_signed ? 127 : 255)};
#pragma GCC unroll 6
  for (int32_t step = 1; step < 7; ++step) {
    const Ints ascending = step < 5 ? interpolate(first, second, step, 5) : palette[step + 1];
    palette[step + 1] = first > second ? interpolate(first, second, step, 7) : ascending;
  }
  return palette;
}

template <size_t texel_bytes>
HWY_INLINE void decode_channel(const Half& half, bool is_signed, uint32_t channel, Texels<texel_bytes>& texels) {
  const Words<8> palette =
      channel_palette(channel_value(half[0], is_signed), channel_value(half[0] >> 8, is_signed), is_signed);
  const Ints indices[] = {(half[0] >> 16 & 0xffff) | half[1] << 16, half[1] >> 8};
#pragma GCC unroll 16
  for (uint32_t texel = 0; texel < block_texels; ++texel)
    texels.add(texel, channel, look_up(palette, indices[texel / 8], texel % 8 * 3) & 0xff);
}

Half encode_channel(PerTexel<Ints> values, bool is_signed) {
  for (Ints& value : values) value = channel_value(value, is_signed);
  const Bounds bounds = bounds_of(values);
  const Words<8> palette = channel_palette(bounds.highest, bounds.lowest, is_signed);
  BitWriter<2> writer{};
  writer.write(bounds.highest & 0xff, 8);
  writer.write(bounds.lowest & 0xff, 8);
  for (const Ints value : values) writer.write(closest_value(palette, value).index(), 3);
  return writer.words;
}

// ---- Alpha of four bits, with no palette ----

HWY_INLINE void decode_explicit_alpha(const Half& half, Texels<4>& texels) {
#pragma GCC unroll 16
  for (uint32_t texel = 0; texel < block_texels; ++texel)
    texels.add(texel, alpha, widen(half[texel / 8] >> texel % 8 * 4 & 0xf, 4));
}

Half encode_explicit_alpha(const PerTexel<Ints>& values) {
  BitWriter<2> writer{};
  for (const Ints value : values) writer.write(narrow(value, 4), 4);
  return writer.words;
}

// ---- Colour: two 16-bit end points and 2-bit indices ----

constexpr TexelLayout end_point_layout = TexelLayout::packed(Encoding::unorm, "bgr", {5, 6, 5});

HWY_INLINE Ints make_end_point(const Color& color) {
  Ints end_point{};
  for (uint32_t channel = 0; channel < 3; ++channel) {
    const Field field = end_point_layout.channels[channel];
    end_point |= narrow(truncated(color[channel]), field.bits) << field.shift;
  }
  return end_point;
}

// In DXT1, end points that do not descend trade one colour of the palette for transparent black.
HWY_INLINE Mask has_three_colors(Ints end_points, Compression compression) {
  return compression == Compression::dxt1 ? (end_points & 0xffff) <= (end_points >> 16 & 0xffff) : Mask{};
}

// Red, green and blue bytes, with no alpha.
Words<4> color_palette(Ints end_points, Mask has_three) {
  Words<4> palette{};
#pragma GCC unroll 3
  for (uint32_t channel = 0; channel < 3; ++channel) {
    const Field field = end_point_layout.channels[channel];
    const int32_t largest = (1 << field.bits) - 1;
    const Ints first = quotient((end_points >> field.shift & largest) * 255 + largest / 2, largest);
    const Ints second = quotient((end_points >> (16 + field.shift) & largest) * 255 + largest / 2, largest);
    palette[0] |= first << 8 * channel;
    palette[1] |= second << 8 * channel;
    palette[2] |= (has_three ? interpolate(first, second, 1, 2) : interpolate(first, second, 1, 3)) << 8 * channel;
    palette[3] |= (~has_three & interpolate(first, second, 2, 3)) << 8 * channel;
  }
  return palette;
}

HWY_INLINE void decode_color(const Half& half, Compression compression, Texels<4>& texels) {
  const Mask has_three = has_three_colors(half[0], compression);
  Words<4> palette = color_palette(half[0], has_three);
  for (uint32_t index = 0; compression == Compression::dxt1 && index < 4; ++index)
    palette[index] |= (index == 3 ? ~has_three : ints(0xff)) << 8 * alpha;
#pragma GCC unroll 16
  for (uint32_t texel = 0; texel < block_texels; ++texel) texels.add(texel, 0, look_up(palette, half[1], 2 * texel));
}

Half encode_color(const Texels<4>& texels, const FormatInfo& format) {
  Colors colors = colors_of(texels);
  const bool may_cut_out = format.compression == Compression::dxt1 && format.layout.has(alpha);
  const Cutouts cutouts = may_cut_out ? remove_cutouts(colors) : Cutouts{};
  const EndPoints ends = find_ends(colors);
  const Ints one = make_end_point(ends[0]), other = make_end_point(ends[1]);
  const Ints low = min(one, other), high = max(one, other);
  const Ints end_points = cutouts.any ? low | high << 16 : high | low << 16;

  const Mask has_three = has_three_colors(end_points, format.compression);
  const Words<4> packed = color_palette(end_points, has_three);
  const std::array<Color, 4> palette{color_of(packed[0]), color_of(packed[1]), color_of(packed[2]),
                                     color_of(packed[3])};
  Ints indices{};
  for (uint32_t texel = 0; texel < block_texels; ++texel)
    indices |= (closest_color(palette, colors[texel], 3, has_three).index() | (cutouts.of_texel[texel] & 3))
               << 2 * texel;
  return {end_points, indices};
}

// ---- Whole blocks ----

void decode_row(const BlockRow& row) {
  const FormatInfo& format = format_info(row.format);
  const bool is_signed = format.layout.encoding == Encoding::snorm;
  if (format.compression == Compression::dxt1) {
    decode_batches<4, 2>(row,
                         [](const Half& half, Texels<4>& texels) { decode_color(half, Compression::dxt1, texels); });
  } else if (format.compression != Compression::rgtc) {
    decode_batches<4, 4>(row, [&](const Words<4>& words, Texels<4>& texels) {
      decode_color(half_of(words, 1), Compression::dxt3, texels);
      if (format.compression == Compression::dxt3) return decode_explicit_alpha(half_of(words, 0), texels);
      decode_channel(half_of(words, 0), false, alpha, texels);
    });
  } else if (format.layout.bytes == 1) {
    decode_batches<1, 2>(row, [&](const Half& half, Texels<1>& texels) { decode_channel(half, is_signed, 0, texels); });
  } else {
    decode_batches<2, 4>(row, [&](const Words<4>& words, Texels<2>& texels) {
      for (uint32_t channel = 0; channel < 2; ++channel)
        decode_channel(half_of(words, channel), is_signed, channel, texels);
    });
  }
}

void encode_row(const BlockRow& row) {
  const FormatInfo& format = format_info(row.format);
  const bool is_signed = format.layout.encoding == Encoding::snorm;
  if (format.compression == Compression::dxt1) {
    encode_batches<4>(row, [&](const Texels<4>& texels) { return encode_color(texels, format); });
  } else if (format.compression != Compression::rgtc) {
    encode_batches<4>(row, [&](const Texels<4>& texels) {
      const PerTexel<Ints> alphas = texels.channel(alpha);
      const bool is_explicit = format.compression == Compression::dxt3;
      return joined(is_explicit ? encode_explicit_alpha(alphas) : encode_channel(alphas, false),
                    encode_color(texels, format));
    });
  } else if (format.layout.bytes == 1) {
    encode_batches<1>(row, [&](const Texels<1>& texels) { return encode_channel(texels.channel(0), is_signed); });
  } else {
    encode_batches<2>(row, [&](const Texels<2>& texels) {
      return joined(encode_channel(texels.channel(0), is_signed), encode_channel(texels.channel(1), is_signed));
    });
  }
}

}  // namespace
}  // namespace tessera::codecs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::codecs {

void decode_s3tc(const BlockRow& row) { TESSERA_BEST_TARGET(decode_row)(row); }
void encode_s3tc(const BlockRow& row) { TESSERA_BEST_TARGET(encode_row)(row); }

}  // namespace tessera::codecs
#endif
