#pragma once

#include <cstdint>

#include "base/ref.h"

namespace tessera::render {
class Image;
}

namespace tessera::gl {

enum class DrawableBuffer : uint8_t { front, back, depth, stencil };

// A surface of the window system: the storage behind a default framebuffer.
class Drawable : public RefCounted {
 public:
  // Null for a buffer that the surface lacks. An image tells its own format and sample count. After replacing images,
  // the platform makes the context current again.
  virtual render::Image* image(DrawableBuffer buffer) = 0;
  virtual int width() const = 0;
  virtual int height() const = 0;
};

}  // namespace tessera::gl
