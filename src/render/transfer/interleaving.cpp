#include "render/transfer/interleaving.h"

#include <cstddef>
#include <cstdint>

#include "base/simd.h"
#include "render/transfer/image_box.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/transfer/interleaving.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Does as many pixels as the tag has lanes, from `x` on.
template <bool is_float, class Tag>
HWY_INLINE void interleave_pixels(Tag tag, std::byte* to, const std::byte* depths, const std::byte* stencils,
                                  size_t x) {
  const auto depth = hn::LoadU(tag, reinterpret_cast<const uint32_t*>(depths) + x);
  const auto stencil =
      hn::PromoteTo(tag, hn::LoadU(hn::Rebind<uint8_t, Tag>(), reinterpret_cast<const uint8_t*>(stencils) + x));
  if constexpr (is_float) {
    hn::StoreInterleaved2(depth, stencil, tag, reinterpret_cast<uint32_t*>(to) + 2 * x);
  } else {
    hn::StoreU(hn::Or(hn::ShiftLeft<8>(depth), stencil), tag, reinterpret_cast<uint32_t*>(to) + x);
  }
}

template <bool is_float, class Tag = hn::CappedTag<uint32_t, 8>>
void interleave_rows(const Rows& to, const Rows& depths, const Rows& stencils, size_t width, uint32_t height) {
  constexpr size_t lanes = hn::MaxLanes(Tag());
  if constexpr (lanes > 1) {
    if (width < lanes)
      return interleave_rows<is_float, hn::CappedTag<uint32_t, 1>>(to, depths, stencils, width, height);
  }
  for (uint32_t y = 0; y < height; ++y) {
    std::byte* const pixels = to.row(y);
    const std::byte *const depth = depths.row(y), *const stencil = stencils.row(y);
    for (size_t x = 0; x + lanes < width; x += lanes) interleave_pixels<is_float>(Tag(), pixels, depth, stencil, x);
    // The last vector ends with the row, and so may do some pixels again.
    interleave_pixels<is_float>(Tag(), pixels, depth, stencil, width - lanes);
  }
}

void interleave_strip(const Rows& to, const Rows& depths, const Rows& stencils, size_t width, uint32_t height,
                      bool is_float) {
  (is_float ? interleave_rows<true> : interleave_rows<false>)(to, depths, stencils, width, height);
}

}  // namespace
}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::render {

void interleave(const Rows& to, const ImageBox& depth, const ImageBox& stencil) {
  prepare_to_read(depth);
  prepare_to_read(stencil);
  const Rows depths = rows_of(depth), stencils = rows_of(stencil);
  const bool is_float = depth.format() == Format::depth32f;
  const auto interleave_best = TESSERA_BEST_TARGET(interleave_strip);
  for_each_strip(depth.height, depth.layers, size_t{depth.width} * (is_float ? 8 : 4), [&](const Strip& strip) {
    interleave_best(to.of(strip), depths.of(strip), stencils.of(strip), depth.width, strip.height, is_float);
  });
}

}  // namespace tessera::render
#endif
