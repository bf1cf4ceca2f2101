#pragma once

#include <cstddef>
#include <cstdint>

#include "render/rect.h"
#include "render/resource.h"

// Moves texels between the rows of an image and the blocks of a tile.
namespace tessera::render {

// One sample's plane of a tile, in both places.
struct TilePlane {
  std::byte* rows;  // The tile's corner in the image.
  size_t row_pitch;
  uint32_t bytes_in_image;
  std::byte* blocks;
  uint32_t bytes_in_tile;  // The same, or 4 for narrower depth and stencil.
};

// Reads from the image, or writes to it. `part` counts from the tile's corner, and starts at a block's.
void copy_tile_plane(const TilePlane& plane, const Rect& part, Access access);

// Writes the whole tile, past the caches if that can be done. An ordinary store first reads the line that it
// overwrites.
void stream_tile_plane(const TilePlane& plane);

}  // namespace tessera::render
