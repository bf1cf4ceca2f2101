#pragma once

#include <optional>

#include "format/texel_layout.h"
#include "platform/config.h"

namespace tessera::platform::osmesa {

// What an OSMesa format and a type of component come to.
struct BufferFormat {
  ColorLayout color;   // Of the image that is drawn into.
  TexelLayout layout;  // Of the program's buffer.
};

bool is_format(unsigned format);
// Nothing if the format cannot have this type.
std::optional<BufferFormat> find_buffer_format(unsigned format, unsigned type);

// The smallest buffers with these sizes, or else the largest.
DepthStencilLayout choose_depth_stencil(int depth_bits, int stencil_bits);

}  // namespace tessera::platform::osmesa
