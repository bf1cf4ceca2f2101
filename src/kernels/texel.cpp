#include "kernels/texel.h"

#include <limits>
#include <span>

#include "base/check.h"
#include "ir/maths.h"

namespace tessera::kernels {

using namespace ir;

namespace {

constexpr uint32_t half_infinity = 0x7c00;

constexpr uint32_t all_ones(uint32_t bits) { return ~0u >> (32 - bits); }

// Alpha has no sRGB curve.
Encoding encoding_of(const TexelLayout& layout, uint32_t channel) {
  return layout.encoding == Encoding::srgb && channel == alpha ? Encoding::unorm : layout.encoding;
}

Int extract_signed_field(Field field, const Words& stored) {
  return Int(stored[field.shift / 32] << (32 - field.bits - field.shift % 32)) >> (32 - field.bits);
}

// 2^exponent, for an exponent that a normal float can have.
Float power_of_two(Int exponent) { return bit_cast<Float>((exponent + 127) << 23); }

// A reciprocal is cheaper than a division, but the largest code must give exactly 1, and a 24-bit code has no
// precision to spare if it is to survive being packed again.
Float divide_by_largest(Float code, uint32_t bits) {
  const float largest = static_cast<float>(all_ones(bits));
  const float reciprocal = 1 / largest;
  return bits != 24 && largest * reciprocal == 1 ? code * reciprocal : code / largest;
}

Float unpack_unorm(Field field, const Words& stored) {
  const UInt code = extract_field(field, stored);
  return divide_by_largest(field.bits == 32 ? to_float(code) : to_float(Int(code)), field.bits);
}

Float unpack_float(Field field, const Words& stored) {
  if (field.bits == 32) return bit_cast<Float>(stored[field.shift / 32]);
  if (field.bits == 16) return half_to_float(stored[field.shift / 32] >> field.shift % 32);
  // An unsigned float is a half without its sign and its lowest bits.
  return half_to_float(extract_field(field, stored) << (15 - field.bits));
}

Float unpack_channel(const TexelLayout& layout, uint32_t channel, const Words& stored) {
  const Field field = layout.channels[channel];
  switch (encoding_of(layout, channel)) {
    case Encoding::unorm: return unpack_unorm(field, stored);
    case Encoding::srgb: return srgb_to_linear(unpack_unorm(field, stored));
    case Encoding::snorm:
      return max(divide_by_largest(to_float(extract_signed_field(field, stored)), field.bits - 1), -1.0f);
    case Encoding::floating: return unpack_float(field, stored);
    case Encoding::shared_exponent:
      return to_float(Int(extract_field(field, stored))) * power_of_two(Int(stored[0] >> 27) - 24);
    case Encoding::uint:
    case Encoding::sint: break;
  }
  unreachable();
}

UInt place(Field field, UInt code) { return code << field.shift % 32; }
UInt place(Field field, Int code) { return place(field, UInt(code) & all_ones(field.bits)); }

// `value` is in [0, 1].
UInt pack_unorm(Field field, Float value) {
  const uint32_t largest = all_ones(field.bits);
  if (field.bits <= 16) return round_into_field(field, value, static_cast<float>(largest));
  if (field.bits == 32) return convert<UInt>(round_even(convert<Double>(value) * largest));
  return place(field, UInt(round_to_int_in_range(value * static_cast<float>(largest))));
}

UInt pack_snorm(Field field, Float value) {
  const Float clamped = select(value == value, clamp(value, -1.0f, 1.0f), 0.0f);
  const uint32_t largest = all_ones(field.bits - 1);
  if (field.bits == 32) return UInt(convert<Int>(round_even(convert<Double>(clamped) * largest)));
  return place(field, round_to_int_in_range(clamped * static_cast<float>(largest)));
}

// Negative numbers become zero, and finite ones stay finite (GL 3.3 core, 2.1.3).
UInt pack_unsigned_float(Field field, Float value) {
  const uint32_t dropped = 15 - field.bits;
  const float largest = 65536.0f - static_cast<float>(32 << dropped);
  const UInt finite = (float_to_half(clamp(value, 0.0f, largest)) + (1u << (dropped - 1))) >> dropped;
  const UInt infinity = half_infinity >> dropped;
  const UInt number = select(value == std::numeric_limits<float>::infinity(), infinity, finite);
  return place(field, select(value == value, number, infinity | 1));
}

UInt pack_channel(const TexelLayout& layout, uint32_t channel, Float value) {
  const Field field = layout.channels[channel];
  switch (encoding_of(layout, channel)) {
    case Encoding::unorm: return pack_unorm(field, clamp(value, 0.0f, 1.0f));
    case Encoding::srgb: return pack_unorm(field, linear_to_srgb(value));
    case Encoding::snorm: return pack_snorm(field, value);
    case Encoding::floating:
      if (field.bits == 32) return bit_cast<UInt>(value);
      return field.bits == 16 ? place(field, float_to_half(value)) : pack_unsigned_float(field, value);
    case Encoding::shared_exponent:
    case Encoding::uint:
    case Encoding::sint: break;
  }
  unreachable();
}

// GL 3.3 core, 3.8.3, "Encoding of Special Internal Formats".
Words pack_shared_exponent(const TexelLayout& layout, const Color& color) {
  constexpr float largest = 65408;
  const Float clamped[] = {clamp(color[0], 0.0f, largest), clamp(color[1], 0.0f, largest),
                           clamp(color[2], 0.0f, largest)};
  // Rounding the brightest channel to nine bits may carry into its exponent.
  const Int brightest = bits_of_number(max(max(clamped[0], clamped[1]), clamped[2])) + (1 << 14);
  const Int exponent = max((brightest >> 23) - (127 - 16), 0);
  const Float scale = power_of_two(Int(24) - exponent);
  UInt word = UInt(exponent) << 27;
  for (uint32_t channel = 0; channel < 3; ++channel) {
    word |= place(layout.channels[channel], UInt(to_int_in_range(fma(clamped[channel], scale, 0.5f))));
  }
  return {word, 0, 0, 0};
}

UInt pack_integer(Encoding encoding, Field field, UInt value) {
  if (field.bits == 32) return value;
  if (encoding == Encoding::uint) return place(field, min(value, all_ones(field.bits)));
  const auto largest = static_cast<int32_t>(all_ones(field.bits - 1));
  return place(field, clamp(Int(value), -largest - 1, largest));
}

}  // namespace

bool is_unorm8(const TexelLayout& layout) {
  for (const Field field : layout.channels) {
    if (field.bits != 0 && field.bits != 8) return false;
  }
  return layout.encoding == Encoding::unorm;
}

bool is_written(const TexelLayout& layout, uint32_t channel) {
  return layout.has(channel) && (channel == 0 || layout.channels[channel] != layout.channels[0]);
}

UInt extract_field(Field field, const Words& stored) {
  const UInt word = stored[field.shift / 32];
  const uint32_t shift = field.shift % 32;
  if (shift + field.bits == 32) return word >> shift;
  if (field.bits == 8 && shift % 8 == 0 && shift != 0) {
    return shuffle_bytes(word, word, {static_cast<uint8_t>(shift / 8), zero_byte, zero_byte, zero_byte});
  }
  return word >> shift & all_ones(field.bits);
}

Words join_fields(const TexelLayout& layout, FunctionRef<UInt(uint32_t channel)> placed_field) {
  Words stored{0, 0, 0, 0};
  for (uint32_t channel = 0; channel < 4; ++channel) {
    if (is_written(layout, channel)) stored[layout.channels[channel].shift / 32] |= placed_field(channel);
  }
  return stored;
}

// Adding 2^23 leaves the rounded integer in the low bits of the float. The float's own bits, all in its top byte,
// fall off the end of the word if the field lies high enough.
UInt round_into_field(Field field, Float value, float scale) {
  constexpr float rounder = 0x1p23f;
  const UInt bits = UInt(bits_of_number(fma(value, scale, rounder)));
  return place(field, field.shift % 32 >= 8 ? bits : bits ^ std::bit_cast<uint32_t>(rounder));
}

void store_texel(const TexelLayout& layout, Pointer texels, Int offset, const Words& stored, Mask mask) {
  if (layout.bytes == 1) return store(texels, offset, convert<UInt8>(stored[0]), mask);
  if (layout.bytes == 2) return store(texels, offset, convert<UInt16>(stored[0]), mask);
  store_record(texels, offset, std::span(stored).first(layout.word_count()), mask);
}

Color as_color(const Words& bits) {
  return {bit_cast<Float>(bits[0]), bit_cast<Float>(bits[1]), bit_cast<Float>(bits[2]), bit_cast<Float>(bits[3])};
}

Words as_words(const Color& color) {
  return {bit_cast<UInt>(color[0]), bit_cast<UInt>(color[1]), bit_cast<UInt>(color[2]), bit_cast<UInt>(color[3])};
}

Color unpack_color(const TexelLayout& layout, const Words& stored) {
  Color color{0, 0, 0, 1};
  for (uint32_t channel = 0; channel < 4; ++channel) {
    if (layout.has(channel)) color[channel] = unpack_channel(layout, channel, stored);
  }
  return color;
}

Words pack_color(const TexelLayout& layout, const Color& color) {
  if (layout.encoding == Encoding::shared_exponent) return pack_shared_exponent(layout, color);
  return join_fields(layout, [&](uint32_t channel) { return pack_channel(layout, channel, color[channel]); });
}

Words unpack_texel(const TexelLayout& layout, const Words& stored) {
  if (!layout.is_integer()) return as_words(unpack_color(layout, stored));
  Words channels{0, 0, 0, 1};
  for (uint32_t channel = 0; channel < 4; ++channel) {
    if (!layout.has(channel)) continue;
    const Field field = layout.channels[channel];
    channels[channel] =
        layout.encoding == Encoding::sint ? UInt(extract_signed_field(field, stored)) : extract_field(field, stored);
  }
  return channels;
}

Words pack_texel(const TexelLayout& layout, const Words& channels) {
  if (!layout.is_integer()) return pack_color(layout, as_color(channels));
  return join_fields(layout, [&](uint32_t channel) {
    return pack_integer(layout.encoding, layout.channels[channel], channels[channel]);
  });
}

}  // namespace tessera::kernels
