#include "kernels/transfer_kernels.h"

#include <algorithm>
#include <bit>

#include "ir/function.h"
#include "kernels/blender.h"
#include "kernels/sampler.h"
#include "kernels/texel.h"

namespace tessera::kernels {

using namespace ir;

namespace {

template <class V>
V argument(size_t offset) {
  return load<V>(arguments(), static_cast<int32_t>(offset), Access::invariant);
}

// Rows may be client memory, so these touch nothing past the last texel.
Words load_row_texel(Pointer row, uint32_t bytes) {
  switch (bytes) {
    case 1: return {convert<UInt>(load_item<UInt8>(row, Extent::exact)), 0, 0, 0};
    case 2: return {convert<UInt>(load_item<UInt16>(row, Extent::exact)), 0, 0, 0};
    case 4: return {load_item<UInt>(row, Extent::exact), 0, 0, 0};
    case 8: {
      const UInt64 both = load_item<UInt64>(row, Extent::exact);
      return {convert<UInt>(both), convert<UInt>(both >> 32), 0, 0};
    }
    default: return load_record(row, item_index() * 16, 4);
  }
}

void store_row_texel(Pointer row, uint32_t bytes, const Words& texel) {
  switch (bytes) {
    case 1: return store_item(row, convert<UInt8>(texel[0]), Extent::exact);
    case 2: return store_item(row, convert<UInt16>(texel[0]), Extent::exact);
    case 4: return store_item(row, texel[0], Extent::exact);
    case 8: return store_item(row, convert<UInt64>(texel[0]) | convert<UInt64>(texel[1]) << 32, Extent::exact);
    default: return store_record(row, item_index() * 16, texel);
  }
}

// ---- Conversion ----

// Whether each channel keeps its code, give or take the low bits that only wide depth formats have. Those would not
// survive a trip through a float.
bool keeps_codes(const ConversionKey& key) {
  if (key.scales || key.from.encoding != key.to.encoding || key.from.encoding == Encoding::shared_exponent)
    return false;
  if (key.clamps && !key.from.is_unsigned_normalized() && !key.from.is_integer()) return false;
  for (uint32_t channel = 0; channel < 4; ++channel) {
    const uint32_t from = key.from.channels[channel].bits;
    const uint32_t to = key.to.channels[channel].bits;
    const bool is_wide = key.to.encoding == Encoding::unorm && (to == 32 || (to == 24 && from == 32));
    if (from != 0 && to != 0 && from != to && !is_wide) return false;
  }
  return true;
}

// Repeating the bits of a normalised code keeps its value.
UInt resize_code(UInt code, uint32_t from_bits, uint32_t to_bits) {
  if (to_bits <= from_bits) return code >> (from_bits - to_bits);
  UInt wide = code << (to_bits - from_bits);
  for (uint32_t filled = from_bits; filled < to_bits; filled *= 2) wide |= wide >> filled;
  return wide;
}

// For a channel that the source lacks: 1 for alpha, and otherwise 0.
uint32_t default_code(const TexelLayout& layout, uint32_t channel) {
  if (channel != 3) return 0;
  const uint32_t bits = layout.channels[channel].bits;
  if (layout.is_integer()) return 1;
  if (layout.encoding == Encoding::floating) return bits == 32 ? std::bit_cast<uint32_t>(1.0f) : 0x3c00;
  return ~0u >> (32 - bits + (layout.encoding == Encoding::snorm));
}

// Whether the result of a trip through floats can be had from integers, which takes fewer operations.
bool rescales_codes(const ConversionKey& key) {
  const auto is_narrow = [](const TexelLayout& layout) {
    return layout.encoding == Encoding::unorm &&
           std::ranges::all_of(layout.channels, [](Field field) { return field.bits <= 8; });
  };
  return !key.scales && is_narrow(key.from) && is_narrow(key.to);
}

// The nearest code. The exact quotient is at least 1/510 from a tie, and a factor with 16 bits of fraction errs by
// less.
UInt rescale_code(UInt code, uint32_t from_bits, uint32_t to_bits) {
  const uint32_t from_largest = (1u << from_bits) - 1, to_largest = (1u << to_bits) - 1;
  return (code * (((to_largest << 16) + from_largest / 2) / from_largest) + 0x8000) >> 16;
}

Words move_codes(const ConversionKey& key, const Words& stored, UInt (*change)(UInt, uint32_t, uint32_t)) {
  return join_fields(key.to, [&](uint32_t channel) {
    const Field from = key.from.channels[channel];
    const Field to = key.to.channels[channel];
    const UInt code =
        from.bits == 0 ? UInt(default_code(key.to, channel)) : change(extract_field(from, stored), from.bits, to.bits);
    return code << to.shift % 32;
  });
}

// GL 3.3 core, table 4.6: a signed type takes one bit fewer.
Words convert_stencil(const ConversionKey& key, const Words& stored) {
  const UInt unpacked = unpack_texel(key.from, stored)[0];
  const UInt index = key.from.is_integer() ? unpacked : UInt(to_int(bit_cast<Float>(unpacked)));
  if (!key.to.is_integer()) return pack_color(key.to, {to_float(Int(index)), 0, 0, 0});
  const uint32_t bits = key.to.channels[0].bits - (key.to.encoding == Encoding::sint ? 1 : 0);
  return pack_texel(key.to, {index & ~0u >> (32 - bits), 0, 0, 0});
}

Color scale(Color color) {
  const auto scaling = argument<Pointer>(offsetof(ConversionArguments, scaling));
  for (uint32_t channel = 0; channel < 4; ++channel) {
    const auto factor = [&](size_t offset) {
      return load<Float>(scaling, static_cast<int32_t>(channel * sizeof(Scaling) + offset), Access::invariant);
    };
    color[channel] = color[channel] * factor(offsetof(Scaling, scale)) + factor(offsetof(Scaling, bias));
  }
  return color;
}

Words convert_texel(const ConversionKey& key, const Words& stored) {
  if (key.is_stencil) return convert_stencil(key, stored);
  if (keeps_codes(key)) return move_codes(key, stored, resize_code);
  if (rescales_codes(key)) return move_codes(key, stored, rescale_code);
  Words channels = unpack_texel(key.from, stored);
  if (key.scales) channels = as_words(scale(as_color(channels)));
  for (UInt& channel : channels) {
    if (key.from.encoding == Encoding::uint && key.to.encoding == Encoding::sint) channel = min(channel, INT32_MAX);
    if (key.from.encoding == Encoding::sint && key.to.encoding == Encoding::uint) channel = UInt(max(Int(channel), 0));
    if (key.clamps && !key.from.is_integer()) channel = bit_cast<UInt>(clamp(bit_cast<Float>(channel), 0.0f, 1.0f));
  }
  return pack_texel(key.to, channels);
}

// ---- Resolving ----

constexpr uint32_t most_samples = 16;
using Samples = std::span<const Words>;

// Even and odd bytes are summed apart, which leaves each a 16-bit field to grow in.
Words average_bytes(Samples samples) {
  constexpr uint32_t even_bytes = 0x00ff00ff;
  const uint32_t count = samples.size();
  UInt even = count / 2 * 0x00010001;
  UInt odd = even;
  for (const Words& sample : samples) {
    even += sample[0] & even_bytes;
    odd += ushr_16x2(sample[0], 8);
  }
  const uint32_t shift = std::countr_zero(count);
  return {ushr_16x2(even, shift) | (odd << (8 - shift) & ~even_bytes), 0, 0, 0};
}

// Averaging in halves keeps samples that agree exact.
Color average_colors(const TexelLayout& layout, Samples samples) {
  if (samples.size() == 1) return unpack_color(layout, samples[0]);
  const Color first = average_colors(layout, samples.first(samples.size() / 2));
  const Color second = average_colors(layout, samples.last(samples.size() / 2));
  Color mean;
  for (uint32_t channel = 0; channel < 4; ++channel) mean[channel] = (first[channel] + second[channel]) * 0.5f;
  return mean;
}

}  // namespace

bool is_plain_copy(const ConversionKey& key) {
  if (key.keeps_other_bits || key.scales || key.from.bytes != key.to.bytes) return false;
  if (key.from == key.to && !key.clamps) return true;
  for (uint32_t channel = 0; channel < 4; ++channel) {
    if (is_written(key.to, channel) && key.to.channels[channel] != key.from.channels[channel]) return false;
  }
  return keeps_codes(key);
}

std::optional<ByteMap> byte_map_of(const ConversionKey& key) {
  if (key.keeps_other_bits || !keeps_codes(key) || (key.is_stencil && key.to.encoding != Encoding::uint)) return {};
  ByteMap map{key.from.bytes, key.to.bytes};
  map.sources.fill(ByteMap::constant);
  for (uint32_t channel = 0; channel < 4; ++channel) {
    if (!is_written(key.to, channel)) continue;
    const Field from = key.from.channels[channel];
    const Field to = key.to.channels[channel];
    if ((from.shift | from.bits | to.shift | to.bits) % 8 != 0) return {};
    // From the top byte down, as resize_code cuts or repeats a code.
    for (uint32_t byte = to.bits / 8, left = 0; byte-- != 0;) {
      if (from.bits == 0) {
        map.constants[to.shift / 8 + byte] = static_cast<uint8_t>(default_code(key.to, channel) >> 8 * byte);
        continue;
      }
      if (left == 0) left = from.bits / 8;
      map.sources[to.shift / 8 + byte] = static_cast<uint8_t>(from.shift / 8 + --left);
    }
  }
  return map;
}

Function build_conversion(const ConversionKey& key) {
  Builder builder;
  const auto from = argument<Pointer>(offsetof(ConversionArguments, from));
  const auto to = argument<Pointer>(offsetof(ConversionArguments, to));
  Words texel = convert_texel(key, load_row_texel(from, key.from.bytes));
  if (key.keeps_other_bits) {
    const Words old = load_row_texel(to, key.to.bytes);
    for (uint32_t word = 0; word < 4; ++word) texel[word] |= old[word] & ~key.to.bits_of(0xf, word);
  }
  store_row_texel(to, key.to.bytes, texel);
  return builder.finish();
}

Function build_resolve(const ResolveKey& key) {
  Builder builder;
  const auto from = argument<Pointer>(offsetof(ResolveArguments, from));
  const auto sample_pitch = argument<Int>(offsetof(ResolveArguments, sample_pitch));
  const auto split_flags = argument<Pointer>(offsetof(ResolveArguments, split_flags));

  std::array<Words, most_samples> planes{load_row_texel(from, key.layout.bytes)};
  const auto [first, second, third, fourth] = planes[0];
  const Variable<UInt> texel[] = {Variable(first), Variable(second), Variable(third), Variable(fourth)};
  if_then(convert<UInt>(load_quad_item<UInt8>(split_flags)) != 0, [&] {
    for (uint32_t sample = 1; sample < key.samples; ++sample) {
      planes[sample] = load_row_texel(from + sample_pitch * sample, key.layout.bytes);
    }
    const Samples samples(planes.data(), key.samples);
    const Words mean =
        is_unorm8(key.layout) ? average_bytes(samples) : pack_color(key.layout, average_colors(key.layout, samples));
    for (uint32_t word = 0; word < 4; ++word) texel[word].set(mean[word]);
  });
  store_row_texel(argument<Pointer>(offsetof(ResolveArguments, to)), key.layout.bytes,
                  {texel[0].get(), texel[1].get(), texel[2].get(), texel[3].get()});
  return builder.finish();
}

Function build_stretch(const StretchKey& key) {
  Builder builder;
  const auto start = [](size_t axis) {
    return argument<Float>(offsetof(StretchArguments, start) + axis * sizeof(float));
  };
  const Float x = fma(to_float(item_index()), argument<Float>(offsetof(StretchArguments, step)), start(0));
  const TextureRequest request{
      .op = TextureOp::lod,
      .target = key.is_volume ? TextureTarget::texture_3d : TextureTarget::rectangle,
      .coordinates = {x, start(1), start(2)},
      .lod = Float(0),
  };
  const SamplerKey sampler{.format = key.from,
                           .min_filter = key.filter,
                           .mag_filter = key.filter,
                           .wraps = {Wrap::clamp_to_edge, Wrap::clamp_to_edge, Wrap::clamp_to_edge}};
  const Words channels = sample(sampler, arguments() + offsetof(StretchArguments, from), request);
  const TexelLayout& layout = format_info(key.to).layout;
  store_row_texel(argument<Pointer>(offsetof(StretchArguments, to)), layout.bytes, pack_texel(layout, channels));
  return builder.finish();
}

Function build_mix(const MixKey& key) {
  Builder builder;
  const TexelLayout& from_layout = format_info(key.from).layout;
  const TexelLayout& to_layout = format_info(key.to).layout;
  const auto to_row = argument<Pointer>(offsetof(MixArguments, to));
  const Words stored = load_row_texel(to_row, to_layout.bytes);
  const Color from =
      unpack_color(from_layout, load_row_texel(argument<Pointer>(offsetof(MixArguments, from)), from_layout.bytes));
  Color sum = unpack_color(to_layout, stored);
  for (uint32_t channel = 0; channel < 4; ++channel) {
    const Float bias = argument<Float>(offsetof(MixArguments, bias) + channel * sizeof(float));
    const Float added = fma(from[channel], argument<Float>(offsetof(MixArguments, from_weight)), bias);
    sum[channel] = fma(sum[channel], argument<Float>(offsetof(MixArguments, to_weight)), added);
  }
  const BlendState masked = normalize({.write_mask = key.write_mask}, key.to);
  store_row_texel(to_row, to_layout.bytes, blend(masked, key.to, {.source = as_words(sum), .stored = stored}));
  return builder.finish();
}

}  // namespace tessera::kernels
