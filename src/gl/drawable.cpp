#include "gl/drawable.h"

#include <mutex>

#include "gl/framebuffer/renderbuffer.h"
#include "render/image.h"

namespace tessera::gl {
namespace {

Ref<Renderbuffer> wrap(render::Image* image) {
  if (!image) return nullptr;
  const render::ImageShape& shape = image->shape();
  auto renderbuffer = make_ref<Renderbuffer>(0);
  renderbuffer->set_image({{.format = &internal_format_of(shape.format),
                            .size = {static_cast<GLsizei>(shape.width), static_cast<GLsizei>(shape.height), 1},
                            .samples = shape.samples > 1 ? shape.samples : 0},
                           ImageStorage(*image)});
  return renderbuffer;
}

}  // namespace

Drawable::Drawable() = default;
Drawable::~Drawable() = default;

Ref<Renderbuffer> Drawable::renderbuffer(DrawableBuffer buffer) {
  render::Image* const now = image(buffer);
  const std::lock_guard lock(wrapped_mutex_);
  WrappedImage& wrapped = wrapped_[buffer];
  if (wrapped.image != now) wrapped = {now, wrap(now)};
  return wrapped.renderbuffer;
}

render::Image& Drawable::accumulation_buffer(const render::ImageShape& shape) {
  if (!accumulation_buffer_ || accumulation_buffer_->shape() != shape)
    accumulation_buffer_ = make_ref<render::Image>(shape);
  return *accumulation_buffer_;
}

}  // namespace tessera::gl
