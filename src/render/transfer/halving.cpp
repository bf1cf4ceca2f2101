#include "render/transfer/halving.h"

#include <cstddef>

#include "base/simd.h"
#include "kernels/texel.h"
#include "render/image.h"
#include "render/transfer/image_box.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/transfer/halving.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {
namespace {

// Even and odd bytes are summed apart, which leaves each a 16-bit field to grow in.
template <class Texel>
HWY_INLINE Texel mean_of(Texel a, Texel b, Texel c, Texel d) {
  constexpr uint32_t fields = 0x00ff00ff;
  const auto mean = [&](uint32_t shift) HWY_ATTR {
    const uint32_t sum = (a >> shift & fields) + (b >> shift & fields) + (c >> shift & fields) + (d >> shift & fields);
    return ((sum + 0x00020002) >> 2 & fields) << shift;
  };
  return static_cast<Texel>(mean(0) | mean(8));
}

// `from` has its second row `from.row_pitch` after the first, and twice `width` texels unless it `is_column`.
template <class Texel>
void halve_texels(std::byte* to, const Rows& from, size_t width, bool is_column) {
  Texel* __restrict const target = reinterpret_cast<Texel*>(to);
  const auto* const lower = reinterpret_cast<const Texel*>(from.row(0));
  const auto* const upper = reinterpret_cast<const Texel*>(from.row(1));
  if (is_column) {
    *target = mean_of(*lower, *lower, *upper, *upper);
    return;
  }
  for (size_t x = 0; x < width; ++x)
    target[x] = mean_of(lower[2 * x], lower[2 * x + 1], upper[2 * x], upper[2 * x + 1]);
}

void halve_row(std::byte* to, const Rows& from, size_t width, bool is_column, uint32_t texel_bytes) {
  if (texel_bytes == 1) return halve_texels<uint8_t>(to, from, width, is_column);
  if (texel_bytes == 2) return halve_texels<uint16_t>(to, from, width, is_column);
  halve_texels<uint32_t>(to, from, width, is_column);
}

}  // namespace
}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::render {

bool can_halve(const TexelLayout& layout, const ImageBox& to, const ImageBox& from) {
  const auto halves = [](uint32_t to_size, uint32_t from_size) { return from_size == 2 * to_size || from_size == 1; };
  return kernels::is_unorm8(layout) && to.layers == from.layers && halves(to.width, from.width) &&
         halves(to.height, from.height) && to.image->shape().border_axes == 0;
}

void halve(const ImageBox& to, const ImageBox& from) {
  prepare_to_read(from);
  prepare_to_write(to);
  const Rows target = rows_of(to), source = rows_of(from);
  const ptrdiff_t second_row = from.height == 1 ? 0 : source.row_pitch;
  const uint32_t texel_bytes = format_info(to.format()).bytes;
  const auto halve_best = TESSERA_BEST_TARGET(halve_row);
  for_each_row(to.height, to.layers, size_t{4} * to.width * texel_bytes, [&](uint32_t y, uint32_t layer) {
    halve_best(target.row(y, layer), {source.row(2 * y, layer), second_row}, to.width, from.width == 1, texel_bytes);
  });
}

}  // namespace tessera::render
#endif
