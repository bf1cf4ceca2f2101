#include "gl/pixels/stored_image.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/arithmetic.h"
#include "gl/legacy/pixels/pixel_transfer_state.h"
#include "gl/legacy/pixels/working_pixels.h"
#include "gl/pixels/client_pixels.h"

namespace tessera::gl {
namespace {

ClientPixels arranged_for(const StoredImage& image, ClientPixels client) {
  if (image.rows_are_layers) client.place.layer_pitch = client.place.row_pitch;
  return client;
}

void upload_pixels(render::Recorder& recorder, const render::ImageBox& to, const ClientPixels& from) {
  const Aspect aspect = format_info(to.image->format()).aspect;
  if (!WorkingPixels::are_needed(from.transfer, from.format, aspect, Direction::unpack)) {
    render::upload(recorder, to, from.pixels_of(aspect));
  } else if (aspect == Aspect::color && from.format.name != GL_COLOR_INDEX && !from.transfer->maps_color) {
    render::upload(recorder, to, from.pixels_of(aspect), &from.transfer->color);
  } else {
    WorkingPixels(recorder, *from.transfer, aspect, from, to.extent()).store(to);
  }
}

}  // namespace

Box ImageSpec::whole() const {
  return {-border.width,
          -border.height,
          -border.depth,
          {size.width + 2 * border.width, size.height + 2 * border.height, size.depth + 2 * border.depth}};
}

ImageStorage::ImageStorage(const InternalFormat& format, render::ImageShape shape) {
  for (const Aspect aspect : all_aspects) {
    shape.format = format.aspect_format(aspect);
    if (shape.format != Format::none) images_[static_cast<size_t>(aspect)] = make_ref<render::Image>(shape);
  }
}

bool ImageStorage::can_hold(uint32_t level, const InternalFormat& format, const render::ImageShape& shape) const {
  return std::ranges::all_of(all_aspects, [&](Aspect aspect) {
    const render::Image* image = (*this)[aspect];
    if (!image) return !format.has(aspect);
    if (image->format() != format.aspect_format(aspect) || level >= image->shape().levels) return false;
    const LevelLayout& layout = image->level(level);
    return layout.width == shape.width && layout.height == shape.height && layout.layers == shape.layers &&
           image->shape().samples == shape.samples && image->shape().border_axes == shape.border_axes;
  });
}

void StoredImage::keep_layer(uint32_t layer) {
  size = {size.width, static_cast<GLsizei>(height()), 1};
  border = {};
  rows_are_layers = false;
  first_layer += layer;
}

render::ImageBox StoredImage::locate(Aspect aspect, const Box& box) const {
  render::ImageBox place{.image = storage[aspect],
                         .level = level,
                         .x = static_cast<uint32_t>(box.x),
                         .y = static_cast<uint32_t>(box.y),
                         .layer = static_cast<uint32_t>(box.z),
                         .width = static_cast<uint32_t>(box.size.width),
                         .height = static_cast<uint32_t>(box.size.height),
                         .layers = static_cast<uint32_t>(box.size.depth),
                         .seen_as = format->aspect_format(aspect)};
  if (rows_are_layers) {
    std::swap(place.y, place.layer);
    std::swap(place.height, place.layers);
  }
  place.layer += first_layer;
  return place;
}

void StoredImage::write(render::Recorder& recorder, const Box& box, const ClientPixels& from) const {
  if (box.size.is_empty() || is_null(from.place)) return;
  for (const Aspect aspect : all_aspects) {
    if (!storage[aspect] || !from.format.has(aspect)) continue;
    upload_pixels(recorder, locate(aspect, box), arranged_for(*this, from));
  }
}

void StoredImage::read(render::Recorder& recorder, const Box& box, const ClientPixels& to) const {
  if (read_interleaved(recorder, box, to, *this)) return;
  for (const Aspect aspect : all_aspects) {
    if (to.format.has(aspect)) read_aspect(recorder, aspect, box, to);
  }
}

bool StoredImage::read_interleaved(render::Recorder& recorder, const Box& box, const ClientPixels& to,
                                   const StoredImage& stencil) const {
  return to.format.name == GL_DEPTH_STENCIL && storage && !is_null(to.place) &&
         render::read_back_interleaved(recorder, arranged_for(*this, to).pixels_of(Aspect::depth),
                                       locate(Aspect::depth, box), stencil.locate(Aspect::stencil, box));
}

void StoredImage::read_aspect(render::Recorder& recorder, Aspect aspect, const Box& box, const ClientPixels& to,
                              bool clamps) const {
  if (!storage || box.size.is_empty() || is_null(to.place)) return;
  render::read_back(recorder, arranged_for(*this, to).pixels_of(aspect), locate(aspect, box), clamps);
}

void StoredImage::write_blocks(render::Recorder& recorder, const Box& box, const render::Pixels& from) const {
  if (storage && !box.size.is_empty() && !is_null(from))
    render::upload_blocks(recorder, locate(Aspect::color, box), from);
}

void StoredImage::read_blocks(render::Recorder& recorder, const Box& box, const render::Pixels& to) const {
  if (!box.size.is_empty() && !is_null(to)) render::read_blocks(recorder, to, locate(Aspect::color, box));
}

uint32_t supported_sample_count(uint32_t samples) { return samples == 0 ? 0 : std::bit_ceil(std::max(samples, 2u)); }

uint64_t compressed_size(const InternalFormat& format, const Extent& size) {
  const FormatInfo& info = format.info();
  return divide_rounding_up<uint64_t>(size.width, info.block_width) *
         divide_rounding_up<uint64_t>(size.height, info.block_height) * size.depth * info.bytes;
}

}  // namespace tessera::gl
