#pragma once

// From the arguments that choose a texture to the object. Past this point no code knows how the object was found.
#include <optional>

#include "base/function_ref.h"
#include "gl/texture/texture.h"
#include "gl/texture/texture_choice.h"

namespace tessera::gl {

// A texture, and the part of it that a command names. False if the look-up raised an error.
struct TextureFace {
  Found<Texture> texture;
  uint32_t face = 0;
  bool has_all_faces = false;  // A cube map's faces count as its layers.

  explicit operator bool() const { return texture.get() != nullptr; }
  Texture* operator->() const { return texture.get(); }
  Texture& operator*() const { return *texture; }
};

// Raises an error for a bad name or unit, and for a target that the command does not accept.
TextureFace find_texture(Context& context, const TextureChoice& choice, FunctionRef<bool(const ImageTarget&)> accepts);

// For glBindTexture and its like: makes the object if its name has not been bound before. Null after an error.
Ref<Texture> find_texture_to_bind(Context& context, GLuint name, TextureTarget target);

// Raises GL_INVALID_ENUM unless `name` is a kind of texture.
std::optional<TextureTarget> parse_texture_target(Context& context, GLenum name);
// From GL_TEXTURE0 + i to i. Raises GL_INVALID_ENUM if there is no such unit.
std::optional<uint32_t> parse_texture_unit(Context& context, GLenum name);

// Whether glTexImage and its relatives, in their variant for `dimensions`, work on the target.
bool takes_pixels(const ImageTarget& target, int dimensions);

// Raises GL_INVALID_VALUE if no texture of this kind can have the level.
bool check_level(Context& context, const TargetInfo& target, GLint level);
// Raises GL_INVALID_OPERATION if the texture is immutable.
bool check_mutable(Context& context, const Texture& texture);

}  // namespace tessera::gl
