#pragma once

#include "gl/object.h"
#include "gl/pixels/stored_image.h"

namespace tessera::gl {

// The buffers of a window-system surface are renderbuffers too, with the name zero.
class Renderbuffer : public Object {
 public:
  static constexpr NameSpace name_space = NameSpace::renderbuffer;

  explicit Renderbuffer(GLuint name) : Object(GL_RENDERBUFFER, name) {}

  StoredImage image;
  Sharing sharing = Sharing::none;
};

}  // namespace tessera::gl
