#include "render/transfer/texel_copy.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "base/arithmetic.h"
#include "ir/function.h"
#include "render/image.h"
#include "render/transfer/image_box.h"
#include "render/transfer/row_converter.h"

namespace tessera::render {
namespace {

// Reads rows of a multisample colour image. Pieces in which no block is split are read straight from plane 0.
class Resolver {
 public:
  Resolver(const ImageBox& box, Format seen_as) : box_(box), texel_bytes_(format_info(seen_as).bytes) {
    const kernels::ResolveKey key{format_info(seen_as).layout, static_cast<uint8_t>(box.image->shape().samples)};
    kernel_ = exec::find_kernel(exec::key_bytes(key), "resolve", [&] { return kernels::build_resolve(key); });
  }

  // `take` gets the index in the row of a piece's first texel, its texels and their count.
  template <class Take>
  void read_row(uint32_t row, uint32_t layer_in_box, const Take& take) const {
    const Image& image = *box_.image;
    const uint32_t y = box_.y + row;
    const uint32_t layer = box_.layer + layer_in_box;
    const uint32_t right = box_.x + box_.width;
    alignas(64) std::byte resolved[RowConverter::piece_bytes];
    for (uint32_t left = box_.x - box_.x % block_size; left < right; left += RowConverter::piece_texels) {
      const uint32_t count = std::min(RowConverter::piece_texels, right - left);
      const uint8_t* const flags = image.split_flag(layer, left / block_size, y / block_size);
      const std::byte* texels = image.texel(box_.level, layer, left, y);
      if (any_is_set(flags, divide_rounding_up(count, block_size))) {
        const kernels::ResolveArguments arguments{texels, resolved, flags, image.level(box_.level).sample_pitch};
        kernel_->run(&arguments, count);
        texels = resolved;
      }
      const uint32_t skipped = left < box_.x ? box_.x - left : 0;
      take(left + skipped - box_.x, texels + skipped * texel_bytes_, count - skipped);
    }
  }

 private:
  static bool any_is_set(const uint8_t* flags, uint32_t count) {
    static constexpr uint8_t none[RowConverter::piece_texels / block_size]{};
    return std::memcmp(flags, none, count) != 0;
  }

  const ImageBox& box_;
  uint32_t texel_bytes_;
  Ref<exec::Kernel> kernel_;
};

size_t row_effort(uint32_t width, const kernels::ConversionKey& conversion) {
  return size_t{width} * std::max(conversion.from.bytes, conversion.to.bytes);
}

}  // namespace

void copy_texels(const Rows& to, const Rows& from, const Extent& extent, const kernels::ConversionKey& conversion,
                 const kernels::ColorScaling* scaling) {
  const RowConverter converter(conversion, from.swap_size, to.swap_size, scaling);
  for_each_strip(extent.height, extent.layers, row_effort(extent.width, conversion), [&](const Strip& strip) {
    std::optional<FloatEnvironment> environment;
    if (converter.computes()) environment.emplace();
    converter.convert(to.of(strip), from.of(strip), extent.width, strip.height);
  });
}

void read_texels(const Rows& to, const ImageBox& from, Format seen_as, const kernels::ConversionKey& conversion) {
  prepare_to_read(from);
  if (from.image->split_map().offset == 0 || format_info(seen_as).is_integer()) {
    return copy_texels(to, rows_of(from), from.extent(), conversion);
  }
  const Resolver resolver(from, seen_as);
  const RowConverter converter(conversion, 1, to.swap_size);
  for_each_row(from.height, from.layers, row_effort(from.width, conversion), [&](uint32_t y, uint32_t layer) {
    resolver.read_row(y, layer, [&](size_t first, const std::byte* texels, uint32_t count) {
      converter.convert(to.row(y, layer) + first * conversion.to.bytes, texels, count);
    });
  });
}

}  // namespace tessera::render
