#include "render/transfer/texel_copy.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "base/arithmetic.h"
#include "ir/function.h"
#include "render/image.h"
#include "render/transfer/row_converter.h"

namespace tessera::render {
namespace {

Rect area_of(const ImageBox& box) {
  return Rect::sized(static_cast<int32_t>(box.x), static_cast<int32_t>(box.y), box.width, box.height);
}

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

Format ImageBox::format() const { return seen_as != Format::none ? seen_as : image->format(); }

Extent block_bytes_of(const ImageBox& box) {
  const FormatInfo& format = format_info(box.image->format());
  return {divide_rounding_up(box.width, format.block_width) * format.bytes,
          divide_rounding_up(box.height, format.block_height), box.layers};
}

Rows rows_of(const ImageBox& box, uint32_t sample) {
  const FormatInfo& format = format_info(box.image->format());
  const LevelLayout& level = box.image->level(box.level);
  return {box.image->texel(box.level, box.layer, box.x / format.block_width, box.y / format.block_height, sample),
          level.row_pitch, level.layer_pitch};
}

ImageBox whole_level(Image& image, uint32_t level) {
  const LevelLayout& layout = image.level(level);
  return {.image = &image, .level = level, .width = layout.width, .height = layout.height, .layers = layout.layers};
}

ImageBox cover_blocks(ImageBox box, uint32_t block_width, uint32_t block_height) {
  const LevelLayout& level = box.image->level(box.level);
  const uint32_t right = std::min(round_up(box.x + box.width, block_width), level.width);
  const uint32_t top = std::min(round_up(box.y + box.height, block_height), level.height);
  box.x -= box.x % block_width;
  box.y -= box.y % block_height;
  box.width = right - box.x;
  box.height = top - box.y;
  return box;
}

ImageBox decoded_box(const ImageBox& box) {
  if (!box.image->decoded()) return box;
  ImageBox decoded = box;
  decoded.image = &box.image->decoded_as(box.format());
  decoded.seen_as = format_info(box.format()).decoded;
  return decoded;
}

void prepare_to_read(const ImageBox& box) {
  for (uint32_t layer = 0; layer < box.layers; ++layer) {
    box.image->prepare_to_read(box.level, box.layer + layer, area_of(box));
  }
}

void prepare_to_write(const ImageBox& box, bool overwrites) {
  for (uint32_t layer = 0; layer < box.layers; ++layer) {
    box.image->prepare_to_write(box.level, box.layer + layer, area_of(box), overwrites);
  }
}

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

void split_samples(const ImageBox& touched) {
  Image& image = *touched.image;
  if (image.split_map().offset == 0) return;
  const ImageBox box = cover_blocks(touched, block_size, block_size);
  const uint32_t texel_bytes = format_info(image.format()).bytes;
  const auto split_block = [&](uint32_t layer, uint32_t x, uint32_t bottom) {
    if (std::exchange(*image.split_flag(layer, x / block_size, bottom / block_size), 1) != 0) return;
    const size_t bytes = std::min(block_size, box.x + box.width - x) * texel_bytes;
    for (uint32_t y = bottom; y < std::min(bottom + block_size, box.y + box.height); ++y) {
      for (uint32_t sample = 1; sample < image.shape().samples; ++sample) {
        std::memcpy(image.texel(box.level, layer, x, y, sample), image.texel(box.level, layer, x, y), bytes);
      }
    }
  };
  const size_t effort = size_t{box.width} * block_size * texel_bytes * image.shape().samples;
  for_each_row(divide_rounding_up(box.height, block_size), box.layers, effort, [&](uint32_t row, uint32_t layer) {
    for (uint32_t x = 0; x < box.width; x += block_size)
      split_block(box.layer + layer, box.x + x, box.y + row * block_size);
  });
}

uint32_t prepare_for_equal_samples(const ImageBox& box) {
  const Image& image = *box.image;
  const bool has_whole_layers = box.width == image.shape().width && box.height == image.shape().height;
  if (image.split_map().offset != 0 && has_whole_layers) {
    std::memset(image.split_flag(box.layer, 0, 0), 0, size_t{box.layers} * image.split_map().layer_pitch);
    return 1;
  }
  split_samples(box);
  return image.shape().samples;
}

}  // namespace tessera::render
