#include "render/transfer/filling.h"

#include "exec/kernel.h"
#include "ir/function.h"
#include "render/transfer/image_box.h"
#include "render/transfer/texel_copy.h"

namespace tessera::render {
namespace {

// Has `fill` write each sample plane of the box that needs it.
void fill_planes(const ImageBox& box, bool samples_differ, FunctionRef<void(const Rows& rows, uint32_t sample)> fill) {
  prepare_to_write(box);
  if (samples_differ) split_samples(box);
  const uint32_t planes = samples_differ ? box.image->shape().samples : prepare_for_equal_samples(box);
  for (uint32_t sample = 0; sample < planes; ++sample) fill(rows_of(box, sample), sample);
}

}  // namespace

void copy_box(const Texels& to, const Texels& from, bool flips_rows) {
  const kernels::ConversionKey conversion{.from = format_info(from.format).layout, .to = format_info(to.format).layout};
  const bool keeps_samples = to.samples() > 1 && to.samples() == from.samples();
  // Before the destination, which may be the same image and drops the pending clears that it covers.
  prepare_to_read(from.box);
  if (keeps_samples) split_samples(from.box);
  fill_planes(to.box, keeps_samples, [&](const Rows& upright, uint32_t sample) {
    const Rows rows = flips_rows ? upright.upside_down(to.box.height) : upright;
    if (keeps_samples) return copy_texels(rows, rows_of(from.box, sample), to.box.extent(), conversion);
    read_texels(rows, from.box, from.format, conversion);
  });
}

void stretch(const Texels& to, const Texels& from, const LevelLayout& level, const std::array<Spacing, 3>& spacing,
             kernels::Filter filter, bool is_volume) {
  const kernels::StretchKey key{from.format, to.format, filter, is_volume};
  const Ref<exec::Kernel> kernel =
      exec::find_kernel(exec::key_bytes(key), "stretch", [&] { return kernels::build_stretch(key); });
  const auto coordinate = [&](double texels, uint32_t size) {
    return static_cast<float>(is_volume ? texels / size : texels);
  };

  prepare_to_read(from.box);
  fill_planes(to.box, /*samples_differ=*/false, [&](const Rows& rows, uint32_t) {
    for_each_row(to.box.height, to.box.layers, to.box.width * arithmetic_effort, [&](uint32_t y, uint32_t layer) {
      const size_t skipped = is_volume ? 0 : size_t{from.box.layer + layer} * level.layer_pitch;
      const kernels::StretchArguments arguments{
          .from = {.texels = from.box.image->data() + skipped, .levels = &level},
          .to = rows.row(y, layer),
          .start = {coordinate(spacing[0].start, level.width), coordinate(spacing[1].at(y), level.height),
                    coordinate(spacing[2].at(layer), level.layers)},
          .step = coordinate(spacing[0].step, level.width)};
      kernel->run(&arguments, to.box.width);
    });
  });
}

}  // namespace tessera::render
