// Transfers that do not care what the bits of a texel mean.
#include <span>
#include <vector>

#include "base/repeat_bytes.h"
#include "render/decoded_texels.h"
#include "render/recorder.h"
#include "render/transfer/image_box.h"
#include "render/transfer/transfer_command.h"

namespace tessera::render {
namespace {

void run_clear(const ImageBox& box, const PackedTexel& value) {
  const size_t texel_bytes = format_info(box.format()).bytes;
  std::vector<std::byte> row(box.width * texel_bytes);
  repeat_bytes(row, std::as_bytes(std::span(value)).first(texel_bytes));
  prepare_to_write(box);
  const uint32_t planes = prepare_for_equal_samples(box);
  for (uint32_t sample = 0; sample < planes; ++sample)
    copy_bytes(rows_of(box, sample), {row.data()}, block_bytes_of(box));
}

void run_copy(const ImageBox& to, const ImageBox& from) {
  // Before the destination, which may be the same image and drops the pending clears that it covers.
  prepare_to_read(from);
  split_samples(from);
  prepare_to_write(to);
  split_samples(to);
  for (uint32_t sample = 0; sample < to.image->shape().samples; ++sample) {
    copy_bytes(rows_of(to, sample), rows_of(from, sample), block_bytes_of(to));
  }
  if (DecodedTexels* decoded = to.image->decoded()) decoded->note_change(to);
}

}  // namespace

void clear_image(Recorder& recorder, const ImageBox& box, const Pixels& texel) {
  if (box.extent().size() == 0) return;
  PackedTexel value{};
  if (texel.start != 0) {
    const FormatInfo& format = format_info(box.format());
    convert_pixels(recorder, {.start = reinterpret_cast<uintptr_t>(&value), .layout = format.layout}, texel, {1, 1, 1},
                   format.aspect, /*clamps=*/format.aspect == Aspect::depth);
  }
  run_transfer(recorder, {{box.image, Access::write}}, cost_of_moving(block_bytes_of(box).size()),
               [box, value] { run_clear(box, value); });
}

void copy_bits(Recorder& recorder, const ImageBox& to, const ImageBox& from) {
  if (to.extent().size() == 0) return;
  run_between_images(recorder, *to.image, *from.image,
                     cost_of_moving(block_bytes_of(to).size() * to.image->shape().samples),
                     [to, from] { run_copy(to, from); });
}

void prepare_view(Recorder& recorder, Image& image, Format format) {
  if (!image.decoded() || image.decoded()->has_view(format)) return;
  recorder.wait_until_idle(image, Access::write);
  image.decoded()->add_view(format);
}

}  // namespace tessera::render
