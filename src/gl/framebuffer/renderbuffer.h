#pragma once

#include <atomic>
#include <mutex>
#include <utility>

#include "base/brief_mutex.h"
#include "gl/framebuffer/image_revision.h"
#include "gl/object.h"
#include "gl/pixels/stored_image.h"

namespace tessera::gl {

// The buffers of a window-system surface are renderbuffers too, with the name zero.
class Renderbuffer : public Object {
 public:
  static constexpr NameSpace name_space = NameSpace::renderbuffer;

  explicit Renderbuffer(GLuint name) : Object(GL_RENDERBUFFER, name) {}

  // A copy, since another thread may redefine the renderbuffer.
  StoredImage image() const {
    const std::lock_guard lock(mutex_);
    return image_;
  }
  void set_image(StoredImage image) {
    const std::lock_guard lock(mutex_);
    image_ = std::move(image);
    ++image_revision;
  }

  std::atomic<Sharing> sharing = Sharing::none;

 private:
  mutable BriefMutex mutex_;
  StoredImage image_;
};

}  // namespace tessera::gl
