#pragma once

#include <cstdint>

#include "base/ref.h"

namespace tessera::render {
class Image;
struct ImageShape;
}  // namespace tessera::render

namespace tessera::gl {

class Context;

enum class DrawableBuffer : uint8_t { front, back, depth, stencil };

// A surface of the window system: the storage behind a default framebuffer.
class Drawable : public RefCounted {
 public:
  Drawable();
  ~Drawable() override;

  // Null for a buffer that the surface lacks. An image tells its own format and sample count. After replacing images,
  // the platform calls reattach_drawables.
  virtual render::Image* image(DrawableBuffer buffer) = 0;
  virtual int width() const = 0;
  virtual int height() const = 0;

  // After glFlush or glFinish. `draws_to_front` tells whether the front buffer is among the draw buffers.
  virtual void flushed(Context& /*context*/, bool /*draws_to_front*/) {}
  // The front buffer has become a draw buffer or the read buffer.
  virtual void front_selected(Context& /*context*/, bool /*for_drawing*/) {}
  // The program has set a viewport that suggests that its window has a new size.
  virtual void check_size(Context& /*context*/) {}

  // Made at its first use, and anew whenever its shape must change.
  render::Image& accumulation_buffer(const render::ImageShape& shape);

 private:
  Ref<render::Image> accumulation_buffer_;
};

}  // namespace tessera::gl
