#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "kernels/byte_map.h"
#include "kernels/scaling.h"
#include "kernels/texture_descriptor.h"

namespace tessera::ir {
class Function;
}

// Kernels that produce one row of texels, an item for each. Texels take 1, 2, 4, 8 or 16 bytes. Keys have no padding.
namespace tessera::kernels {

struct ConversionKey {
  TexelLayout from;
  TexelLayout to;
  bool clamps = false;            // Floats are brought into [0, 1].
  bool is_stencil = false;        // Values are integers even if stored as floats, and wrap rather than clamp.
  bool keeps_other_bits = false;  // Of the destination.
  bool scales = false;            // Colours that are not integers, before any clamping.
};
struct ConversionArguments {
  const std::byte* from;
  std::byte* to;
  const ColorScaling* scaling;
};
ir::Function build_conversion(const ConversionKey& key);

// Whether the bytes of the source would do as they are.
bool is_plain_copy(const ConversionKey& key);
// What the kernel would do, if it only moves fields of whole bytes. Here texels may have any size.
std::optional<ByteMap> byte_map_of(const ConversionKey& key);

// Averages the samples of a colour image that is not integer, from the left edge of a block on.
struct ResolveKey {
  TexelLayout layout;
  uint8_t samples = 0;
};
struct ResolveArguments {
  const std::byte* from;  // In plane 0.
  std::byte* to;
  const uint8_t* split_flags;
  uint32_t sample_pitch;
};
ir::Function build_resolve(const ResolveKey& key);

// Samples level 0 of a texture at evenly spaced points along x: in texels for a plane, and normalised for a volume.
struct StretchKey {
  Format from = Format::none;
  Format to = Format::none;
  Filter filter = Filter::nearest;
  bool is_volume = false;
};
struct StretchArguments {
  TextureDescriptor from;
  std::byte* to;
  std::array<float, 3> start;
  float step;
};
ir::Function build_stretch(const StretchKey& key);

// Writes a weighted sum of two colours over the second.
struct MixKey {
  Format to = Format::none;
  Format from = Format::none;
  uint8_t write_mask = 0xf;
};
struct MixArguments {
  const std::byte* from;
  std::byte* to;
  float from_weight;
  float to_weight;
  std::array<float, 4> bias;
};
ir::Function build_mix(const MixKey& key);

}  // namespace tessera::kernels
