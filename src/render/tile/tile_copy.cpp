#include "render/tile/tile_copy.h"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include <array>
#include <bit>
#include <cstring>

#include "render/tile/tile_layout.h"

namespace tessera::render {
namespace {

template <Access access, class InImage, class InTile>
void copy_texel(InImage& in_image, InTile& in_tile) {
  if constexpr (access == Access::read) {
    in_tile = in_image;
  } else {
    in_image = static_cast<InImage>(in_tile);
  }
}

template <class T, size_t count>
struct VectorOf {
  typedef T Type __attribute__((vector_size(count * sizeof(T))));  // NOLINT(modernize-use-using): g++ needs it so.
};
template <class T, size_t count>
using Vector = typename VectorOf<T, count>::Type;

// Between two rows of four texels and two quads, the second pair and the third change places.
template <class Texel>
Vector<Texel, 4> pairs_of(const Texel* one, const Texel* other, size_t from) {
  Vector<Texel, 4> halves[2];
  std::memcpy(&halves[0], one, sizeof halves[0]);  // The rows of a narrow image are not aligned.
  std::memcpy(&halves[1], other, sizeof halves[1]);
  return from == 0 ? __builtin_shufflevector(halves[0], halves[1], 0, 1, 4, 5)
                   : __builtin_shufflevector(halves[0], halves[1], 2, 3, 6, 7);
}

// Takes eight texels as two halves, and gives them with the middle pairs exchanged.
template <class From, class To>
void exchange_pairs(const From* first, const From* second, To* __restrict to_first, To* __restrict to_second) {
  const std::array<To*, 2> targets = {to_first, to_second};
  for (size_t half = 0; half < 2; ++half) {
    if constexpr (sizeof(From) > sizeof(uint32_t)) {
      std::memcpy(targets[half], first + 2 * half, 2 * sizeof(To));
      std::memcpy(targets[half] + 2, second + 2 * half, 2 * sizeof(To));
    } else {
      const auto texels = __builtin_convertvector(pairs_of(first, second, 2 * half), Vector<To, 4>);
      std::memcpy(targets[half], &texels, sizeof texels);
    }
  }
}

// Moves two rows of a block: eight consecutive texels of the tile.
template <Access access, class InImage, class InTile>
void copy_half_block(InImage* lower, InImage* upper, InTile* texels) {
  if constexpr (access == Access::read) {
    exchange_pairs(lower, upper, texels, texels + 4);
  } else {
    exchange_pairs(texels, texels + 4, lower, upper);
  }
}

template <Access access, class InImage, class InTile>
void copy_rows(const TilePlane plane, const Rect part) {
  auto* const tile = reinterpret_cast<InTile*>(plane.blocks);
  const auto row = [&](int32_t y) { return reinterpret_cast<InImage*>(plane.rows + y * plane.row_pitch); };
  const int32_t right = part.right & ~3;
  const int32_t top = part.top & ~1;
  for (int32_t y = part.bottom; y < top; y += 2) {
    // Rows are too short for the hardware to see the stream.
    constexpr int32_t rows_ahead = 8;
    for (int32_t x = part.left; y + rows_ahead < top && x < right; x += 64 / sizeof(InImage)) {
      __builtin_prefetch(row(y + rows_ahead) + x);
      __builtin_prefetch(row(y + rows_ahead + 1) + x);
    }
    InTile* texels = tile + texel_index(part.left, y);
    for (int32_t x = part.left; x < right; x += block_size, texels += block_pixels) {
      copy_half_block<access>(row(y) + x, row(y + 1) + x, texels);
    }
  }
  if (right == part.right && top == part.top) return;
  for (int32_t y = part.bottom; y < part.top; ++y) {
    for (int32_t x = y < top ? right : part.left; x < part.right; ++x)
      copy_texel<access>(row(y)[x], tile[texel_index(x, y)]);
  }
}

template <class InImage, class InTile>
void copy_rows(const TilePlane& plane, const Rect& part, Access access) {
  (access == Access::read ? copy_rows<Access::read, InImage, InTile> : copy_rows<Access::write, InImage, InTile>)(plane,
                                                                                                                  part);
}

}  // namespace

void copy_tile_plane(const TilePlane& plane, const Rect& part, Access access) {
  with_texel_type(plane.bytes_in_image, [&]<class Texel>(Texel) {
    if constexpr (sizeof(Texel) < sizeof(uint32_t)) {
      if (plane.bytes_in_tile > sizeof(Texel)) return copy_rows<Texel, uint32_t>(plane, part, access);
    }
    copy_rows<Texel, Texel>(plane, part, access);
  });
}

void stream_tile_plane(const TilePlane& plane) {
#ifdef __x86_64__
  if (plane.bytes_in_image == sizeof(uint32_t)) {
    for (uint32_t y = 0; y < tile_size; ++y) {
      auto* to = reinterpret_cast<__m128i*>(plane.rows + y * plane.row_pitch);
      const uint32_t* texels = reinterpret_cast<const uint32_t*>(plane.blocks) + texel_index(0, y & ~1U);
      for (uint32_t block = 0; block < blocks_across; ++block, texels += block_pixels) {
        _mm_stream_si128(to + block, std::bit_cast<__m128i>(pairs_of(texels, texels + 4, y % 2 * 2)));
      }
    }
    return _mm_sfence();
  }
#endif
  copy_tile_plane(plane, Rect::sized(0, 0, tile_size, tile_size), Access::write);
}

}  // namespace tessera::render
