#include "gl/texture/lookup.h"

#include <optional>
#include <utility>

#include "gl/names.h"
#include "gl/texture/texture_state.h"

namespace tessera::gl {

TextureFace find_by_name_alone(Context& context, GLuint name, FunctionRef<bool(const ImageTarget&)> accepts) {
  Ref<Texture> texture = checked_object<Texture>(context, name);
  if (!texture) return {};
  const bool is_cube_map = texture->info().is_cube_map();
  if (accepts({.target = texture->target(), .is_implied = true})) return {std::move(texture), 0, is_cube_map};
  context.raise(GL_INVALID_OPERATION, "texture {} is a {}, which this command does not take", name,
                EnumName{texture->info().name});
  return {};
}

Found<Texture> find_for_target(Context& context, const TextureChoice& choice, const ImageTarget& target) {
  TextureState& state = context.state<TextureState>();
  if (target.is_proxy()) {
    if (choice.texture.value_or(0) == 0) return state.proxy(target.target);
    context.raise(GL_INVALID_OPERATION, "texture is {}, but must be 0 with a proxy target", *choice.texture);
    return nullptr;
  }
  if (choice.texture == 0u) return state.default_texture(target.target);
  if (choice.texture) return find_texture_to_bind(context, *choice.texture, target.target);
  const std::optional<uint32_t> unit =
      choice.texunit ? parse_texture_unit(context, *choice.texunit) : state.active_unit;
  if (!unit) return nullptr;
  return state.bound(*unit, target.target);
}

void raise_bad_target(Context& context, GLenum name) {
  context.raise(GL_INVALID_ENUM, "target is {}, which is not a texture target that this command takes", EnumName{name});
}

Ref<Texture> find_texture_to_bind(Context& context, GLuint name, TextureTarget target) {
  Ref<Texture> texture =
      find_or_create_object<Texture>(context, name, UnusedName::allowed_outside_core, context.api(), target);
  if (!texture || texture->target() == target) return texture;
  context.raise(GL_INVALID_OPERATION, "target is {}, but texture {} is a {}", EnumName{target_info(target).name}, name,
                EnumName{texture->info().name});
  return nullptr;
}

std::optional<TextureTarget> parse_texture_target(Context& context, GLenum name) {
  const std::optional<ImageTarget> target = parse_target(context, name);
  if (target && target->kind == ImageTarget::Kind::texture) return target->target;
  context.raise(GL_INVALID_ENUM, "target is {}, which is not a kind of texture", EnumName{name});
  return std::nullopt;
}

std::optional<uint32_t> parse_texture_unit(Context& context, GLenum name) {
  const uint32_t count = context.is_es1() ? shader::limits::max_fixed_function_texture_units : texture_unit_count;
  if (name - GL_TEXTURE0 < count) return name - GL_TEXTURE0;
  context.raise(GL_INVALID_ENUM, "the texture unit is {}, but must be from GL_TEXTURE0 to GL_TEXTURE0 + {}",
                EnumName{name}, count - 1);
  return std::nullopt;
}

bool takes_pixels(const ImageTarget& target, int dimensions) {
  if (!target.names_one_image()) return target.is_implied && dimensions == 3;
  return target.info().dimensions == dimensions && !target.info().is_multisample &&
         target.target != TextureTarget::external;
}

bool check_mutable(Context& context, const Texture& texture) {
  return texture.immutable_levels() == 0 ||
         context.reject(GL_INVALID_OPERATION, "texture {} has immutable storage, which cannot be redefined",
                        texture.name());
}

}  // namespace tessera::gl
