#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "format/format.h"

namespace tessera::platform {

struct ColorLayout {
  Format format;
  Format srgb_format;  // Format::none if the layout has no sRGB form.
  uint8_t red_bits, green_bits, blue_bits, alpha_bits;

  constexpr int bits() const { return red_bits + green_bits + blue_bits + alpha_bits; }
  // Whether it has as many bits as a screen with `screen_bits` of colour shows, or else the most that we have.
  constexpr bool is_enough_for(int screen_bits) const { return bits() - alpha_bits >= std::min(screen_bits, 24); }
  bool operator==(const ColorLayout&) const = default;
};

struct DepthStencilLayout {
  Format depth_format;
  uint8_t depth_bits, stencil_bits;

  bool operator==(const DepthStencilLayout&) const = default;
};

// The buffers of a surface. Every window system offers the same list.
struct Config {
  int id;  // Its place in configs(), from 1.
  ColorLayout color;
  DepthStencilLayout depth_stencil;
  int samples;  // Zero without multisampling.

  // Whether a context made for this config may draw into a surface made for `other`.
  bool is_compatible_with(const Config& other) const {
    return color == other.color && depth_stencil == other.depth_stencil && samples == other.samples;
  }
};

std::span<const Config> configs();

}  // namespace tessera::platform
