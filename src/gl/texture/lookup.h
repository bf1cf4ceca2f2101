#pragma once

// From the arguments that choose a texture to the object. Past this point no code knows how the object was found.
#include <optional>
#include <utility>

#include "base/function_ref.h"
#include "gl/context.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/framebuffer/implicit_samples.h"
#include "gl/texture/texture.h"
#include "gl/texture/texture_choice.h"
#include "gl/texture/texture_state.h"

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

// The rarer ways of find_texture.
TextureFace find_by_name_alone(Context& context, GLuint name, FunctionRef<bool(const ImageTarget&)> accepts);
Found<Texture> find_for_target(Context& context, const TextureChoice& choice, const ImageTarget& target);
[[gnu::cold]] void raise_bad_target(Context& context, GLenum name);

// Raises an error for a bad name or unit, and for an ImageTarget that `accepts` refuses. As a call, it would take as
// long as all the rest of glTexParameter.
template <class Accepts>
[[gnu::always_inline]] inline TextureFace find_texture(Context& context, const TextureChoice& choice, Accepts accepts) {
  if (!choice.target) return find_by_name_alone(context, *choice.texture, accepts);
  const std::optional<ImageTarget> target = parse_target(context, *choice.target);
  if (!target || !accepts(*target)) {
    raise_bad_target(context, *choice.target);
    return {};
  }
  const bool is_bound = !choice.texture && !choice.texunit && !target->is_proxy();
  Found<Texture> texture =
      is_bound ? context.state<TextureState>().bound(target->target) : find_for_target(context, choice, *target);
  if (texture && context.state<FramebufferState>().implicit_samples) resolve_implicit_samples(context, *texture);
  return {std::move(texture), target->face};
}

// For glBindTexture and its like: makes the object if its name has not been bound before. Null after an error.
Ref<Texture> find_texture_to_bind(Context& context, GLuint name, TextureTarget target);

// Raises GL_INVALID_ENUM unless `name` is a kind of texture.
std::optional<TextureTarget> parse_texture_target(Context& context, GLenum name);
// From GL_TEXTURE0 + i to i. Raises GL_INVALID_ENUM if there is no such unit.
std::optional<uint32_t> parse_texture_unit(Context& context, GLenum name);

// Whether glTexImage and its relatives, in their variant for `dimensions`, work on the target.
bool takes_pixels(const ImageTarget& target, int dimensions);

// Raises GL_INVALID_VALUE if no texture of this kind can have the level.
inline bool check_level(Context& context, const TargetInfo& target, GLint level) {
  return level == 0 || static_cast<uint32_t>(level) < target.max_levels() ||
         context.reject(GL_INVALID_VALUE, "level is {}, but must be from 0 to {} for {}", level,
                        target.max_levels() - 1, EnumName{target.name});
}
// Raises GL_INVALID_OPERATION if the texture is immutable.
bool check_mutable(Context& context, const Texture& texture);

}  // namespace tessera::gl
