#include <array>

#include "render/decoded_texels.h"
#include "render/recorder.h"
#include "render/transfer/filling.h"
#include "render/transfer/halving.h"
#include "render/transfer/image_box.h"
#include "render/transfer/transfer_command.h"

namespace tessera::render {
namespace {

using kernels::Filter;

// The same layers as `base` has, at another level.
ImageBox at_level(const ImageBox& base, uint32_t level) {
  ImageBox box = whole_level(*base.image, level);
  box.seen_as = base.seen_as;
  if (!base.image->shape().is_volume) {
    box.layer = base.layer;
    box.layers = base.layers;
  }
  return box;
}

// A linear filter at the centre of each new texel is a box filter wherever a size halves exactly.
void generate_mipmap(const ImageBox& base, uint32_t level) {
  const FormatInfo& format = format_info(base.format());
  const ImageBox from = decoded_box(at_level(base, level - 1));
  ImageBox to = decoded_box(at_level(base, level));
  if (can_halve(format.layout, to, from)) return halve(to, from);
  // The texels of a border fall beyond the edge of the source, and so are filtered from its border alone.
  const auto shrink = [&](uint32_t axis, double from_size, uint32_t& to_start, uint32_t& to_size) {
    const double step = from_size / to_size;
    if (axis >= base.image->shape().border_axes) return Spacing{step / 2, step};
    to_start -= 1;
    to_size += 2;
    return Spacing{1 - step / 2, step};
  };
  const std::array spacing{shrink(0, from.width, to.x, to.width), shrink(1, from.height, to.y, to.height),
                           shrink(2, from.layers, to.layer, to.layers)};
  stretch({to, format.decoded}, {from, format.decoded}, from.image->level_with_border(from.level), spacing,
          format.is_integer() ? Filter::nearest : Filter::linear, base.image->shape().is_volume);
}

}  // namespace

void generate_mipmaps(Recorder& recorder, const ImageBox& base, uint32_t last_level) {
  run_between_images(recorder, *base.image, *base.image, base.extent().size(), [base, last_level] {
    const DecodedUse use(*base.image);
    for (uint32_t level = base.level + 1; level <= last_level; ++level) generate_mipmap(base, level);
    // Only now, so that each level is filtered from one that has lost nothing.
    if (!base.image->decoded()) return;
    for (uint32_t level = base.level + 1; level <= last_level; ++level) {
      base.image->decoded()->encode(at_level(base, level));
    }
  });
}

}  // namespace tessera::render
