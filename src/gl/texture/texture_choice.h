#pragma once

#include <optional>

#include "gl/types.h"

namespace tessera::gl {

// The leading arguments by which a command chooses its texture. glTex* have only `target`, and glTexture* only
// `texture`. EXT_direct_state_access gives `target` with one of the other two.
struct TextureChoice {
  std::optional<GLuint> texture;
  std::optional<GLenum> texunit;
  std::optional<GLenum> target;
};

// The levels and layers of its original that a view has.
struct ViewRange {
  GLuint first_level = 0;
  GLuint levels = 0;
  GLuint first_layer = 0;
  GLuint layers = 0;
};

}  // namespace tessera::gl
