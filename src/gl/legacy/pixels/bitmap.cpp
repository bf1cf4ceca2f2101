#include "gl/legacy/pixels/bitmap.h"

#include <algorithm>
#include <cstring>

#include "gl/context.h"

namespace tessera::gl {
namespace {

// Calls `visit` with the first byte of each row, in order.
template <class Visit>
void for_each_row(render::Recorder& recorder, const ClientPixels& pixels, const Extent& size, Visit visit) {
  if (size.is_empty() || is_null(pixels.place)) return;
  auto* const start = reinterpret_cast<uint8_t*>(render::wait_for_pixels(recorder, pixels.place));
  const auto row_pitch = static_cast<ptrdiff_t>(pixels.place.row_pitch);  // Negative under GL_PACK_INVERT_MESA.
  for (GLsizei z = 0; z < size.depth; ++z) {
    for (GLsizei y = 0; y < size.height; ++y) visit(start + z * pixels.place.layer_pitch + y * row_pitch);
  }
}

// Eight bytes of 0 or 1. The product holds eight copies of the bits, each a place further along within its byte.
uint64_t spread_bits(uint8_t bits, bool lsb_first) {
  const uint64_t bytes = bits * 0x8040'2010'0804'0201ULL >> 7 & 0x0101'0101'0101'0101;
  return lsb_first ? __builtin_bswap64(bytes) : bytes;
}

}  // namespace

std::optional<ClientPixels> locate_bitmap(Context& context, Direction direction, const Extent& size,
                                          ClientMemory data) {
  const ClientFormat format{.name = GL_COLOR_INDEX, .is_bitmap = true, .element_bytes = 1};
  return locate_pixels(context, direction, format, 2, size, data);
}

std::vector<uint8_t> unpack_bits(render::Recorder& recorder, const ClientPixels& from, const Extent& size) {
  // Eight are written at a time, so a row runs on into the next.
  const size_t count = size_t{1} * size.width * size.height * size.depth;
  std::vector<uint8_t> bits(count + 8);
  uint8_t* next = bits.data();
  const bool lsb_first = from.lsb_first;
  const int64_t first = from.first_bit, width = size.width;
  for_each_row(recorder, from, size, [&](const uint8_t* row) {
    for (int64_t x = -first; x < width; x += 8) {
      const uint64_t bytes = spread_bits(*row++, lsb_first) >> (x < 0 ? 8 * first : 0);
      std::memcpy(next + std::max<int64_t>(x, 0), &bytes, sizeof bytes);
    }
    next += width;
  });
  bits.resize(count);
  return bits;
}

void pack_bits(render::Recorder& recorder, const ClientPixels& to, const Extent& size, std::span<const uint8_t> bits) {
  const uint8_t* next = bits.data();
  for_each_row(recorder, to, size, [&](uint8_t* row) {
    for (size_t bit = to.first_bit; bit < to.first_bit + static_cast<size_t>(size.width); ++bit) {
      const int mask = to.lsb_first ? 1 << bit % 8 : 0x80 >> bit % 8;
      row[bit / 8] = *next++ & 1 ? row[bit / 8] | mask : row[bit / 8] & ~mask;
    }
  });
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
