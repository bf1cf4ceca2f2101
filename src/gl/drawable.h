#pragma once

#include <cstdint>

#include "base/brief_mutex.h"
#include "base/enum_array.h"
#include "base/ref.h"

namespace tessera::render {
class Image;
struct ImageShape;
}  // namespace tessera::render

namespace tessera::gl {

class Context;
class Renderbuffer;

enum class DrawableBuffer : uint8_t { front, back, depth, stencil, count };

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
  // The program has set a viewport with these edges, which suggests that its window has a new size.
  virtual void check_size(Context& /*context*/, int64_t /*right*/, int64_t /*top*/) {}

  // What a default framebuffer attaches for image(buffer), or null. It is the same for as long as the image is.
  Ref<Renderbuffer> renderbuffer(DrawableBuffer buffer);
  // Made at its first use, and anew whenever its shape must change.
  render::Image& accumulation_buffer(const render::ImageShape& shape);

 private:
  struct WrappedImage {
    const render::Image* image = nullptr;
    Ref<Renderbuffer> renderbuffer;
  };

  BriefMutex wrapped_mutex_;
  EnumArray<DrawableBuffer, WrappedImage> wrapped_;
  Ref<render::Image> accumulation_buffer_;
};

}  // namespace tessera::gl
