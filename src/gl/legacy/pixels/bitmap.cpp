#include "gl/legacy/pixels/bitmap.h"

#include "gl/context.h"

namespace tessera::gl {
namespace {

// Calls `visit` with the byte and the mask of each pixel, in order.
template <class Visit>
void for_each_pixel(render::Recorder& recorder, const ClientPixels& pixels, const Extent& size, Visit visit) {
  if (size.is_empty() || is_null(pixels.place)) return;
  auto* const start = reinterpret_cast<uint8_t*>(render::wait_for_pixels(recorder, pixels.place));
  const auto row_pitch = static_cast<ptrdiff_t>(pixels.place.row_pitch);  // Negative under GL_PACK_INVERT_MESA.
  for (GLsizei z = 0; z < size.depth; ++z) {
    for (GLsizei y = 0; y < size.height; ++y) {
      uint8_t* const row = start + z * pixels.place.layer_pitch + y * row_pitch;
      for (size_t bit = pixels.first_bit; bit < pixels.first_bit + static_cast<size_t>(size.width); ++bit) {
        visit(row[bit / 8], pixels.lsb_first ? 1 << bit % 8 : 0x80 >> bit % 8);
      }
    }
  }
}

}  // namespace

std::optional<ClientPixels> locate_bitmap(Context& context, Direction direction, const Extent& size,
                                          ClientMemory data) {
  const ClientFormat format{.name = GL_COLOR_INDEX, .is_bitmap = true, .element_bytes = 1};
  return locate_pixels(context, direction, format, 2, size, data);
}

std::vector<uint8_t> unpack_bits(render::Recorder& recorder, const ClientPixels& from, const Extent& size) {
  std::vector<uint8_t> bits(size_t{1} * size.width * size.height * size.depth);
  uint8_t* next = bits.data();
  for_each_pixel(recorder, from, size, [&](uint8_t byte, int mask) { *next++ = (byte & mask) != 0; });
  return bits;
}

void pack_bits(render::Recorder& recorder, const ClientPixels& to, const Extent& size, std::span<const uint8_t> bits) {
  const uint8_t* next = bits.data();
  for_each_pixel(recorder, to, size, [&](uint8_t& byte, int mask) { byte = *next++ & 1 ? byte | mask : byte & ~mask; });
}

std::optional<std::vector<uint8_t>> unpack_bitmap(Context& context, GLsizei width, GLsizei height, const void* data) {
  const Extent size{width, height, 1};
  const std::optional<ClientPixels> from = locate_bitmap(context, Direction::unpack, size, data);
  if (!from) return std::nullopt;
  return unpack_bits(context.recorder(), *from, size);
}

void pack_bitmap(Context& context, GLsizei width, GLsizei height, std::span<const uint8_t> bits, ClientMemory data) {
  const Extent size{width, height, 1};
  if (const auto to = locate_bitmap(context, Direction::pack, size, data))
    pack_bits(context.recorder(), *to, size, bits);
}

}  // namespace tessera::gl
