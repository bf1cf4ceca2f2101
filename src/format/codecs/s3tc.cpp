#include <algorithm>

#include "format/codecs/block.h"

// The block formats of ARB_texture_compression_rgtc and EXT_texture_compression_s3tc. Each is one or two 64-bit words,
// which hold two end points and then, for each texel, an index into a palette made from them.
namespace tessera::codecs {
namespace {

// The value `step` of `steps` along the way from `from` to `to`, rounded.
int interpolate(int from, int to, int step, int steps) {
  const int sum = from * (steps - step) + to * step;
  return (sum + (sum < 0 ? -steps : steps) / 2) / steps;
}

// ---- One channel: two 8-bit end points and 3-bit indices ----

int channel_value(uint8_t byte, bool is_signed) {
  return is_signed ? std::max<int>(static_cast<int8_t>(byte), -127) : byte;
}

std::array<int, 8> channel_palette(uint64_t word, bool is_signed) {
  const int first = channel_value(static_cast<uint8_t>(word), is_signed);
  const int second = channel_value(static_cast<uint8_t>(word >> 8), is_signed);
  std::array<int, 8> palette{first, second, 0, 0, 0, 0, is_signed ? -127 : 0, is_signed ? 127 : 255};
  if (first > second) {
    for (int step = 1; step < 7; ++step) palette[step + 1] = interpolate(first, second, step, 7);
  } else {
    for (int step = 1; step < 5; ++step) palette[step + 1] = interpolate(first, second, step, 5);
  }
  return palette;
}

void decode_channel(uint64_t word, bool is_signed, uint32_t channel, Block& block) {
  const std::array<int, 8> palette = channel_palette(word, is_signed);
  for (uint32_t texel = 0; texel < block_texels; ++texel) {
    block[texel][channel] = static_cast<uint8_t>(palette[word >> (16 + 3 * texel) & 7]);
  }
}

uint64_t encode_channel(const Block& block, bool is_signed, uint32_t channel) {
  PerTexel<int16_t> values;
  for (uint32_t texel = 0; texel < block_texels; ++texel)
    values[texel] = static_cast<int16_t>(channel_value(block[texel][channel], is_signed));
  int16_t lowest = values[0], highest = values[0];
  for (const int16_t value : values) {
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  }
  const uint64_t word = static_cast<uint8_t>(highest) | static_cast<uint8_t>(lowest) << 8;
  const std::array<int, 8> palette = channel_palette(word, is_signed);
  const auto distances = [&](uint32_t index) {
    PerTexel<int16_t> apart;
    for (uint32_t texel = 0; texel < block_texels; ++texel) {
      const auto difference = static_cast<int16_t>(palette[index] - values[texel]);
      apart[texel] = std::max<int16_t>(difference, static_cast<int16_t>(-difference));
    }
    return apart;
  };
  return word | pack_indices(closest_for_each<int16_t>(8, distances), 3) << 16;
}

// ---- Alpha of four bits, with no palette ----

void decode_explicit_alpha(uint64_t word, Block& block) {
  for (uint32_t texel = 0; texel < block_texels; ++texel) block[texel][alpha] = (word >> 4 * texel & 0xf) * 17;
}

uint64_t encode_explicit_alpha(const Block& block) {
  uint64_t word = 0;
  for (uint32_t texel = 0; texel < block_texels; ++texel)
    word |= uint64_t{(block[texel][alpha] + 8u) / 17} << 4 * texel;
  return word;
}

// ---- Colour: two 16-bit end points and 2-bit indices ----

constexpr TexelLayout end_point_layout = TexelLayout::packed(Encoding::unorm, "bgr", {5, 6, 5});

Texel expand_end_point(uint16_t end_point) {
  Texel texel{0, 0, 0, 255};
  for (uint32_t channel = 0; channel < 3; ++channel) {
    const auto [shift, bits] = end_point_layout.channels[channel];
    const int largest = (1 << bits) - 1;
    texel[channel] = static_cast<uint8_t>(interpolate(0, 255, end_point >> shift & largest, largest));
  }
  return texel;
}

uint16_t make_end_point(const Color& color) {
  uint16_t end_point = 0;
  for (uint32_t channel = 0; channel < 3; ++channel) {
    const auto [shift, bits] = end_point_layout.channels[channel];
    end_point |= interpolate(0, (1 << bits) - 1, color[channel], 255) << shift;
  }
  return end_point;
}

// In DXT1, end points that do not descend trade one colour of the palette for transparent black.
bool has_three_colors(uint64_t word, Compression compression) {
  return compression == Compression::dxt1 && static_cast<uint16_t>(word) <= static_cast<uint16_t>(word >> 16);
}

std::array<Texel, 4> color_palette(uint64_t word, Compression compression) {
  const Texel first = expand_end_point(static_cast<uint16_t>(word));
  const Texel second = expand_end_point(static_cast<uint16_t>(word >> 16));
  const auto between = [&](int step, int steps) {
    Texel texel;
    for (uint32_t channel = 0; channel < 4; ++channel) {
      texel[channel] = static_cast<uint8_t>(interpolate(first[channel], second[channel], step, steps));
    }
    return texel;
  };
  if (has_three_colors(word, compression)) return {first, second, between(1, 2), Texel{}};
  return {first, second, between(1, 3), between(2, 3)};
}

void decode_color(uint64_t word, Compression compression, Block& block) {
  const std::array<Texel, 4> palette = color_palette(word, compression);
  for (uint32_t texel = 0; texel < block_texels; ++texel) block[texel] = palette[word >> (32 + 2 * texel) & 3];
}

uint64_t encode_color(const Block& block, const FormatInfo& format) {
  const bool has_cutout = format.compression == Compression::dxt1 && format.layout.has(alpha);
  const auto is_transparent = [&](const Texel& texel) { return has_cutout && is_cut_out(texel); };
  const Planes<float> planes = planes_of(has_cutout ? without_cutouts(block) : block);
  const std::array<Color, 2> ends = find_ends(planes);
  const auto [low, high] = std::minmax({make_end_point(ends[0]), make_end_point(ends[1])});
  const uint64_t word =
      std::any_of(block.begin(), block.end(), is_transparent) ? low | uint64_t{high} << 16 : high | uint64_t{low} << 16;

  const std::array<Texel, 4> palette = color_palette(word, format.compression);
  const uint32_t colors = has_three_colors(word, format.compression) ? 3 : 4;
  PerTexel<int32_t> indices = closest_for_each<float>(colors, [&](uint32_t index) {
    return distances_from(planes, {palette[index][0], palette[index][1], palette[index][2]});
  });
  for (uint32_t texel = 0; texel < block_texels; ++texel)
    indices[texel] = is_transparent(block[texel]) ? 3 : indices[texel];
  return word | pack_indices(indices, 2) << 32;
}

}  // namespace

Block decode_s3tc(const FormatInfo& format, const BlockWords& words) {
  Block block{};
  if (format.compression == Compression::rgtc) {
    for (uint32_t channel = 0; channel < format.layout.bytes; ++channel) {
      decode_channel(words[channel], format.layout.encoding == Encoding::snorm, channel, block);
    }
    return block;
  }
  decode_color(words[format.compression == Compression::dxt1 ? 0 : 1], format.compression, block);
  if (format.compression == Compression::dxt3) decode_explicit_alpha(words[0], block);
  if (format.compression == Compression::dxt5) decode_channel(words[0], false, alpha, block);
  return block;
}

BlockWords encode_s3tc(const FormatInfo& format, const Block& block) {
  const bool is_signed = format.layout.encoding == Encoding::snorm;
  switch (format.compression) {
    case Compression::rgtc:
      return {encode_channel(block, is_signed, 0), format.layout.bytes == 2 ? encode_channel(block, is_signed, 1) : 0};
    case Compression::dxt3: return {encode_explicit_alpha(block), encode_color(block, format)};
    case Compression::dxt5: return {encode_channel(block, false, alpha), encode_color(block, format)};
    default: return {encode_color(block, format)};
  }
}

}  // namespace tessera::codecs
