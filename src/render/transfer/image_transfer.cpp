// Transfers between boxes of one size in two images.
#include "exec/kernel.h"
#include "ir/function.h"
#include "render/decoded_texels.h"
#include "render/recorder.h"
#include "render/transfer/filling.h"
#include "render/transfer/image_box.h"
#include "render/transfer/transfer_command.h"

namespace tessera::render {
namespace {

void run_mix(const ImageMix& mix) {
  const kernels::MixKey key{linear_twin(mix.to.image->format()), linear_twin(mix.from.image->format()), mix.write_mask};
  const Ref<exec::Kernel> kernel =
      exec::find_kernel(exec::key_bytes(key), "mix", [&] { return kernels::build_mix(key); });
  prepare_to_read(mix.from);
  prepare_to_write(mix.to, /*overwrites=*/false);
  const Rows to = rows_of(mix.to);
  const Rows from = rows_of(mix.from);
  for_each_row(mix.to.height, mix.to.layers, mix.to.width * arithmetic_effort, [&](uint32_t y, uint32_t layer) {
    const kernels::MixArguments arguments{from.row(y, layer), to.row(y, layer), mix.from_weight, mix.to_weight,
                                          mix.bias};
    kernel->run(&arguments, mix.to.width);
  });
}

}  // namespace

void copy_image(Recorder& recorder, const ImageBox& to, const ImageBox& from) {
  if (to.format() == from.format() && to.image->shape().samples == from.image->shape().samples)
    return copy_bits(recorder, to, from);
  if (to.extent().size() == 0) return;
  run_between_images(recorder, *to.image, *from.image, to.extent().size(), [to, from] {
    const FormatInfo& format = format_info(to.format());
    const DecodedUse uses[] = {DecodedUse(to), DecodedUse(from)};
    copy_box({decoded_box(to), linear_twin(format.decoded)},
             {decoded_box(from), linear_twin(format_info(from.format()).decoded)});
    if (format.is_compressed()) to.image->decoded()->encode(to);
  });
}

void mix_images(Recorder& recorder, const ImageMix& mix) {
  if (mix.to.extent().size() == 0) return;
  run_between_images(recorder, *mix.to.image, *mix.from.image, mix.to.extent().size(), [mix] { run_mix(mix); });
}

}  // namespace tessera::render
