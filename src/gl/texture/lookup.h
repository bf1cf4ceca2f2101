#pragma once

// From a command's `target` argument to a texture object. Past this point no code knows how the object was found.
#include "base/function_ref.h"
#include "gl/texture/texture.h"

namespace tessera::gl {

// A texture, and one of its faces. False if the look-up raised an error.
struct TextureFace {
  Texture* texture = nullptr;
  uint32_t face = 0;

  explicit operator bool() const { return texture != nullptr; }
  Texture* operator->() const { return texture; }
};

// The texture bound to `target` on the active unit, or the target's proxy. Raises GL_INVALID_ENUM for a target that
// the command does not accept.
TextureFace find_bound_texture(Context& context, GLenum target, FunctionRef<bool(const ImageTarget&)> accepts);

// Whether glTexImage and its relatives, in their variant for `dimensions`, work on the target.
inline bool takes_pixels(const ImageTarget& target, int dimensions) {
  return target.names_one_image() && target.info().dimensions == dimensions && !target.info().is_multisample;
}

// Raises GL_INVALID_VALUE if no texture of this kind can have the level.
bool check_level(Context& context, const TargetInfo& target, GLint level);

}  // namespace tessera::gl
