#pragma once

#include "base/ref.h"
#include "gl/types.h"
#include "ir/shader.h"

namespace tessera::render {
struct TextureView;
}

namespace tessera::gl {

class Texture;
struct InternalFormat;

// The arguments of glBindImageTexture.
struct ImageUnit {
  Ref<Texture> texture;
  GLint level = 0;
  bool is_layered = false;
  GLint layer = 0;
  GLenum access = GL_READ_ONLY;
  const InternalFormat* format = nullptr;  // Null for the API's initial one.

  // What an image variable of kind `target` reaches. Empty if the binding is invalid (GL 4.6 core, 8.26).
  render::TextureView view(ir::TextureTarget target) const;
};

}  // namespace tessera::gl
