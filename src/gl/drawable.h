#pragma once

#include <cstdint>

#include "base/ref.h"

namespace tessera::render {
class Image;
struct ImageShape;
}  // namespace tessera::render

namespace tessera::gl {

enum class DrawableBuffer : uint8_t { front, back, depth, stencil };

// A surface of the window system: the storage behind a default framebuffer.
class Drawable : public RefCounted {
 public:
  Drawable();
  ~Drawable() override;

  // Null for a buffer that the surface lacks. An image tells its own format and sample count. After replacing images,
  // the platform makes the context current again.
  virtual render::Image* image(DrawableBuffer buffer) = 0;
  virtual int width() const = 0;
  virtual int height() const = 0;

  // Made at its first use, and anew whenever its shape must change.
  render::Image& accumulation_buffer(const render::ImageShape& shape);

 private:
  Ref<render::Image> accumulation_buffer_;
};

}  // namespace tessera::gl
