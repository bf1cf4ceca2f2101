#pragma once

// Data for textures and vertices: slopes with a little noise, so that filters matter but small shifts do not.
#include "bench/sweep/case.h"
#include "bench/sweep/formats.h"

namespace tessera::sweep {

using Bytes = std::vector<uint8_t>;

constexpr PixelKind rgba8_pixels = {GL_RGBA, GL_UNSIGNED_BYTE};

// Rows with no padding. The type may also be GL_DOUBLE or GL_FIXED.
Bytes make_pixels(PixelKind kind, Size size);
// Valid blocks of random bits.
Bytes make_blocks(const TextureFormat& format, Size size);

}  // namespace tessera::sweep
