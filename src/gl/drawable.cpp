#include "gl/drawable.h"

#include "render/image.h"

namespace tessera::gl {

Drawable::Drawable() = default;
Drawable::~Drawable() = default;

render::Image& Drawable::accumulation_buffer(const render::ImageShape& shape) {
  if (!accumulation_buffer_ || accumulation_buffer_->shape() != shape)
    accumulation_buffer_ = make_ref<render::Image>(shape);
  return *accumulation_buffer_;
}

}  // namespace tessera::gl
