#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "gl/pixels/client_pixels.h"

// Pixels of type GL_BITMAP. Here each is a byte, 0 or 1, and rows follow each other with no padding.
namespace tessera::gl {

std::optional<ClientPixels> locate_bitmap(Context& context, Direction direction, const Extent& size, ClientMemory data);

std::vector<uint8_t> unpack_bits(render::Recorder& recorder, const ClientPixels& from, const Extent& size);
// Takes the lowest bit of each byte.
void pack_bits(render::Recorder& recorder, const ClientPixels& to, const Extent& size, std::span<const uint8_t> bits);

// The same for a command's argument, under the pixel-store modes. They raise an error if the bound pixel buffer will
// not do. A null pointer unpacks as zeros.
std::optional<std::vector<uint8_t>> unpack_bitmap(Context& context, GLsizei width, GLsizei height, const void* data);
void pack_bitmap(Context& context, GLsizei width, GLsizei height, std::span<const uint8_t> bits, ClientMemory data);

}  // namespace tessera::gl
