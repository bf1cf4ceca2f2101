#pragma once

#include <array>
#include <cstdint>

namespace tessera::kernels {

enum class Filter : uint8_t { nearest, linear };
enum class MipFilter : uint8_t { none, nearest, linear };

enum class Wrap : uint8_t {
  repeat,
  mirrored_repeat,
  clamp_to_edge,
  clamp_to_border,
  mirror_clamp_to_edge,
  clamp,                   // GL_CLAMP: the coordinate is clamped, so linear filtering mixes in half of the border.
  mirror_clamp_to_border,  // These two are clamp_to_border and clamp, of the coordinate's absolute value.
  mirror_clamp,
};

constexpr bool reaches_border(Wrap wrap) { return wrap == Wrap::clamp_to_border || wrap >= Wrap::clamp; }

// How a filter combines the texels to which it gives weight.
enum class Reduction : uint8_t { weighted_average, min, max };

// Bit 0 passes what is less, bit 1 what is equal and bit 2 what is greater, as in the low bits of GL's enums.
enum class Comparison : uint8_t { never, less, equal, less_equal, greater, not_equal, greater_equal, always };

// Where a channel of the result comes from.
enum class Swizzle : uint8_t { red, green, blue, alpha, zero, one };
using Swizzles = std::array<Swizzle, 4>;
constexpr Swizzles identity_swizzles{Swizzle::red, Swizzle::green, Swizzle::blue, Swizzle::alpha};

constexpr float max_lod_bias = 16;
constexpr float max_anisotropy = 16;

// The parameters of a sampler, with OpenGL's defaults.
struct SamplerState {
  Filter min_filter = Filter::nearest;
  MipFilter mip_filter = MipFilter::linear;
  Filter mag_filter = Filter::linear;
  std::array<Wrap, 3> wraps{};
  bool compares = false;
  Comparison comparison = Comparison::less_equal;
  bool seamless = false;  // Cube maps filter across their faces.
  Reduction reduction = Reduction::weighted_average;
  float min_lod = -1000;
  float max_lod = 1000;
  float lod_bias = 0;
  float anisotropy = 1;
  std::array<uint32_t, 4> border{};  // The bits of floats or of integers, as the texture's format has them.

  bool operator==(const SamplerState&) const = default;
};

}  // namespace tessera::kernels
