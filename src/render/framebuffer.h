#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "ir/shader.h"
#include "render/image.h"

namespace tessera::render {

struct Attachment {
  Ref<Image> image;  // Null for none.
  uint32_t level = 0;
  uint32_t first_layer = 0;
  Format format = Format::none;  // How to see the texels: an sRGB image has its linear twin here unless it encodes.

  bool operator==(const Attachment&) const = default;
};

// Where a sample lies in its pixel, in sixteenths from the lower left corner.
struct SamplePosition {
  uint8_t x;
  uint8_t y;

  bool operator==(const SamplePosition&) const = default;
};

// The standard pattern.
SamplePosition sample_position(uint32_t sample_count, uint32_t sample);

// What draws and clears write to. Every attachment has `samples` samples and is at least this large.
struct Framebuffer {
  std::array<Attachment, ir::max_color_outputs> colors;  // By draw buffer.
  Attachment depth;
  Attachment stencil;
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t layers = 1;
  uint32_t samples = 1;
  std::optional<std::array<SamplePosition, max_samples>> sample_positions;  // In place of the standard ones; 0 to 15.
  bool repeats_first_color = false;  // Draws treat every colour attachment as draw buffer 0: GL_FRONT_AND_BACK.

  bool operator==(const Framebuffer&) const = default;
};

struct ColorClear {
  std::array<uint32_t, 4> value{};  // The bits of floats or of integers, as the attachment's format has them.
  uint8_t channels = 0;             // Bit 0 is red. Zero leaves the attachment alone.
};

// Clears all layers. Parts that the framebuffer lacks are ignored.
struct Clear {
  std::array<ColorClear, ir::max_color_outputs> colors{};
  std::optional<float> depth;
  uint8_t stencil = 0;
  uint8_t stencil_write_mask = 0;
  Rect area = Rect::everything();
};

}  // namespace tessera::render
