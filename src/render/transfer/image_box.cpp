#include "render/transfer/image_box.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/arithmetic.h"
#include "render/image.h"

namespace tessera::render {
namespace {

Rect area_of(const ImageBox& box) {
  return Rect::sized(static_cast<int32_t>(box.x), static_cast<int32_t>(box.y), box.width, box.height);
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
