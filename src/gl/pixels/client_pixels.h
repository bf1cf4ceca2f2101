#pragma once

// Finds the pixels that a command names, in client memory or in a pixel buffer.
#include <optional>

#include "gl/pixels/box.h"
#include "gl/pixels/client_format.h"
#include "render/transfer.h"

namespace tessera::gl {

struct PixelTransferState;

enum class Direction : bool { unpack, pack };

struct ClientPixels {
  ClientFormat format;
  render::Pixels place;   // All but the layout, which depends on the aspect.
  uint8_t first_bit = 0;  // This and the next are for bitmaps.
  bool lsb_first = false;
  size_t byte_count = 0;                         // From the first pixel to the last, before any skip().
  const PixelTransferState* transfer = nullptr;  // Null outside the compatibility profile.

  render::Pixels pixels_of(Aspect aspect) const;
  // For a rectangle that was clipped.
  void skip(size_t columns, size_t rows, size_t images = 0);
};

// A null pointer with no pixel buffer: there is nothing to transfer.
inline bool is_null(const render::Pixels& pixels) { return !pixels.buffer && pixels.start == 0; }

// Applies the pixel-store modes, of which those about images count only with three `dimensions`. Raises
// GL_INVALID_OPERATION if the bound pixel buffer is mapped or does not hold all the pixels.
std::optional<ClientPixels> locate_pixels(Context& context, Direction direction, const ClientFormat& format,
                                          int dimensions, const Extent& size, ClientMemory data);

// The same for `count` elements that the pixel-store modes do not apply to.
std::optional<render::Pixels> locate_array(Context& context, Direction direction, size_t count, uint32_t element_bytes,
                                           ClientMemory data);

struct ClientBlocks {
  render::Pixels place;
  size_t byte_count = 0;  // From the first block to the last.
};

// The same for the blocks of a compressed image. Raises GL_INVALID_VALUE if the application stated an `image_size` that
// is not theirs.
std::optional<ClientBlocks> locate_blocks(Context& context, Direction direction, const InternalFormat& format,
                                          int dimensions, const Extent& size, ClientMemory data,
                                          std::optional<GLsizei> image_size = {});

}  // namespace tessera::gl
