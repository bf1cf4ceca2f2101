#pragma once

// The compressed formats of OpenGL ES 1.1 (3.7.3): a palette, and then the indices of one or more levels.
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gl/pixels/box.h"
#include "gl/pixels/client_format.h"

namespace tessera::gl {

struct PalettedFormat {
  GLenum name;
  uint32_t index_bits;
  PixelKind entries;
  uint32_t entry_bytes;

  size_t palette_bytes() const { return size_t{entry_bytes} << index_bits; }
  size_t index_bytes(const Extent& size) const;
  // The pixels of one level, tightly packed.
  std::vector<std::byte> expand(const std::byte* palette, const std::byte* indices, const Extent& size) const;
};

std::span<const PalettedFormat> paletted_formats();
const PalettedFormat* find_paletted_format(GLenum name);  // Null for any other format.

}  // namespace tessera::gl
