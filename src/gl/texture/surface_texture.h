#pragma once

#include <mutex>

#include "base/ref.h"

namespace tessera::render {
class Image;
}

namespace tessera::gl {

class Context;
class Texture;

// The tie between a pbuffer and the texture that shows its colour buffer (EGL 1.5, 3.6). Deleting or redefining the
// texture undoes it too.
class SurfaceTexture {
 public:
  SurfaceTexture();
  ~SurfaceTexture();

  // To the 2D texture of the active unit. Returns false if that is immutable, or the image is bound already.
  bool bind(Context& context, render::Image& image, bool has_alpha);
  // Leaves the texture with no image, unless no context is current.
  void release(Context* context);

 private:
  bool is_bound(Context& context) const;

  std::mutex mutex_;
  Ref<Texture> texture_;
  const render::Image* image_ = nullptr;
};

}  // namespace tessera::gl
