#pragma once

#include <array>
#include <cstdint>

namespace tessera {

// What the bits of a channel mean.
enum class Encoding : uint8_t {
  unorm,
  snorm,
  srgb,  // Alpha is unorm.
  uint,
  sint,
  floating,         // 32 or 16 bits, or 11 or 10 with no sign.
  shared_exponent,  // Three mantissas, and their exponent in the top five bits.
};

// A run of bits, counted from the lowest bit of a texel's first byte. It never crosses a 32-bit word.
struct Field {
  uint8_t shift = 0;
  uint8_t bits = 0;  // Zero if the channel is absent: it then reads as 0, or as 1 if it is alpha.

  bool operator==(const Field&) const = default;
};

// The arrangement of one uncompressed texel, in an image or in client memory. Depth and stencil count as red.
struct TexelLayout {
  Encoding encoding = Encoding::unorm;
  uint8_t bytes = 0;
  std::array<Field, 4> channels{};  // Red, green, blue, alpha.

  // `order` names the fields from the lowest bit up, by the letters "rgba", with 'x' for bits that are not ours.
  // Luminance, 'l', is one field that red, green and blue share.
  static constexpr TexelLayout packed(Encoding encoding, const char* order, std::array<uint8_t, 4> bits) {
    TexelLayout layout{encoding};
    uint32_t shift = 0;
    for (uint32_t index = 0; order[index] != '\0'; shift += bits[index++]) {
      for (uint32_t channel = 0; channel < 4; ++channel) {
        if (order[index] != "rgba"[channel] && order[index] != "llla"[channel]) continue;
        layout.channels[channel] = {static_cast<uint8_t>(shift), bits[index]};
      }
    }
    layout.bytes = static_cast<uint8_t>(shift / 8);
    return layout;
  }
  // The same, for fields of one size.
  static constexpr TexelLayout array(Encoding encoding, const char* order, uint8_t bits) {
    return packed(encoding, order, {bits, bits, bits, bits});
  }

  constexpr bool has(uint32_t channel) const { return channels[channel].bits != 0; }
  constexpr bool is_integer() const { return encoding == Encoding::uint || encoding == Encoding::sint; }
  constexpr bool is_unsigned_normalized() const { return encoding == Encoding::unorm || encoding == Encoding::srgb; }
  constexpr bool is_normalized() const { return is_unsigned_normalized() || encoding == Encoding::snorm; }
  constexpr uint32_t word_count() const { return (bytes + 3u) / 4; }

  // A bit for each channel that is present; bit 0 is red.
  constexpr uint32_t channel_mask() const { return has(0) | has(1) << 1 | has(2) << 2 | has(3) << 3; }

  // The bits of 32-bit word `word` that belong to the channels in `mask`.
  constexpr uint32_t bits_of(uint32_t mask, uint32_t word) const {
    uint32_t result = 0;
    for (uint32_t channel = 0; channel < 4; ++channel) {
      const Field field = channels[channel];
      if ((mask >> channel & 1) == 0 || field.bits == 0 || field.shift / 32u != word) continue;
      result |= ~0u >> (32 - field.bits) << field.shift % 32;
    }
    return result;
  }

  bool operator==(const TexelLayout&) const = default;
};

}  // namespace tessera
