#include "platform/surface.h"

#include <algorithm>

#include "base/check.h"
#include "render/image.h"

namespace tessera::platform {

const int max_surface_size = render::max_image_size;

Surface::Surface(const Config& config, int width, int height, bool srgb)
    : config_(config),
      width_(width),
      height_(height),
      is_srgb_(srgb),
      colour_(make_image(srgb ? config.colour.srgb_format : config.colour.format)),
      depth_(make_image(config.depth_stencil.depth_format)),
      stencil_(make_image(config.depth_stencil.stencil_bits > 0 ? Format::stencil8 : Format::none)) {}

Surface::~Surface() = default;

render::Image* Surface::image(gl::DrawableBuffer buffer) {
  switch (buffer) {
    case gl::DrawableBuffer::front: return nullptr;
    case gl::DrawableBuffer::back: return colour_.get();
    case gl::DrawableBuffer::depth: return depth_.get();
    case gl::DrawableBuffer::stencil: return stencil_.get();
  }
  unreachable();
}

Ref<render::Image> Surface::make_image(Format format) const {
  if (format == Format::none) return nullptr;
  // A surface may be empty, but an image may not.
  const auto at_least_one = [](int value) { return static_cast<uint32_t>(std::max(value, 1)); };
  return make_ref<render::Image>(render::ImageShape{.format = format,
                                                    .width = at_least_one(width_),
                                                    .height = at_least_one(height_),
                                                    .samples = at_least_one(config_.samples)});
}

}  // namespace tessera::platform
